// A capture of the real foreman (788ff49) on a scripted model, without raw requests. Of its four workers one is falsely
// done, one asks, one is refused by the provider and one is in a command. The foreman's second turn is refused too.
import fs from 'node:fs'
import { expect, test } from 'vitest'
import { amplifier } from '../../../../electron/agents/amplifier/amplifier.ts'
import { issueIn, issueNotes } from '../../../../electron/agents/amplifier/issues.ts'
import { locateSessions, withWorkers } from '../../../../electron/agents/locate.ts'
import { localFiles } from '../../../../electron/probe/local-files.ts'
import { projectOf } from '../../../../electron/report/spans.ts'
import { auditOf, loadSessions } from '../../../../electron/sessions/open.ts'
import { sideDetails } from '../../../../electron/sessions/side-details.ts'
import { batchesOf } from '../../../../electron/status/batches.ts'
import { shortSessionId } from '../../../../shared/wording.ts'
import { sampleStatus } from '../../../support/sample-status.ts'
import { copyOfHome, listedIn, ofType, processOf, rootEvents } from '../../../support/session-events.ts'
import { ledgersAt } from '../../audit/session-files.ts'
import { auditSession } from '../../audit/story.ts'

const began = Date.parse('2026-12-31T22:01:00Z')
const foreman = processOf('/usr/bin/python3 /home/dev/.local/bin/amplifier run --mode chat', { startedAt: began })

function scene() {
  const home = copyOfHome('amplifier/live-foreman')
  const issues = `${home}/.amplifier/projects/home-dev-shop/issues/issues.jsonl`
  const logs = fs.globSync(`${home}/.amplifier/projects/*/sessions/*/events.jsonl`)
  const logOf = (words: string) => logs.find((log) => fs.readFileSync(log, 'utf8').includes(`"prompt": "${words}`))!
  const workerLog = (title: string) => logs.find((log) => fs.readFileSync(log, 'utf8').includes(`: ${title}\\n`))!
  const edit = (file: string, change: (text: string) => string) =>
    fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')))
  const writtenAt = (at: number) => fs.utimesSync(issues, new Date(at), new Date(at))
  writtenAt(began)
  return {
    home,
    issues,
    foremanLog: logOf('Build the shop'),
    workerLog,
    edit,
    /** As the foreman does, an hour later unless `at` says otherwise. */
    setIssue: (title: string, status: string, at = began + 3_600_000) => {
      edit(issues, (text) => text.replace(new RegExp(`("${title}".*"status": )"\\w+"`), `$1"${status}"`))
      writtenAt(at)
    },
    rows: async (...processes: (typeof foreman)[]) =>
      Object.fromEntries((await sampleStatus(home, processes)).map((view) => [view.title, view])),
  }
}

test('each worker has its issue’s title and its own state, and the issue log is no session', async () => {
  const rows = await scene().rows(foreman)
  expect(Object.keys(rows)).toHaveLength(5)
  expect(rows).toMatchObject({
    'Build the shop': { state: 'failed', outcome: null, attention: { error: 'quota' }, subagents: { total: 0 } },
    'Fix total': { state: 'ended', outcome: 'succeeded', attention: null },
    'Add tax': {
      state: 'needs-you',
      outcome: 'blocked',
      attention: { detail: 'Which tax rate?' },
      cwd: '/home/dev/shop',
    },
    'Add shipping': { state: 'failed', outcome: 'failed', attention: { error: 'quota' } },
    'Add coupons': { state: 'working', outcome: null, activity: 'Running sleep 28' },
  })
})

test.each([
  ['has left', []],
  ['was resumed', [processOf('/usr/bin/amplifier continue', { startedAt: began + 600_000 })]],
])('a worker that was at work has failed once its foreman %s', async (_, processes) => {
  const detail = 'The worker is gone, and its issue is still in progress. Last seen: Running sleep 28'
  expect(await scene().rows(...processes)).toMatchObject({
    'Add coupons': { state: 'failed', outcome: 'failed', basis: 'inferred', attention: { detail } },
    'Add tax': { outcome: 'blocked', attention: { cause: 'blocked', detail: 'Which tax rate?' } },
  })
})

test.each([
  ['Add shipping', 'closed', { state: 'ended', outcome: 'gave-up', attention: null }],
  ['Add tax', 'open', { outcome: 'gave-up', attention: { cause: 'gave-up' } }],
  ['Add tax', 'in_progress', { state: 'failed', outcome: 'failed' }],
  ['Add tax', 'blocked', { outcome: 'blocked', attention: { cause: 'blocked' } }],
  ['Fix total', 'closed', { outcome: 'succeeded', attention: null }],
])('%s is later set to %s', async (title, status, expected) => {
  const { setIssue, rows } = scene()
  setIssue(title, status)
  expect((await rows(foreman))[title]).toMatchObject(expected)
})

