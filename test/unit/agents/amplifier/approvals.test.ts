import { expect, test } from 'vitest'
import type { EventBody } from '../../../../shared/events.ts'
import { amplifierRows } from '../../../../electron/agents/amplifier/rows.ts'

type Row = [event: string, data: object]
const commands = ['one', 'two']
const askedTogether: Row[] = [
  ...commands.map((id): Row => [
    'content_block:end',
    { block: { type: 'tool_call', id, name: 'bash', input: { command: `touch ${id}` } } },
  ]),
  ...commands.map((id): Row => ['approval:required', { tool_name: 'bash', action: `Execute: touch ${id}` }]),
]
const denied: Row[] = [['approval:denied', { tool_name: 'bash' }]]
const allowed = (id: string): Row[] => [
  ['approval:granted', { tool_name: 'bash' }],
  ['tool:pre', { tool_name: 'bash', tool_call_id: id }],
]

test.each([
  ['neither is answered', [], 'one'],
  ['the first is allowed', allowed('one'), 'two'],
  ['the second is allowed', allowed('two'), 'one'],
  ['one is denied', denied, 'two'],
  ['the second is denied and the first allowed', [...denied, ...allowed('one')], null],
  ['both are allowed', [...allowed('two'), ...allowed('one')], null],
])('of two calls that are asked about together, when %s', (_, answers, waits) => {
  const state = amplifierRows.start('events.jsonl')
  const events: EventBody[] = []
  for (const [event, data] of [...askedTogether, ...answers])
    amplifierRows.parse(state, { event, data }, (each) => void events.push(each))
  expect(events.findLast(({ type }) => type === 'asked' || type === 'answered')).toEqual(
    waits
      ? { type: 'asked', about: 'approval', request: `Execute: touch ${waits}`, callId: waits }
      : { type: 'answered' },
  )
})
