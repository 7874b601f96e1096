import { emptyClues, noteClue } from '../../electron/gitea/clues.ts'
import type { LinkQuery } from '../../electron/gitea/link.ts'
import type { EventBody } from '../../shared/events.ts'

export const prompt = (text: string): EventBody[] => [{ type: 'prompt', text, id: null }]
export const branch = (name: string): EventBody[] => [{ type: 'details', details: { branch: name } }]
export const command = (line: string, output: string, outcome: 'ok' | 'error' = 'ok'): EventBody[] => [
  { type: 'tool-start', callId: 'call', tool: { kind: 'shell', command: line, cwd: null } },
  { type: 'tool-end', callId: 'call', result: { outcome, exitCode: null, output } },
]

/** A live session in a clone of `remote`, with one event a minute. */
export function sessionIn(remote: string, ...steps: EventBody[][]): LinkQuery {
  const clues = emptyClues()
  for (const [index, event] of steps.flat().entries()) {
    noteClue(clues, { ...event, at: (index + 1) * 60_000, position: { source: 'session', line: index + 1, offset: 0 } })
  }
  const repository = {
    root: '/shop',
    branch: null,
    head: null,
    remotes: [{ name: 'origin', url: remote }],
    commits: [],
  }
  return { clues: JSON.parse(JSON.stringify(clues)), repository, correction: null, live: true }
}