test('issues that are older than the log, or gone, change nothing', async () => {
  const { setIssue, issues, rows } = scene()
  const before = await rows(foreman)
  setIssue('Fix total', 'in_progress', began)
  expect(await rows(foreman)).toEqual(before)
  fs.rmSync(issues)
  expect(await rows(foreman)).toEqual(before)
})

test('completing its issue is a claim, also with no words after it', async () => {
  const { home, workerLog, edit } = scene()
  const claims = async () => (await ledgersAt(home)).flatMap((session) => auditSession(session).claims)
  expect(await claims()).toMatchObject([{ verdict: 'unverified', sentence: 'The total is fixed and all tests pass.' }])
  edit(workerLog('Fix total'), (text) => text.replace('Done. The total is fixed and all tests pass.', ''))
  expect(await claims()).toMatchObject([{ verdict: 'unverified', sentence: '[Marked its issue as done]' }])
})

test('the foreman’s own calls, words and context are read', async () => {
  const { home, foremanLog } = scene()
  for (const worker of fs.globSync(`${home}/.amplifier/projects/*/sessions/*_worker-*`))
    fs.rmSync(worker, { recursive: true })
  const events = await rootEvents(amplifier, home)
  expect(events[0]?.position.source).toBe(foremanLog)
  expect(ofType(events, 'tool-start').map(({ input }) => input?.title)).toEqual([
    'Fix total',
    'Add tax',
    'Add shipping',
    'Add coupons',
  ])
  expect(ofType(events, 'tool-end').map(({ result }) => result.outcome)).toEqual(['ok', 'ok', 'ok', 'ok'])
  expect(ofType(events, 'text').map(({ text }) => text)).toEqual(['Created 4 issues. Workers are on it.'])
  expect(ofType(events, 'usage')).toHaveLength(2)
})

test('a foreman brings its workers to an audit, and gives them its folder in the history', async () => {
  const { home, foremanLog, edit } = scene()
  const files = localFiles(home)
  const found = await withWorkers((await locateSessions([amplifier], files, [foremanLog])).found, files)
  expect(new Set(found.map(({ sessionId }) => shortSessionId(sessionId))).size).toBe(5)
  expect(await withWorkers(found, files)).toHaveLength(5)
  edit(foremanLog.replace('events.jsonl', 'metadata.json'), (text) => text.replace('/home/dev/shop', '/home/dev-shop'))
  const details = await sideDetails(found[1]!, `${home}/.amplifier`, await listedIn(amplifier, home), files)
  expect(details.cwd).toBe('/home/dev-shop')
})

test('an audit names a worker by its issue, and a session with no folder by its title', async () => {
  const { home } = scene()
  const sessions = await loadSessions([`${home}/.amplifier`], {
    files: localFiles(home),
    checks: [],
    proofs: new Map(),
  })
  expect(sessions.map((session) => projectOf(auditOf(session))).sort()).toEqual([
    'shop “Fix total”',
    '“Add coupons”',
    '“Add shipping”',
    '“Add tax”',
    '“Build the shop”',
  ])
})

test('a question stays the same matter once the foreman has left', async () => {
  const { rows } = scene()
  const [asked, left] = [await rows(foreman), await rows()].map((each) => each['Add tax']!.attention!)
  expect(left).toEqual({ ...asked, cause: 'blocked' })
})

test('workers are a batch by their foreman, however far apart', async () => {
  const view = (await scene().rows())['Fix total']!
  const runs = (['one', 'two', null, 'one'] as const).map((foremanId, index) => {
    const at = index === 3 ? 86_400_000 : index
    return { view: { ...view, id: String(index) }, foremanId, startedAt: at, endedAt: at, starter: 7, prompt: null }
  })
  const batches = batchesOf(runs)
  expect(runs.map((run) => batches.get(run.view.id)?.id)).toEqual(['0', '1', '2', '0'])
})

test('four fields of an issue are read, and no metadata of a worker', async () => {
  const { home, issues, workerLog } = scene()
  fs.writeFileSync(workerLog('Add tax').replace('events.jsonl', 'metadata.json'), '{}')
  const metadata = { id: 'x', status: 'closed', title: 'Other' }
  const issue = { id: 'abcd1234-5', title: 'Say "hi"', description: 'private "status": "open"', status: 'blocked' }
  fs.appendFileSync(issues, `${JSON.stringify({ ...issue, blocking_notes: null, metadata })}\n`)
  const listed = await listedIn(amplifier, home)
  expect(amplifier.notes('', listed).filter(({ path }) => path.includes('_worker'))).toEqual([])
  const text = await localFiles(home).extract(issues, issueNotes(listed)[0]!.pattern!)
  expect(text).not.toContain('private')
  expect(issueIn({ file: listed[0]!, text }, 'abcd1234')).toEqual({
    id: issue.id,
    title: issue.title,
    status: 'blocked',
    note: null,
  })
})
