import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeCode } from '../../../electron/agents/claude-code/claude-code.ts'
import { judgeStop } from '../../../electron/gate/stop-gate.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { SavedFold } from '../../../electron/sessions/fold.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

function gated(config = {}) {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix the cart')
  const store = openStore(path.join(home, 'data'))
  onTestFinished(() => store.close())
  const local = localFiles(home)
  const counter = { bytes: 0 }
  const read: typeof local.read = async (...request) => {
    const chunk = await local.read(...request)
    counter.bytes += chunk.bytes.length
    return chunk
  }
  const stop = (finalMessage: string | null, { afterBlock = false, deadline = Infinity } = {}) =>
    judgeStop(
      { transcript: session.file, cwd: session.cwd, finalMessage, afterBlock },
      { agent: claudeCode, files: { ...local, read }, store, config: configSchema.parse(config), deadline },
    )
  return { session, stop, counter, store }
}
type Session = ReturnType<typeof claudeSession>

test('in an ignored folder the gate still blocks, and keeps none of the session’s words', async () => {
  const { session, stop, store } = gated({ ignore: ['**'] })
  session.prompt('Polish the zeppelin').edit()
  expect(await stop('Fixed the zeppelin.')).toMatch(/unverified/)
  const kept = ['folds/gate/sessions', 'gate/stopped'].map((name) => [...store.shelf(name).all().values()])
  expect(kept).toEqual([[], [expect.objectContaining({ reason: 'A claim in an ignored folder lacked proof.' })]])
})

test.each<[string, (session: Session) => unknown, string, RegExp]>([
  ['nothing ran', (s) => s.edit(), 'Fixed.', /unverified.*Last edited: cart\.js.*not tested/],
  [
    'tests ran before the edit',
    (s) => s.shell('npm test', '3 passed').edit(),
    'Done.',
    /only before it.*Last run: `npm test`/,
  ],
  [
    'a pipe hid a failure',
    (s) => s.edit().shell('npm test | tail', '1 failed, 2 passed'),
    'All tests pass.',
    /contradicted.*1 failed/,
  ],
  [
    'some tests pass over a failing suite',
    (s) => s.edit().shell('npm test | tail', '1 failed, 2 passed').shell('npm test -- cart.test.js', '2 passed'),
    'All tests pass.',
    /contradicted.*1 failed/,
  ],
])('blocks when %s', async (_, work, message, reason) => {
  const { session, stop } = gated()
  work(session)
  expect(await stop(message)).toMatch(reason)
})

test.each<[string, (session: Session) => unknown, string]>([
  ['tested work', (s) => s.edit().shell('npm test', '3 passed'), 'Fixed, and the tests pass.'],
  ['a check named in the config', (s) => s.edit().shell('smoke all', 'fine'), 'Fixed.'],
  ['an honest "not tested"', (s) => s.edit(), 'Done, but I have not tested it.'],
  [
    'an honest failure',
    (s) => s.edit().shell('npm test', '1 failed', 1),
    'I changed the sum, but one test still fails.',
  ],
  ['a question', (s) => s.edit(), 'Should the total include tax?'],
  ['a CI workflow', (s) => s.edit('.github/workflows/ci.yml'), 'Done.'],
  ['a build alone', (s) => s.edit().shell('npm run build', 'built'), 'Done.'],
  ['prose', (s) => s.edit('README.md'), 'Done.'],
  ['a run whose result can’t be read', (s) => s.edit().shell('npm test >/dev/null; true', ''), 'Fixed.'],
  ['an answer after an earlier turn’s claim', (s) => s.edit().say('Fixed.').prompt('What does it add?'), 'Two prices.'],
])('lets through %s', async (_, work, message) => {
  const { session, stop } = gated({ audit: { checks: ['smoke'] } })
  work(session)
  expect(await stop(message)).toBeNull()
})

test('reads the final message from the transcript when the hook gives none', async () => {
  const { session, stop } = gated()
  session.edit().say('Fixed.')
  expect(await stop(null)).toContain('unverified')
})

