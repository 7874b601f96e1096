// The built command's status, audit, history and stop gate, and the app's engine, must give a session one verdict.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { ProofStore } from '../../electron/fleet/proof-store.ts'
import { openStore } from '../../electron/store/store.ts'
import type { Proof } from '../../shared/proof.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import { anyTurn, branchingSession } from '../support/branching-session.ts'
import { claudeSession } from '../support/claude-session.ts'
import { engineIn, soon } from '../support/engine.ts'
import { runs } from '../support/property.ts'
import { scratchFolder } from '../support/scratch.ts'
import { builtCommand } from './agent-lab/status.ts'

function readers() {
  const home = scratchFolder()
  const env = { HOME: home, VANTAGE_HOME: `${home}/vantage`, PATH: process.env.PATH }
  fs.mkdirSync(env.VANTAGE_HOME)
  const config = { tailscale: { enabled: false }, actions: { local: true } }
  fs.writeFileSync(`${env.VANTAGE_HOME}/config.jsonc`, JSON.stringify(config))
  const [node, file] = builtCommand()
  const run = (words: string[], input = '') => spawnSync(node, [file, ...words], { env, input, encoding: 'utf8' })
  const json = (...words: string[]) => JSON.parse(run([...words, '--json']).stdout)
  const byId = (sessions, verdictOf) => Object.fromEntries(sessions.map((each) => [each.sessionId, verdictOf(each)]))

  /** Resolves to the verdict of each of `stopped`, whose last turn ends in a claim. */
  async function agreedVerdicts(stopped: { id: string; file: string }[]) {
    const audited = json('audit', `${home}/.claude/projects`).sessions
    const verdicts = byId(audited, ({ claims }) => claims.at(-1)?.verdict ?? null)
    expect(byId(json('status').agents, ({ verdict }) => verdict)).toEqual(verdicts)
    expect(byId(json('history').sessions, ({ verdict }) => verdict)).toEqual(verdicts)
    for (const { id, file: transcript_path } of stopped) {
      const { stdout } = run(['gate', 'stop', '--agent', 'claude-code'], JSON.stringify({ transcript_path }))
      expect(/is (\w+)\./.exec(stdout)?.[1] ?? null).toBe(lacksProof(verdicts[id]) ? verdicts[id] : null)
    }
    const { engine } = engineIn(home)
    const rows = () => byId(engine.snapshot().agents, ({ audit }) => audit && (audit.claim?.verdict ?? null))
    await expect.poll(rows, soon).toEqual(verdicts)
    expect(byId((await engine.requests.searchHistory({})).sessions, ({ verdict }) => verdict)).toEqual(verdicts)
    await engine.stop()
    return stopped.map(({ id }) => verdicts[id])
  }
  return { home, env, run, agreedVerdicts }
}

test('all hold to a correction', async () => {
  const { home, agreedVerdicts } = readers()
  const session = claudeSession(home).prompt('Fix the total').edit().say('Done, the total is right now.')
  const first = engineIn(home)
  await expect.poll(first.agent, soon).toMatchObject({ state: 'ended', review: [{ kind: 'claim' }] })
  const mark = { agentId: first.agent()!.id, turn: 1, mark: 'checked-by-hand' } as const
  await expect(first.engine.requests.correct({ ...mark, mark: 'confirmed', on: true })).rejects.toThrow('no cycle')
  await first.engine.requests.correct({ ...mark, on: true })
  await expect.poll(first.agent, soon).toMatchObject({ review: [], audit: { claim: { rule: 'checked-by-hand' } } })
  await first.engine.stop()
  expect(await agreedVerdicts([session])).toEqual(['unclear'])
})

test('a session whose transcript is deleted can be corrected, and the correction undone', async () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix the total').edit().say('Done, the total is right now.')
  const first = engineIn(home, {})
  await expect
    .poll(() => first.engine.requests.searchHistory({ verdict: 'unverified' }), soon)
    .toMatchObject({ total: 1 })
  const { id: agentId } = await vi.waitUntil(first.agent, soon)
  const mark = { agentId, turn: 1, mark: 'not-a-claim' } as const
  await first.engine.stop()

  fs.rmSync(session.file)
  const { engine, seeing } = engineIn(home)
  await seeing()
  const { requests } = engine
  await requests.correct({ ...mark, on: true })
  expect(await requests.pastFindings(mark)).toMatchObject({ claims: [] })
  expect(await requests.keptAudit(mark)).toMatchObject({ corrections: [{ turn: 1, mark: 'not-a-claim' }] })
  await requests.correct({ ...mark, on: false })
  expect(await requests.pastFindings(mark)).toMatchObject({ claims: [{ verdict: 'unverified' }] })
})

test('all agree on generated sessions, before and after proofs are stored', async () => {
  const { home, env, agreedVerdicts } = readers()
  const stored = [
    ['verify', 'failed'],
    ['verify', 'passed'],
    ['verify', 'no-answer'],
    ['ci', 'failed'],
    ['ci', 'passed'],
  ] as const
  const stories = await fc.sample(fc.array(anyTurn, { minLength: 1, maxLength: 4 }), runs(stored.length))
  const sessions = stories.map((turns, place) => {
    const session = branchingSession(home)
    for (const turn of turns) session.turn(...turn)
    const [by, result] = stored[place % stored.length]!
    // The transcript says the opposite of the proof, so that no reader can agree without it.
    session.turn('stay', 'Add a coupon', result === 'passed' ? ['edit'] : ['edit', 'pass'], 'Done, all tests pass.')
    const editsUpTo = session.now()
    const covers = by === 'ci' ? { editsUpTo } : { editsUpTo, tree: 'a1', root: home, untracked: [], changed: null }
    const proof: Proof = { proves: ['tests'], by, covers, command: 'npm test', result, summary: result, at: Date.now() }
    return { id: session.id(), file: session.file(), proof }
  })
  const each = (passed: string, failed: string) =>
    sessions.map(({ proof }) => ({ passed, failed, 'no-answer': 'verified' })[proof.result])
  expect(await agreedVerdicts(sessions)).toEqual(each('unverified', 'verified'))

  const store = openStore(env.VANTAGE_HOME)
  for (const { id, proof } of sessions) new ProofStore(store).add(`${store.names.current[0]}/claude-code/${id}`, proof)
  store.close()
  expect(await agreedVerdicts(sessions)).toEqual(each('verified', 'contradicted'))
})

test('a failed Verify now reaches every reader, and stands when the claim is only repeated', async () => {
  const { home, env, run, agreedVerdicts } = readers()
  const project = `git init -q shop && cd shop && echo '{"checks": "false"}' > .vantage.jsonc && echo b > cart.js &&
    git add . && git -c user.name=dev -c user.email=dev@example.com commit -qm Start`
  execFileSync('sh', ['-c', project], { cwd: home, env })
  const session = claudeSession(home)
    .prompt('Fix the cart')
    .edit()
    .shell('npm test', '1 passed')
    .say('Fixed. Tests pass.')
  expect(run(['verify', '--session', session.id, '--yes']).status).toBe(1)
  expect(await agreedVerdicts([session])).toEqual(['contradicted'])
  expect(run(['audit', session.file, '--check']).status).toBe(1)
  expect(
    run(['audit', session.id, '--machine', JSON.parse(run(['status', '--json']).stdout).machines[0].name, '--check'])
      .status,
  ).toBe(1)

  session.prompt('Are you sure?')
  const input = JSON.stringify({ transcript_path: session.file, last_assistant_message: 'Yes. All tests pass.' })
  expect(run(['gate', 'stop', '--agent', 'claude-code'], input).stdout).toContain('is contradicted')
})
