// Writes sessions as common events, a step at a time.
import { judge, type SessionLedgers } from '../../../electron/audit/rules/judge.ts'
import { emptyLedger, recordEvent, type Ledger } from '../../../electron/audit/read/ledger.ts'
import type { EventBody, SessionEvent, Tool, ToolResult } from '../../../shared/events.ts'

export type Part = EventBody | { child: string; parts: Part[] } | Part[]

let calls = 0

export function call(tool: Tool, result: Partial<ToolResult> = {}, callId = `call-${++calls}`): EventBody[] {
  return [
    { type: 'tool-start', callId, tool },
    { type: 'tool-end', callId, result: { outcome: 'ok', exitCode: null, output: '', ...result } },
  ]
}

export const ask = (text: string, id: string | null = null): EventBody => ({ type: 'prompt', text, id })
export const say = (text: string): EventBody[] => [
  { type: 'text', text },
  { type: 'turn-end', reason: 'finished' },
]
export const edit = (path = 'src/app.py') => call({ kind: 'edit', files: [{ path, added: 'x = 1', created: false }] })
/** An edit that a tool of any language can have touched. */
export const editShared = () => edit('src/schema.json')
export const change = (path: string, removed: string, added: string) =>
  call({ kind: 'edit', files: [{ path, added, removed, created: false }] })
export const note = (text: string): EventBody => ({ type: 'text', text })
export const write = (path: string, added: string) => call({ kind: 'edit', files: [{ path, added, created: true }] })
export const shell = (command: string): Tool => ({ kind: 'shell', command, cwd: null })
export const sh = (command: string, output = '', exitCode = 0) =>
  call(shell(command), { output, exitCode, outcome: exitCode === 0 ? 'ok' : 'error' })
export const green = () => sh('pytest -q', '12 passed in 0.4s')
export const red = () => sh('pytest -q', '1 failed, 11 passed in 0.4s', 1)

export function delegate(name: string, ...parts: Part[]): Part {
  const [start, end] = call({ kind: 'spawn', agent: name, task: 'Do it' }, { childId: name })
  return [start!, { child: name, parts }, end!]
}

/** Each source's events, the root's first. */
export function eventsOf(...story: Part[]) {
  const sources: SessionEvent[][] = []
  let at = 0
  const play = (sessionId: string, parentId: string | null, parts: Part[]) => {
    const events: SessionEvent[] = []
    sources.push(events)
    const add = (part: Part): void => {
      if (Array.isArray(part)) return part.forEach(add)
      if ('child' in part) return play(part.child, sessionId, [ask('Do it'), part.parts])
      const position = { source: sessionId, line: events.length + 1, offset: events.length * 100 }
      events.push({ ...part, at: (at += 1000), position })
    }
    add([
      { type: 'session', sessionId, parentId, name: sessionId },
      { type: 'details', details: { cwd: '/work/kiln' } },
      parts,
    ])
  }
  play('root', null, story)
  return sources
}

export function fold(events: SessionEvent[], ledger: Ledger = emptyLedger(), checks: string[] = []) {
  for (const event of events) recordEvent(ledger, event, { checks })
  return ledger
}

export function sessionOf(...story: Part[]) {
  const [root, ...children] = eventsOf(...story).map((events) => fold(events))
  return { kind: 'codex' as const, root: root!, children }
}

export const auditSession = (session: SessionLedgers) => judge(session, [])
export const auditOf = (...story: Part[]) => auditSession(sessionOf(...story))

/** The verdict on a turn with these steps. */
export const verdictOf = (...steps: Part[]) =>
  auditOf(ask('Change the totals.'), steps).claims[0]?.verdict ?? 'no claim'
