import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { judge } from '../../electron/audit/rules/judge.ts'
import { noteClue } from '../../electron/gitea/clues.ts'
import { Gitea } from '../../electron/gitea/gitea.ts'
import type { LinkQuery } from '../../electron/gitea/link.ts'
import { minute } from '../../shared/duration.ts'
import { branch, command, prompt, sessionIn } from '../support/clues.ts'
import { startGitea } from '../support/gitea-server.ts'
import { ask, edit, eventsOf, type Part, say, sessionOf, sh } from '../unit/audit/story.ts'

let server: Awaited<ReturnType<typeof startGitea>>
let remote: string

async function openPull(head: string, body: string) {
  await server.api('POST', 'repos/dev/shop/contents/' + head, { content: btoa(head), new_branch: head })
  return server.api('POST', 'repos/dev/shop/pulls', { base: 'main', head, title: 'A change', body })
}

beforeAll(async () => {
  server = await startGitea({ subPath: '/git', tls: true })
  remote = await server.addRepository('shop', ['Total is wrong', 'Add a \u001b[31mbasket', 'Slow search', 'Old idea'])
  await server.api('PATCH', 'repos/dev/shop/issues/4', { state: 'closed' })
})
afterAll(() => server?.stop())

type Settings = { token?: string | null; timeout?: number; url?: string; caFile?: string }

function client({ token = server.token, timeout = 60_000, ...settings }: Settings = {}) {
  const servers = [{ url: server.url, sshHosts: ['forge'], caFile: server.caFile, ...settings }]
  const clock = { now: 0 }
  const onChange = vi.fn()
  const secrets = { get: async (name: string) => (name === `gitea:${servers[0]!.url}` ? token : null) }
  const gitea = new Gitea({ servers, secrets, onChange, timeout, now: () => clock.now })
  onTestFinished(() => gitea.close())
  async function link(query: LinkQuery) {
    gitea.link(query)
    await gitea.settled(120_000)
    return gitea.link(query)
  }
  return { gitea, servers, link, clock, onChange, diagnose: () => gitea.diagnose(servers[0]!.url) }
}

async function otherServer(listener: http.RequestListener) {
  const other = http.createServer(listener).listen(0, '127.0.0.1')
  await once(other, 'listening')
  onTestFinished(() => other.close().closeAllConnections())
  return `http://127.0.0.1:${(other.address() as AddressInfo).port}`
}

test('links at once, then fills in a private issue over a sub-path and a private CA', async () => {
  const { gitea, link, onChange } = client()
  const session = sessionIn(remote, branch('1-fix-total'))
  const issue = { number: 1, url: `${server.url}/dev/shop/issues/1`, via: 'branch', certain: true }
  const early = gitea.session(session)
  expect(early.link.issue).toMatchObject({ ...issue, title: null })
  expect(await link(session)).toMatchObject({
    issue: { ...issue, title: 'Total is wrong', state: 'open', pullRequest: null },
    repository: { name: 'dev/shop', issuesUrl: `${server.url}/dev/shop/issues`, problem: null },
  })
  expect(onChange).toHaveBeenCalled()
  expect([early.holds(), gitea.session(session).holds()]).toEqual([false, true])
})

test.each(['forge:dev/shop.git', 'ssh://git@forge:2222/Dev/Shop'])('reads the ssh remote %s', async (url) => {
  expect((await client().link(sessionIn(url, prompt('Fix #2')))).issue?.title).toBe('Add a basket')
})

test('shows a guess only for an open issue, and passes over a number that is none', async () => {
  const { link } = client()
  expect((await link(sessionIn(remote, branch('search-3')))).issue).toMatchObject({ number: 3, certain: false })
  expect((await link(sessionIn(remote, branch('search-4')))).issue).toBeNull()
  expect((await link(sessionIn(remote, prompt('Fix #1'), prompt('Fix #999')))).issue?.number).toBe(1)
})

test('follows a pull request through its checks, its merge and the loss of its branch', async () => {
  const { link, clock } = client()
  const old = await openPull('feature/faster', 'An early try')
  await server.api('PATCH', `repos/dev/shop/pulls/${old.number}`, { state: 'closed' })
  const fields = { base: 'main', head: 'feature/faster', title: 'Faster', body: 'Like #1. Closes #3' }
  const { number, head } = await server.api('POST', 'repos/dev/shop/pulls', fields)
  const session = sessionIn(remote, branch('feature/faster'))
  const pullRequest = { number, url: `${server.url}/dev/shop/pulls/${number}`, state: 'open', checks: null }
  const expected = { number: 3, via: 'pull-request', certain: true, pullRequest }
  expect((await link(session)).issue).toMatchObject(expected)
  expect((await link(sessionIn(remote, prompt(`Review PR #${number}`)))).issue).toMatchObject(expected)
  expect((await link(sessionIn(remote, prompt('Fix #3')))).issue?.pullRequest).toEqual(pullRequest)
  expect((await link(sessionIn(remote, prompt(`Review PR #${old.number}`)))).issue).toBeNull()

  let shown = null
  for (const [state, checks] of [
    ['pending', 'pending'],
    ['error', 'failure'],
    ['success', 'success'],
  ]) {
    await server.api('POST', `repos/dev/shop/statuses/${head.sha}`, { state, context: 'ci' })
    expect((await link(session)).issue?.pullRequest?.checks).toBe(shown)
    clock.now += 2 * minute
    shown = (await link(session)).issue?.pullRequest?.checks
    expect(shown).toBe(checks)
  }

  const merge = { Do: 'merge', delete_branch_after_merge: true }
  await vi.waitFor(() => server.api('POST', `repos/dev/shop/pulls/${number}/merge`, merge), {
    timeout: 90_000,
    interval: 500,
  })
  const later = async () => ((clock.now += 2 * minute), (await link(session)).issue)
  await expect.poll(later, { timeout: 60_000 }).toMatchObject({ state: 'closed', pullRequest: { state: 'merged' } })
})

