import { addAbortSignal } from 'node:stream'
import { text } from 'node:stream/consumers'

/** What an agent gives a hook on stdin. */
export async function hookInput(timeLimit: number): Promise<string> {
  if (process.stdin.isTTY) return ''
  return (await text(addAbortSignal(AbortSignal.timeout(timeLimit), process.stdin))).trim()
}
