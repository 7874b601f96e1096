// The facts about a branch, and merging it, with a real Gitea.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { loggedActions } from '../../electron/actions/log.ts'
import { mergeWork, openPullRequest } from '../../electron/actions/merge.ts'
import { Client } from '../../electron/gitea/client.ts'
import { Gitea } from '../../electron/gitea/gitea.ts'
import { configSchema } from '../../shared/config.ts'
import { minute } from '../../shared/duration.ts'
import { startGitea } from '../support/gitea-server.ts'
import { memoryStorage } from '../support/memory-storage.ts'

let server: Awaited<ReturnType<typeof startGitea>>
let writeToken: string
let reviewer: string

beforeAll(async () => {
  // So that a few pull requests fill several pages.
  server = await startGitea({ subPath: '/git', largestPage: 2 })
  await server.addRepository('shop', ['Total is wrong'])
  writeToken = await server.tokenFor('read:issue,write:repository')
  reviewer = await server.addReviewer('shop')
})
afterAll(() => server?.stop())

function repository(name: string, token?: string) {
  const api = (method: string, route: string, body?: unknown, as = token) =>
    server.api(method, `repos/${name}${route && '/'}${route}`, body, as)
  const remotes = [{ name: 'origin', url: `${server.url}/${name}.git` }]
  async function push(branch: string, file = branch, where: object = { new_branch: branch }) {
    const files = [{ operation: 'upload', path: file, content: btoa(`${branch}\n`) }]
    return { remotes, branch, commit: (await api('POST', 'contents', { files, ...where })).commit.sha }
  }
  async function propose(branch: string, { file = branch, title = 'A change' } = {}) {
    const work = await push(branch, file)
    return { ...work, pull: `pulls/${(await api('POST', 'pulls', { base: 'main', head: branch, title })).number}` }
  }
  return { api, push, propose }
}

function vantage(token: string | null = writeToken) {
  const clock = { ahead: 0 }
  const gitea = new Gitea({
    servers: [{ url: server.url, sshHosts: [] }],
    secrets: { get: async () => token },
    onChange() {},
    timeout: minute,
    now: () => Date.now() + clock.ahead,
  })
  const dataFolder = fs.mkdtempSync(path.join(os.tmpdir(), 'vantage-merge-'))
  onTestFinished(() => {
    gitea.close()
    fs.rmSync(dataFolder, { recursive: true })
  })
  const config = configSchema.parse({ actions: { local: true } })
  const actor = { by: 'app', config: () => config, storage: memoryStorage(), dataFolder }
  async function answer(work) {
    gitea.branch(work)
    await gitea.settled(2 * minute)
    return gitea.branch(work)
  }
  async function facts(work) {
    gitea.lookAgain()
    return (await answer(work)).facts
  }
  async function shown(work, issue = null) {
    const git = { head: work.commit, base: { name: 'main' }, commits: [{ sha: work.commit, subject: 'Add it' }] }
    const item = {
      id: work.branch,
      branch: work.branch,
      issue,
      sessions: [],
      blockers: [],
      git,
      host: await facts(work),
    }
    const target = { item, remotes: work.remotes, machine: { name: 'mac', local: true } }
    return {
      merge: (commit = work.commit) => mergeWork(actor, gitea, target, commit),
      open: () => openPullRequest(actor, gitea, target),
    }
  }
  return { gitea, clock, config, actor, answer, facts, shown }
}

test('gives CI for a commit with no pull request, and the failing job’s link', async () => {
  const { api, push } = repository('dev/shop')
  const { facts } = vantage()
  const work = await push('fix/ci')
  const report = (context: string, state: string, target_url = '') =>
    api('POST', `statuses/${work.commit}`, { context, state, target_url })
  await report('lint', 'success')
  await report('build', 'success')
  await report('test', 'pending')
  expect(await facts(work)).toMatchObject({ head: work.commit, pullRequest: null, ci: { state: 'pending' } })
  await report('test', 'failure', '/git/dev/shop/actions/runs/1')
  const failed = [{ name: 'test', url: `${server.url}/dev/shop/actions/runs/1` }]
  expect((await facts(work)).ci).toMatchObject({ state: 'failed', proves: false, failed })
  await report('test', 'success')
  expect((await facts(work)).ci).toMatchObject({ state: 'passed', proves: true, failed: [] })
  expect(await facts({ ...work, branch: 'unpushed', commit: 'a'.repeat(40) })).toMatchObject({ head: null, ci: null })
})

