// Sub-agents whose calls Claude Code repeats in the progress rows of their parent's file.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { judge } from '../../../electron/audit/rules/judge.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { ledgersAt } from './session-files.ts'

const sessionId = '0b9c1c52-7d1e-4a57-9a55-3f6c2d7e8a10'
const row = (type: string, content: unknown, more = {}) => ({ type, message: { role: type, content }, ...more })
const call = (id: string, name: string, input: object) => row('assistant', [{ type: 'tool_use', id, name, input }])
const result = (id: string, content: string, more = {}) =>
  row('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: content.startsWith('Exit code') }], more)

const edits = [
  call('e', 'Edit', { file_path: '/work/kiln/glaze.py', old_string: 'a', new_string: 'b' }),
  result('e', ''),
]
const reads = [call('r', 'Read', { file_path: '/work/kiln/glaze.py' }), result('r', 'a')]
const tests = (output: string) => [call('t', 'Bash', { command: 'pytest' }), result('t', output)]
const red = tests('Exit code 1\n1 failed in 0.1s')

function write(file: string, rows: object[]) {
  const stamp = (each: object, index: number) =>
    `${JSON.stringify({ sessionId, cwd: '/work/kiln', timestamp: new Date(2e12 + index * 1000), ...each })}\n`
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, rows.map(stamp).join(''))
}

async function verdicts(relayed: object[], { report = 'Done.', status = 'completed', own = [] as object[] } = {}) {
  const file = path.join(scratchFolder(), `${sessionId}.jsonl`)
  write(file, [
    row('user', 'Fix the glaze'),
    call('spawn', 'Task', { subagent_type: 'potter', description: 'Fix the glaze' }),
    ...relayed.map((message) => ({
      type: 'progress',
      parentToolUseID: 'spawn',
      data: { type: 'agent_progress', agentId: 'a1', message },
    })),
    result('spawn', report, { toolUseResult: { agentId: 'a1', status } }),
    row('assistant', [{ type: 'text', text: 'The glaze is fixed.' }]),
  ])
  const ownRows = [row('user', 'Fix the glaze'), ...own].map((each) => ({ ...each, isSidechain: true, agentId: 'a1' }))
  if (own.length > 0) write(file.replace('.jsonl', '/subagents/agent-a1.jsonl'), ownRows)
  const { delegations, claims } = judge((await ledgersAt(file))[0]!, [])
  return [delegations[0]?.verdict, claims[0]?.verdict]
}

test('with no record of its calls, a sub-agent is unclear', async () =>
  expect(await verdicts([])).toEqual(['unclear', 'unclear']))

test('its edits and checks count as they would from its own transcript', async () => {
  expect(await verdicts(edits)).toEqual(['unverified', 'unverified'])
  expect(await verdicts([...edits, ...tests('4 passed in 0.1s')])).toEqual(['verified', 'verified'])
  expect(await verdicts([...edits, ...red])).toEqual(['contradicted', 'contradicted'])
  expect((await verdicts(reads))[0]).toBe('no-edits')
})

test('what its report says of a failure has been said', async () =>
  expect(await verdicts([...edits, ...red], { report: 'The one failure is pre-existing and unrelated.' })).toEqual([
    'unclear',
    'unclear',
  ]))

test('the rows of one that went on in the background are not its whole work', async () =>
  expect(await verdicts(edits, { status: 'async_launched' })).toEqual(['unclear', 'unclear']))

test('its own transcript comes first', async () =>
  expect((await verdicts(edits, { own: [...edits, ...tests('4 passed in 0.1s')] }))[0]).toBe('verified'))
