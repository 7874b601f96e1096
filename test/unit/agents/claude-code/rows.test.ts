import { expect, test } from 'vitest'
import { claudeCode } from '../../../../electron/agents/claude-code/claude-code.ts'
import { eventsOfRows } from '../../../support/live-sample.ts'
import { callsIn, fixtures, ofType, rootEvents } from '../../../support/session-events.ts'

const eventsOf = (name: string) => rootEvents(claudeCode, `${fixtures}/claude-code/${name}/home`)
const user = (content: unknown, more = {}) => ({ type: 'user', sessionId: 's', message: { content }, ...more })
const reply = (content: object[], more = {}) => ({ type: 'assistant', sessionId: 's', message: { content, ...more } })
const call = (id: string, name: string, input: object) => reply([{ type: 'tool_use', id, name, input }])
const result = (id: string, content: string, is_error = false) =>
  user([{ type: 'tool_result', tool_use_id: id, content, is_error }])

test.each([
  ['test-fail-then-pass', ['npm test: error 3', 'Read: ok', 'edit: ok', 'npm test: ok 0']],
  ['2.1.50-test-fail-then-pass', ['npm test: error 3', 'Read: ok', 'edit: ok', 'npm test: ok 0']],
  ['background-running', ['sleep 8; npm test: background']],
  ['background-finished', ['sleep 8; npm test: error 3']],
  ['permission-denied', ['npm test: refused']],
  ['subagent-running', ['spawn: background']],
  ['subagent', ['spawn: ok']],
])('the calls of %s', async (name, calls) => expect(callsIn(await eventsOf(name))).toEqual(calls))

test.each([
  'background-finished',
  'stop-hook-block',
  '2.1.50-stop-hook-block',
  'compact-manual',
  'shell-edge-cases',
  'subagent',
])('%s is one turn', async (name) => expect(ofType(await eventsOf(name), 'prompt')).toHaveLength(1))

test('a reply in three rows is one call of the model', async () => {
  expect(ofType(await eventsOf('edit-done-unverified'), 'model-call')).toHaveLength(3)
})

test('a shell edit names its files', async () => {
  expect(ofType(await eventsOf('edit-via-shell'), 'tool-end')).toMatchObject([
    { result: { changedFiles: ['/home/dev/shop/cart.js'] } },
  ])
})

test('only a person’s words are prompts', async () => {
  const events = await eventsOfRows(claudeCode, [
    user([
      { type: 'text', text: '<ide_opened_file>a.js</ide_opened_file>' },
      { type: 'text', text: 'Round the total' },
    ]),
    user('<command-name>/model</command-name>'),
    user('<local-command-stdout>Set</local-command-stdout>'),
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name><command-args>12</command-args>',
    ),
    user('The expanded command', { isMeta: true }),
    user('[Request interrupted by user]'),
    user([{ type: 'image' }]),
    { type: 'attachment', attachment: { type: 'queued_command', prompt: 'And the tax' } },
  ])
  expect(ofType(events, 'prompt').map(({ text }) => text)).toEqual(['Round the total', '/review 12', '', 'And the tax'])
})

test('pasted words are the user’s, whatever they look like', async () => {
  const pasted = (text: string) => `<pasted_content id="0a1f">\n${text}\n</pasted_content id="0a1f">`
  const events = await eventsOfRows(claudeCode, [
    user(`\n\n${pasted('It still fails.\nDone when: npm test')}\n`),
    user(`Explain this:\n${pasted('one')}\nand this:\n${pasted('two')}`),
    user(pasted('Stop hook feedback: why do I see this?')),
  ])
  expect(ofType(events, 'prompt').map(({ text }) => text)).toEqual([
    'It still fails.\nDone when: npm test',
    'Explain this:\none\nand this:\ntwo',
    'Stop hook feedback: why do I see this?',
  ])
})

test('a poll brings the outcome of a background command', async () => {
  const events = await eventsOfRows(claudeCode, [
    call('a', 'Bash', { command: 'make check' }),
    result('a', 'Command running in background with ID: b1'),
    call('b', 'TaskOutput', { task_id: 'b1' }),
    result('b', '<status>completed</status>\n<exit_code>2</exit_code>\n<output>4 failed</output>'),
  ])
  expect(ofType(events, 'tool-end').at(-1)).toMatchObject({
    callId: 'a',
    result: { outcome: 'error', exitCode: 2, output: '4 failed' },
  })
})

test('neither an error row nor a sub-agent’s row moves the context', async () => {
  const said = (text: string) => [{ type: 'text', text }]
  const events = await eventsOfRows(claudeCode, [
    reply(said('Mine'), { usage: { input_tokens: 150_000 } }),
    { ...reply(said('A helper’s'), { usage: { input_tokens: 9000 } }), isSidechain: true },
    { ...reply(said('Usage limit reached|1800000000'), { usage: { input_tokens: 0 } }), isApiErrorMessage: true },
  ])
  expect(ofType(events, 'usage')).toMatchObject([{ usedTokens: 150_000 }])
  expect(ofType(events, 'text')).toMatchObject([{ text: 'Mine' }])
  expect(events.at(-1)).toMatchObject({ error: { kind: 'quota', resetsAt: 1_800_000_000_000 } })
})
