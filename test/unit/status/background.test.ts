import { describe, expect, test } from 'vitest'
import { claudeRow, codexId, codexRow, rowsHome } from '../../support/rows-home.ts'
import { sampleStatus } from '../../support/sample-status.ts'

const outcomeIn = async (home: string) => (await sampleStatus(home))[0]?.outcome

describe('a headless Claude Code', () => {
  const { user, reply, call } = claudeRow
  const result = (id: string, toolUseResult: object) =>
    user(`${id}-result`, [{ type: 'tool_result', tool_use_id: id, content: '' }], { toolUseResult })
  const launch = [
    user('Export'),
    call('a', 'Bash', { command: './export.sh' }),
    result('a', { backgroundTaskId: 'b1' }),
  ]
  const told = user('told', '<task-notification><task-id>b1</task-id><status>completed</status></task-notification>')

  test('names the command that it left behind', async () => {
    const { home, claude } = rowsHome()
    claude(1, ...launch, reply('b', 1))
    expect(await sampleStatus(home)).toMatchObject([
      { outcome: 'gave-up', attention: { detail: expect.stringContaining('./export.sh') } },
    ])
  })

  test.each([
    ['waited for its command', 'succeeded', [reply('b', 1), told]],
    ['stopped its command', 'succeeded', [call('k', 'TaskStop', { task_id: 'b1' }), result('k', {})]],
    ['was resumed', 'succeeded', [reply('b', 1), user('Go on')]],
    ['was steered, and left its command', 'gave-up', [user('Be brief')]],
  ])('that %s: %s', async (_, outcome, rows) => {
    const { home, claude } = rowsHome()
    claude(1, ...launch, ...rows, reply('z', 1))
    expect(await outcomeIn(home)).toBe(outcome)
  })

  test.each([
    ['finished', 'succeeded', reply('c', 1)],
    ['was interrupted', 'gave-up', user('stop', '[Request interrupted by user]')],
    ['was cut off', 'gave-up', call('c', 'Bash', { command: 'sleep 100' })],
  ])('whose sub-agent %s: %s', async (_, outcome, last) => {
    const { home, claude, subagent } = rowsHome()
    const launched = result('a', { status: 'async_launched', agentId: 'a1' })
    claude(1, user('Export'), call('a', 'Agent', { description: 'Export' }), launched, reply('b', 1))
    subagent(1, 'a1', user('Task'), last)
    expect(await outcomeIn(home)).toBe(outcome)
  })
})

describe('a headless Codex', () => {
  const { header, ask, say, end, item, event } = codexRow
  const launch = [
    item({ type: 'function_call', call_id: 'a', name: 'exec_command', arguments: '{"cmd":"./export.sh"}' }),
    item({
      type: 'function_call_output',
      call_id: 'a',
      output: 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n',
    }),
  ]
  const record = (exit_code: number) =>
    event({ type: 'item_completed', item: { type: 'CommandExecution', id: 'a', command: ['./export.sh'], exit_code } })

  const call = (call_id: string, name: string, input: object, state: string) => [
    item({ type: 'function_call', call_id, name, arguments: JSON.stringify(input) }),
    item({ type: 'function_call_output', call_id, output: `Wall time: 1 seconds\nProcess ${state}\nOutput:\n` }),
  ]
  const later = call('b', 'exec_command', { cmd: 'wc -l export.csv' }, 'exited with code 0')
  const poll = call('c', 'write_stdin', { session_id: 7, chars: '' }, 'running with session ID 7')

  test.each([
    ['was killed on leaving', 'gave-up', [end, record(-1)]],
    ['may have ended during a later one', 'succeeded', [...later, end]],
    ['was killed after a later one', 'gave-up', [...later, end, record(-1)]],
    ['still ran after a later one', 'gave-up', [...later, ...poll, end]],
    ['has no recorded end', 'gave-up', [end]],
    ['finished at the last moment', 'succeeded', [end, record(0)]],
    ['was stopped in the turn', 'succeeded', [record(-1), end]],
  ])('whose command %s: %s', async (_, outcome, rows) => {
    const { home, codex } = rowsHome()
    codex(1, header(1), ...ask(codexId(2)), ...launch, say, ...rows)
    expect(await outcomeIn(home)).toBe(outcome)
  })
})
