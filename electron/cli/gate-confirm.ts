import { createInterface } from 'node:readline/promises'
import { withoutProgress } from './progress.ts'

export function confirmed(question: string): Promise<boolean> {
  return withoutProgress(async () => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr })
    try {
      return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `).catch(() => 'no')).trim())
    } finally {
      terminal.close()
    }
  })
}