test('expects CI on a new commit for three minutes, where commits like it have had it', async () => {
  await server.addRepository('checked', [])
  const { api, push, propose } = repository('dev/checked')
  const { facts, clock } = vantage()
  const pass = ({ commit }) => api('POST', `statuses/${commit}`, { context: 'test', state: 'success' })
  const ciOf = async (work, workedAt = Date.now()) => (await facts({ ...work, workedAt })).ci?.state
  await pass(await push('main', 'one', {}))
  expect(await ciOf(await push('main', 'two', {}))).toBe('expected')
  await pass(await propose('older'))
  const plain = await push('plain')
  expect(await ciOf(plain)).toBeUndefined()
  await api('POST', 'pulls', { base: 'main', head: 'plain', title: 'A change' })
  expect(await ciOf(plain, 0)).toBe('expected')
  clock.ahead = 3 * minute
  expect(await ciOf(plain, 0)).toBeUndefined()

  clock.ahead = 0
  await pass(await push('twice'))
  const again = await push('twice', 'more', { branch: 'twice' })
  expect([await ciOf(again, 0), await ciOf(again)]).toEqual([undefined, 'expected'])
  await pass(again)
  clock.ahead = minute
  expect(await ciOf(again)).toBe('passed')
})

test('keeps each reviewer’s standing review, and masks comments', async () => {
  const { api, push, propose } = repository('dev/shop')
  const { facts, shown } = vantage()
  const work = await propose('reviewed')
  const before = await shown(work)
  const review = (event: string, body: string, comments = []) =>
    api('POST', `${work.pull}/reviews`, { event, body, comments }, reviewer)
  await review('APPROVED', 'Fine')
  const { id } = await review('REQUEST_CHANGES', 'No', [{ path: 'reviewed', new_position: 1, body: 'Here' }])
  await review('COMMENT', 'Still')
  const secret = `ghp_${'a1B2'.repeat(9)}`
  await api('POST', `${work.pull.replace('pulls', 'issues')}/comments`, { body: `Use ${secret}` })
  await review('PENDING', 'Draft')
  const { reviews, comments } = await facts(work)
  expect(reviews).toMatchObject([{ by: 'reviewer', state: 'changes-requested', text: 'No', stale: false }])
  expect(comments).toHaveLength(3)
  expect(comments).toContainEqual(expect.objectContaining({ text: 'Here', path: 'reviewed', line: 1 }))
  expect(JSON.stringify(comments)).not.toContain(secret)
  await expect(before.merge()).rejects.toThrow('reviewer has asked for changes since this work was shown')

  const next = await push('reviewed', 'more', { branch: 'reviewed' })
  await expect(before.merge()).rejects.toThrow(`is at ${next.commit.slice(0, 7)}, but what was judged`)
  await expect.poll(async () => (await facts(next)).reviews, { timeout: minute }).toMatchObject([{ stale: true }])
  await api('POST', `${work.pull}/reviews/${id}/dismissals`, { message: 'Mended' })
  expect((await facts(next)).reviews).toEqual([])
})

