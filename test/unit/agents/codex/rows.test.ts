import { expect, test } from 'vitest'
import { codex } from '../../../../electron/agents/codex/codex.ts'
import { loadScriptParser, readScript } from '../../../../electron/agents/codex/script.ts'
import { eventsOfRows } from '../../../support/live-sample.ts'
import { callsIn, fixtures, ofType, readOn, rootEvents, sourcesIn } from '../../../support/session-events.ts'

const home = (name: string) => `${fixtures}/codex/${name}/home`
const eventsOf = (name: string) => rootEvents(codex, home(name))
const item = (payload: object) => ({ type: 'response_item', payload })
const event = (payload: object) => ({ type: 'event_msg', payload })
const says = (role: string, text: string) => item({ type: 'message', role, content: [{ text }] })
const call = (call_id: string, name: string, input: object) =>
  item({ type: 'function_call', call_id, name, arguments: JSON.stringify(input) })
const script = (call_id: string, input: string) => item({ type: 'custom_tool_call', call_id, name: 'exec', input })
const output = (call_id: string, ...parts: string[]) =>
  item({ type: 'function_call_output', call_id, output: parts.map((text) => ({ text })) })
const failThenPass = ['npm test: error 3', 'edit: ok', 'npm test: ok 0']

await loadScriptParser()

test.each([
  ['test-fail-then-pass', failThenPass],
  ['test-fail-then-pass-classic', failThenPass],
  ['0.104.0-test-fail-then-pass-compact', failThenPass.with(1, 'edit: ok 0')],
  ['background-running', ['sleep 8; npm test: background']],
  ['background-finished', ['sleep 8; npm test: error 3']],
  ['permission-denied', ['npm test: refused']],
  ['interrupt', ['sleep 60: interrupted']],
  ['subagent', ['spawn: ok', 'wait_agent: ok']],
])('the calls of %s', async (name, calls) => expect(callsIn(await eventsOf(name))).toEqual(calls))

test('an outcome that is recorded twice is reported once', async () => {
  expect(ofType(await eventsOf('test-fail-then-pass-classic'), 'tool-end')).toHaveLength(3)
})

test.each(['manual', 'auto'])('a %s compaction starts no turn, and its summary is no reply', async (trigger) => {
  const events = await eventsOf(`compact-${trigger}`)
  expect(ofType(events, 'compaction')).toMatchObject([{ trigger }])
  expect(ofType(events, 'prompt')).toHaveLength(1)
  expect(ofType(events, 'text').filter(({ text }) => text.includes('summary'))).toEqual([])
})

test('a sub-agent’s inherited rows are not its own', async () => {
  const [, child] = await sourcesIn(codex, home('subagent'))
  const events = await readOn(codex.open({ from: 'start' }), child!)
  expect(ofType(events, 'session')).toMatchObject([{ name: 'fixer', parentId: expect.any(String) }])
  expect(callsIn(events)).toEqual(['edit: ok', 'npm test: ok 0'])
  expect(ofType(events, 'turn-end')).toMatchObject([{ reason: 'finished' }])
})

test('a long command gets its exit code from a poll', async () => {
  const events = await eventsOfRows(codex, [
    call('a', 'exec_command', { cmd: 'cargo test' }),
    output('a', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nProcess exited with code 0'),
    call('b', 'write_stdin', { session_id: 7 }),
    output('b', 'Wall time: 1 seconds\nProcess exited with code 101\nOutput:\nfailed'),
  ])
  expect(callsIn(events)).toEqual(['cargo test: error 101', 'write_stdin: ok'])
})

test('with no records, a script’s command has only the status that it printed', async () => {
  const events = await eventsOfRows(codex, [
    script('a', 'text((await tools.exec_command({cmd: "make"})).output)'),
    output('a', 'Script completed\nOutput:\n', 'Error 2'),
    script('b', 'text(await tools.exec_command({cmd: "make check"}))'),
    output('b', 'Script running with cell ID 4\nOutput:\n'),
    call('c', 'wait', { cell_id: '4' }),
    output('c', 'Script completed\nOutput:\n', '{"exit_code":2,"output":""}'),
  ])
  expect(callsIn(events)).toEqual(['make: unknown', 'make check: error 2'])
})

test.each([
  ['const cmd = "a" + " b"; await tools.exec_command({cmd})', ['a b']],
  ['await Promise.all(["x", "y"].map((n) => tools.exec_command({cmd: `test ${n}`})))', ['test x', 'test y']],
  ['for (const [name, cmd] of [["l", "lint"], ["t", "test"]]) await tools.exec_command({cmd})', ['lint', 'test']],
  ['// tools.exec_command({cmd: "no"})\ntext("tools.exec_command({cmd: 1})")', []],
  ['tools.exec_command({cmd: ', []],
])('the commands in %s', (source, commands) =>
  expect(readScript(source).calls.map(({ input }) => input.cmd)).toEqual(commands),
)

test('only a person’s words are prompts', async () => {
  const typed = '<bug_report>It rounds down</bug_report>'
  const events = await eventsOfRows(codex, [
    says('user', '<some_new_context>x</some_new_context>'),
    says('user', '# Open files\na.js\n## My request for Codex:\nRound the total'),
    says('user', typed),
    event({ type: 'user_message', message: typed }),
    says('assistant', 'Rounded.\n\n::git-commit{cwd="/a"}'),
  ])
  expect(events.map((each) => 'text' in each && each.text)).toEqual(['Round the total', typed, 'Rounded.'])
})

test('a spent quota gives its reset time', async () => {
  const events = await eventsOfRows(codex, [
    event({
      type: 'token_count',
      info: null,
      rate_limits: { primary: { used_percent: 100, resets_at: 1_800_000_000 } },
    }),
    event({ type: 'task_complete', error: { message: 'No more', codex_error_info: 'usage_limit_exceeded' } }),
  ])
  expect(events).toMatchObject([{ type: 'quota' }, { error: { kind: 'quota', resetsAt: 1_800_000_000_000 } }])
})
