import { expect, test } from 'vitest'
import { widthOf } from '../../../electron/cli/columns.ts'
import { table } from '../../../electron/cli/output.ts'
import { vantageProgram } from '../../../electron/cli/program.ts'
import { onlySession, sessionsNamed, shortenerFor } from '../../../electron/cli/session-ids.ts'

const tooWide = (text: string) => text.split('\n').filter((line) => widthOf(line) > 80)
const ids = [
  '019c1a2b-3c4d-7e10-8000-000000000001',
  '019c1a2b-3c4d-7e2f-8000-000000000002',
  '30917ffa-1111-4222-8333-444444444444',
  '0000000000000000-5f3a9c0d1e2b4a67_worker',
]
const sessions = ids.map((sessionId) => ({ id: `lab/codex/${sessionId}`, sessionId }))

test('each printed form of an id names one session, even if two began in the same millisecond', () => {
  const short = shortenerFor(ids)
  expect(ids.map(short)).toEqual(['019c1a2b-3c4d-7e1', '019c1a2b-3c4d-7e2', '30917ffa', '5f3a9c0d1e2b4'])
  for (const session of sessions)
    for (const form of [short(session.sessionId), session.sessionId, session.id])
      expect(sessionsNamed(form, sessions)).toEqual([session])
})

test('an ambiguous id lists its matches', () => {
  expect(() => onlySession('019c', sessionsNamed('019c', sessions))).toThrow(`${sessions[0].id}\n${sessions[1].id}`)
})

test.each(['cut', 'whole'] as const)('a table with wide characters fits 80 columns, its last column %s', (last) => {
  const row = ['倉庫の名前'.repeat(12), ids[0], 'machine-'.repeat(9), '直しました 🎉 '.repeat(20)]
  const text = table(['PROJECT', 'SESSION', 'MACHINE', 'ABOUT'], [row], last)
  expect(tooWide(text)).toEqual([])
  expect(text).toContain(ids[0])
})

test('all help fits 80 columns', () => {
  let help = ''
  const commands = [vantageProgram()]
  for (const command of commands) {
    commands.push(...command.commands)
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp()
  }
  expect(tooWide(help)).toEqual([])
})