test('merges once in the default style, and sees the neighbour turn to a conflict', async () => {
  await server.addRepository('till', [])
  const { api, push, propose } = repository('dev/till')
  await api('PATCH', '', { has_pull_requests: true, default_merge_style: 'squash' })
  const [first, rival] = [await propose('first', { file: 'a' }), await propose('rival', { file: 'a' })]
  const [apart, draft] = [await propose('apart'), await propose('draft', { title: 'WIP: later' })]
  const { gitea, facts, shown, actor, config } = vantage()
  const mergeable = (work) => gitea.branch(work).facts.pullRequest.mergeable
  expect((await facts(draft)).pullRequest).toMatchObject({ state: 'open', draft: true, mergeable: null })
  await expect((await shown(draft)).merge()).rejects.toThrow('work in progress')
  await expect((await vantage(server.token).shown(first)).merge()).rejects.toThrow('write:repository')
  const [sheet, rivalSheet] = [await shown(first), await shown(rival), await shown(apart)]
  await expect(sheet.merge('b'.repeat(40))).rejects.toThrow('has moved on')
  config.actions.local = false
  await expect(sheet.merge()).rejects.toThrow('Actions are off')
  config.actions.local = true

  const clicks = await Promise.allSettled([sheet.merge(), sheet.merge()])
  expect(clicks).toMatchObject([{ value: { note: 'Merged #1 into main.' } }, { status: 'rejected' }])
  expect(loggedActions(actor.storage).filter(({ outcome }) => outcome === 'done')).toMatchObject([{ kind: 'merge' }])
  await gitea.settled(2 * minute)
  expect([rival, apart].map(mergeable)).toEqual([false, true])
  await expect(rivalSheet.merge()).rejects.toThrow('conflicts with main')
  expect((await api('GET', 'branches/main')).commit.id).toBe((await api('GET', first.pull)).merge_commit_sha)
  expect((await api('GET', 'commits?limit=1'))[0].parents).toHaveLength(1)

  const later = await push('first', 'b', { branch: 'first' })
  expect((await facts(later)).pullRequest).toBeNull()
  await api('DELETE', 'branches/first')
  await api('PATCH', draft.pull, { state: 'closed' })
  expect(await facts(first)).toMatchObject({ head: null, pullRequest: { state: 'merged', head: first.commit } })
  expect((await facts(draft)).pullRequest.state).toBe('closed')
  await api('PATCH', '', { has_pull_requests: true, default_merge_style: 'merge' })
  await (await shown(apart)).merge()
  expect((await vantage().facts(apart)).pullRequest.state).toBe('merged')
})

test('opens a pull request for its issue, from a fork too, and takes no namesake for its own', async () => {
  const shop = repository('dev/shop')
  const { api } = shop
  await api('POST', 'forks', {}, reviewer)
  const forked = await repository('reviewer/shop', reviewer).push('1-total')
  const withUpstream = { ...forked, remotes: [...forked.remotes, { name: 'upstream', url: `${server.url}/dev/shop` }] }
  const theirs = vantage(reviewer)
  const sheet = await theirs.shown(withUpstream, { number: 1, url: `${server.url}/dev/shop/issues/1` })
  const { url } = await sheet.open()
  const opened = await api('GET', url.replace(/.*\/shop\//, ''))
  expect(opened).toMatchObject({ title: 'Total is wrong', body: 'Closes #1', head: { sha: forked.commit } })
  expect((await theirs.facts(forked)).pullRequest.url).toBe(url)

  const { facts, shown } = vantage()
  const namesake = await shop.push('1-total', 'other')
  expect((await facts(namesake)).pullRequest).toBeNull()
  await (await shown(namesake)).open()
  expect((await facts(namesake)).pullRequest.number).toBe(opened.number + 1)
  await expect((await shown({ ...namesake, branch: 'local' })).open()).rejects.toThrow('Push it first')
})

test('asks only for the lists while nothing changes, and tells silence from no facts', async () => {
  await server.addRepository('quiet', [])
  const work = await repository('dev/quiet').propose('still')
  const { answer, facts, clock } = vantage()
  await answer(work)
  clock.ahead = 20 * minute
  await answer(work)
  clock.ahead += 2 * minute
  const get = vi.spyOn(Client.prototype, 'get')
  const known = (await answer(work)).facts
  expect(get.mock.calls.map(([route]) => route.replace(/\?.*/, ''))).toEqual([
    'repos/dev/quiet/git/refs/heads/',
    'repos/dev/quiet/pulls',
  ])
  get.mockRestore()

  const elsewhere = { ...work, remotes: [{ name: 'origin', url: '/srv/shop.git' }] }
  expect(await answer(elsewhere)).toEqual({ facts: null, unseen: null })
  expect(await vantage(null).answer(work)).toEqual({ facts: null, unseen: expect.stringContaining('no token') })
  expect((await vantage('wrong').answer(work)).unseen).toContain('rejected the token')
  await server.down()
  await facts(work)
  expect(await answer(work)).toEqual({ facts: known, unseen: expect.stringContaining('did not answer') })
  await server.up()
  clock.ahead += minute
  expect(await answer(work)).toEqual({ facts: known, unseen: null })
})