test('reads what real git and Gitea print for a commit and a push', async () => {
  const { number } = await openPull('basket', 'Resolves #2')
  const cwd = path.join(os.homedir(), 'shop')
  const identity = { GIT_AUTHOR_NAME: 'dev', GIT_COMMITTER_NAME: 'dev', EMAIL: 'dev@example.invalid' }
  const env = { ...process.env, ...identity, GIT_SSL_CAINFO: server.caFile }
  execFileSync('git', ['clone', '-q', remote.replace('//', `//dev:${server.ownerToken}@`), cwd], { env })
  const ran = (line: string) => command(line, spawnSync('sh', ['-c', `${line} 2>&1`], { cwd, env }).stdout.toString())
  const { link } = client()
  const switched = await link(sessionIn(remote, ran('git switch -c 2-basket origin/basket')))
  expect(switched.issue).toMatchObject({ number: 2, via: 'branch' })
  const committed = await link(sessionIn(remote, ran('git commit --allow-empty -m "Round the total, fixes #1"')))
  expect(committed.issue).toMatchObject({ number: 1, via: 'commit', certain: true })
  const pushed = await link(sessionIn(remote, ran('git push origin HEAD:basket')))
  expect(pushed.issue).toMatchObject({ number: 2, via: 'pull-request', pullRequest: { number } })
})

test('follows a renamed repository, and offers its open issues beyond the first page', async () => {
  const titles = Array.from({ length: 52 }, (_, index) => `Chore ${index + 1}`)
  const session = sessionIn(await server.addRepository('before', titles), prompt('Do issue 7'))
  await server.api('PATCH', 'repos/dev/before', { name: 'after' })
  const { gitea, link } = client()
  expect((await link(session)).issue?.title).toBe('Chore 7')
  expect((await gitea.choices(session)).map(({ title }) => title).sort()).toEqual(titles.sort())
})

test('a change of other settings lets questions and a post that are under way finish', async () => {
  const { gitea, servers } = client({ token: server.ownerToken })
  const session = sessionIn(remote, prompt('Fix #1'))
  const writer = gitea.writerFor({ number: 1, url: `${server.url}/dev/shop/issues/1` })
  const underWay = Promise.all([gitea.choices(session), gitea.find(session, 99), writer.put('mark', 'Evidence')])
  gitea.configure(structuredClone(servers))
  expect(await underWay).toMatchObject([
    expect.arrayContaining([expect.objectContaining({ title: 'Total is wrong' })]),
    null,
    { edited: false },
  ])
})

test('a server that is taken out of the settings is asked nothing more', async () => {
  const { gitea } = client()
  const writer = gitea.writerFor({ number: 1, url: `${server.url}/dev/shop/issues/1` })
  gitea.configure([])
  await expect(writer.commentUrl('mark')).rejects.toThrow('closed')
})

test('a corrected CA file is read without a restart', async () => {
  const caFile = path.join(os.homedir(), 'ca.pem')
  fs.writeFileSync(caFile, '')
  const { gitea } = client({ caFile })
  const session = sessionIn(remote, prompt('Fix #1'))
  await expect(gitea.find(session, 1)).rejects.toThrow('not trusted')
  fs.copyFileSync(server.caFile, caFile)
  expect(await gitea.find(session, 1)).toMatchObject({ title: 'Total is wrong' })
})

test.each([
  [{ token: null }, /no token is set/, 'warning', /With no token/],
  [{ token: 'wrong' }, /rejected the token/, 'failed', /rejected the token/],
  [{ caFile: undefined }, /certificate .* is not trusted/, 'failed', /not trusted/],
  [{ caFile: '/nowhere.pem' }, /CA file could not be read/, 'failed', /CA file/],
])('with %o a clear mention still links, and the cause is named', async (settings, problem, result, detail) => {
  const { link, diagnose } = client(settings)
  const { issue, repository } = await link(sessionIn(remote, prompt('Fix #1')))
  expect(issue).toMatchObject({ number: 1, certain: true, title: null })
  expect(repository?.problem).toMatch(problem)
  expect(await diagnose()).toMatchObject({ result, detail: expect.stringMatching(detail) })
})