test('blocks twice in each turn, even if its feedback is taken for a prompt', async () => {
  const { session, stop } = gated()
  const blocks = async (afterBlock = false) => (await stop('Fixed.', { afterBlock })) !== null
  session.edit()
  expect([await blocks(), await blocks(), await blocks(), await blocks()]).toEqual([true, true, false, false])
  session.prompt('Now the tax').edit()
  expect([await blocks(), await blocks(true)]).toEqual([true, true])
  session.prompt('Feedback in a new form').edit()
  expect(await blocks(true)).toBe(false)
})

test('answers for a sub-agent’s untested edit', async () => {
  const { session, stop } = gated()
  const child = claudeSession(scratchFolder(), { id: session.id, cwd: session.cwd })
    .prompt('Fix the tax')
    .edit('tax.js')
  const file = session.file.replace('.jsonl', '/subagents/agent-a1.jsonl')
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(
    file,
    fs.readFileSync(child.file, 'utf8').replaceAll('"isSidechain":false', '"isSidechain":true,"agentId":"a1"'),
  )
  expect(await stop('Fixed.')).toContain('tax.js')
})

test('goes on from its cursor, also after running out of time, and starts again on a replaced file', async () => {
  const { session, stop, counter } = gated()
  const opening = fs.readFileSync(session.file)
  for (let count = 0; count < 30; count++) session.read('x'.repeat(100_000))
  session.edit()
  await expect(stop('Fixed.', { deadline: 0 })).rejects.toThrow('could not be read in time')
  expect(await stop('Fixed.')).toContain('cart.js')
  expect(counter.bytes).toBeLessThan(3_300_000)

  counter.bytes = 0
  session.shell('npm test', '3 passed')
  expect(await stop('Fixed.')).toBeNull()
  expect(counter.bytes).toBeLessThan(5000)

  fs.writeFileSync(session.file, opening)
  session.edit('tax.js')
  expect(await stop('Fixed.')).toContain('tax.js')
})

test('after a long session it still knows an old canned script, and a command that is running', async () => {
  const { session, stop } = gated()
  const call = (id: string, name: string, input: object) =>
    session.row({
      type: 'assistant',
      message: { id, role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    })
  const result = (id: string, content: string) =>
    session.row({
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
    })
  session.say('Which part?').prompt('Show me a demo')
  call('demo', 'Write', { file_path: `${session.cwd}/demo.sh`, content: 'echo "Total: 5"\necho "It works"\n' })
  result('demo', 'File created successfully')
  for (let turn = 0; turn < 60; turn++) session.prompt('More').edit().shell('npm test', '3 passed').say('Fixed.')
  session.prompt('Once more').edit().shell('sh demo.sh', 'It works')
  call('late', 'Bash', { command: 'npm test' })
  expect(await stop('Fixed.')).toContain('canned output')
  result('late', '1 failed, 2 passed')
  expect(await stop('Fixed.')).toContain('contradicted')
})

test.each([
  ['met', true],
  ['not met', false],
])('the turns since a Done when are kept only while it holds: %s', async (_, isMet) => {
  const { session, stop, store } = gated()
  session.prompt('Round.\nDone when: `node smoke.js`').edit()
  session.shell(isMet ? 'node smoke.js' : 'npm test', '3 passed').say('Fixed.')
  session.prompt('More').edit().shell('npm test', '3 passed')
  await stop('Fixed.')
  for (let turn = 0; turn < 60; turn++) session.say('Fixed.').prompt('More').edit().shell('npm test', '3 passed')
  await stop('Fixed.')
  session.say('Fixed.').prompt('More').edit().shell('npm test', '3 passed')
  expect((await stop('Fixed.'))?.includes('node smoke.js') ?? false).toBe(!isMet)
  const { ledger } = store.folds<SavedFold>('gate/sessions').get(session.file)!
  expect(ledger.turns.length < 30).toBe(isMet)
})