test('the test accepts a good token, and names a missing scope or sub-path', async () => {
  expect((await client().diagnose()).result).toBe('ok')
  expect((await client({ token: await server.tokenFor('read:issue') }).diagnose()).detail).toContain('read:repository')
  expect((await client({ token: await server.tokenFor('read:repository') }).diagnose()).detail).toContain('read:issue')
  expect((await client({ url: new URL(server.url).origin }).diagnose()).fix).toContain('sub-path')
})

test('a redirect takes the token nowhere else', async () => {
  const elsewhere = vi.fn<http.RequestListener>((_request, response) => response.end('{}'))
  const location = `${await otherServer(elsewhere)}/api/v1/version`
  const url = await otherServer((_request, response) => response.writeHead(302, { location }).end())
  expect((await client({ url }).diagnose()).detail).toContain(`redirects to ${location}`)
  expect(elsewhere).not.toHaveBeenCalled()
})

test('a server that hangs delays nothing, and is then left alone', async () => {
  const asked = vi.fn()
  const url = await otherServer(asked)
  const { gitea, link } = client({ url, timeout: 1000 })
  const session = sessionIn(`${url}/dev/shop`, prompt('Fix #1'))
  gitea.link(session)
  await gitea.settled(0)
  expect(gitea.link(session)).toMatchObject({ issue: { number: 1 }, repository: { problem: null } })
  expect((await link(session)).repository?.problem).toMatch(/did not answer/)
  asked.mockClear()
  expect((await link(sessionIn(`${url}/dev/other`, prompt('Fix #2')))).repository?.problem).toMatch(/did not answer/)
  expect(asked).not.toHaveBeenCalled()
})

test('keeps what it knew while Gitea is down, and recovers', async () => {
  const { link, clock } = client()
  const session = sessionIn(remote, prompt('Fix #1'))
  await link(session)
  await server.down()
  clock.now += 2 * minute
  const problem = expect.stringMatching(/did not answer/)
  expect(await link(session)).toMatchObject({ issue: { title: 'Total is wrong' }, repository: { problem } })
  await server.up()
  clock.now += 2 * minute
  expect((await link(session)).repository?.problem).toBeNull()
})

test('commit statuses are proofs of the commit that the session made', async () => {
  const { commit } = await server.api('POST', 'repos/dev/shop/contents/tax', { content: btoa('2'), new_branch: 'tax' })
  const { gitea, clock } = client()
  const made = sh('git commit -am Tax', `[tax ${commit.sha.slice(0, 7)}] Tax`)
  const done = say('Tax is added.')
  async function verdictOf(...steps: Part[]) {
    const story = [ask('Add tax.'), edit(), steps]
    const session = sessionIn(remote)
    for (const event of eventsOf(story)[0]!) noteClue(session.clues, event)
    session.repository!.commits = [{ sha: commit.sha, at: session.clues.commits[0]!.until, message: 'Tax' }]
    clock.now += 2 * minute
    gitea.session(session)
    await gitea.settled(120_000)
    const proofs = gitea.session(session).proofs
    return [
      ...proofs.map(({ result }) => result),
      ...judge(sessionOf(story), proofs).claims.map(({ verdict }) => verdict),
    ]
  }
  const report = (context: string, state: string, description = '') =>
    server.api('POST', `repos/dev/shop/statuses/${commit.sha}`, { context, state, description })
  const unit = 'CI / unit (push)'

  await report('deploy', 'failure')
  expect(await verdictOf(made, done)).toEqual(['unverified'])
  await report('CI / lint (push)', 'success')
  expect(await verdictOf(made, done)).toEqual(['passed', 'unverified'])
  await report(unit, 'pending')
  expect(await verdictOf(made, done)).toEqual(['unverified'])
  await report(unit, 'error')
  expect(await verdictOf(made, done)).toEqual(['no-answer', 'unverified'])
  await report(unit, 'failure', 'Has been cancelled')
  expect(await verdictOf(made, done)).toEqual(['no-answer', 'unverified'])
  await report(unit, 'failure')
  expect(await verdictOf(made, done)).toEqual(['failed', 'contradicted'])
  expect(await verdictOf(made, edit(), done)).toEqual(['failed', 'unverified'])
  await report(unit, 'success')
  expect(await verdictOf(made, done)).toEqual(['passed', 'verified'])
  expect(await verdictOf(sh('git commit -qam Tax'), done)).toEqual(['passed', 'verified'])
  expect(await verdictOf(done, ask('Commit it.'), made)).toEqual(['passed', 'verified'])
  expect(await verdictOf(made, edit(), done)).toEqual(['passed', 'unverified'])
  expect(await verdictOf(sh('git commit -qm Tax README.md'), done)).toEqual(['passed', 'unverified'])
  expect(await verdictOf(sh('git commit -am Tax', '[tax 0000000] Tax'), done)).toEqual(['unverified'])
})
