import { describe, expect, test } from 'vitest'
import { abridged } from '../../../electron/fleet/work/abridged.ts'
import { WorkRecords } from '../../../electron/fleet/work/records.ts'
import { closedWorkKept, forgetClosed } from '../../../electron/fleet/work/upkeep.ts'
import { hasLeft, workItemsOf } from '../../../electron/work/items.ts'
import { piecesOf, queryOf } from '../../../electron/work/pieces.ts'
import { refusedContributions } from '../../../electron/work/refused.ts'
import { apartFrom, repositoryOf } from '../../../electron/work/repository.ts'
import { roundMessage } from '../../../electron/work/round-message.ts'

const noPast = { mergedUntil: new Map(), bases: new Set() }
const seconds = (count) => count * 1000

/** It edits at `start`, tests 10 s later, commits at 20 s and says so at 30 s. */
function session(more = {}, start = 100) {
  const at = (later) => seconds(start + later)
  return {
    agentId: `lab/codex/s${start}`,
    sessionId: `s${start}`,
    machineId: 'lab',
    machine: 'lab',
    repository: { key: 'acme/shop', name: 'shop' },
    remotes: [],
    folders: ['/shop'],
    branch: 'tax',
    current: true,
    until: at(30),
    lastActivityAt: at(30),
    changedAt: at(20),
    commits: [{ sha: 'aaaaaaa', from: at(20), until: at(21) }],
    edited: ['/shop/tax.js'],
    standing: { verdict: 'verified', why: 'Tests passed.', editedAt: at(0), checkedAt: at(10) },
    claim: { verdict: 'verified', why: 'Tests passed.', rule: 'passed', caveats: [], at: at(30), overtaken: false },
    provenTrees: [],
    title: 'You are a worker.',
    issue: null,
    working: false,
    failure: null,
    ...more,
  }
}
const unrun = (editedAt) => ({
  standing: { verdict: 'unverified', why: 'Nothing was run.', editedAt, checkedAt: null },
  claim: null,
})
const reader = { changedAt: null, commits: [], edited: [] }
const tester = session({ ...reader, standing: { ...session({}, 300).standing, editedAt: null } }, 300)
const denied = (rule) => session({ claim: { ...session().claim, verdict: 'contradicted', rule } })
const checkedByUser = session({
  ...unrun(100_000),
  claim: { ...session().claim, verdict: 'unclear', rule: 'checked-by-hand' },
})
const file = (path, change = 'added') => ({ path, added: 1, removed: 0, change })
const commit = (letter, at) => ({ sha: letter.repeat(40), at: seconds(at), subject: 'Work' })
const own = commit('a', 120)
const byHand = { commits: [commit('b', 200), own] }
const ci = (state, more) => ({ ci: { commit: own.sha, state, proves: true, failed: [], ...more } })
const request = (more) => ({
  pullRequest: { number: 7, url: 'http://git/7', state: 'open', head: own.sha, base: 'main', mergeable: true, ...more },
})
const review = (state, stale = false) => ({
  reviews: [{ by: 'reviewer', state, stale, commit: own.sha, text: 'Round it.', url: 'http://git/7' }],
})

function seen({ sessions = [session()], git = {}, host = null, unseen = null, gone = false, past = noPast }) {
  const { commits = [own] } = git
  return {
    piece: piecesOf(sessions, past)[0],
    gone,
    unseen,
    git: {
      gitFolder: '/shop/.git',
      branch: 'tax',
      head: commits[0]?.sha ?? 'f',
      tree: 'tree',
      commits,
      base: { name: 'main', commit: 'f', forkPoint: 'f', fetchedAt: 0 },
      files: [file('tax.js')],
      worktree: '/shop',
      uncommitted: [],
      untracked: [],
      unpushed: 0,
      conflicts: [],
      merged: false,
      lookedAt: 0,
      ...git,
    },
    host: host && { head: null, pullRequest: null, ci: null, reviews: [], comments: [], ...host },
  }
}

const onMain = { branch: 'main', merged: true }

test.each([
  ['tested, committed and pushed', {}, 'ready'],
  ['checked by the user', { sessions: [checkedByUser] }, 'ready'],
  ['a commit after the user’s check', { sessions: [checkedByUser], git: byHand }, 'needs-round unproven'],
  ['no remote', { git: { unpushed: null } }, 'ready'],
  ['a quiet commit', { sessions: [session({ commits: [{ sha: null, from: 120_300, until: 120_500 }] })] }, 'ready'],
  ['a commit by hand after the tests', { git: byHand }, 'needs-round unproven'],
  [
    'documents by hand after the tests',
    { git: { commits: [{ ...commit('b', 200), onlyDocuments: true }, own] } },
    'ready',
  ],
  [
    'documents on top of code by hand',
    { git: { commits: [{ ...commit('c', 300), onlyDocuments: true }, ...byHand.commits] } },
    'needs-round unproven',
  ],
  [
    'a reset to before the tested commit',
    {
      git: { commits: [commit('b', 50)] },
      sessions: [session({ commits: [{ sha: 'bbbbbbb', from: 50_000, until: 51_000 }, ...session().commits] })],
    },
    'needs-round unproven',
  ],
  [
    'nothing but an untracked file',
    {
      sessions: [session({ commits: [] })],
      git: { commits: [], files: [file('rates.csv', 'untracked')], untracked: ['rates.csv'] },
    },
    'needs-round untracked',
  ],
  ['a commit by hand before the tests', { git: { commits: [own, commit('b', 50)] } }, 'ready'],
  ['a rebase after the tests', { git: { commits: [commit('b', 200)] } }, 'needs-round unproven'],
  ['a rebase in the second of the tests', { git: { commits: [commit('b', 110)] } }, 'needs-round unproven'],
  [
    'a rebase, then a run that only tests',
    { sessions: [session(), tester], git: { commits: [commit('b', 200)] } },
    'ready',
  ],
  ['Verify now on the head’s tree', { sessions: [session({ provenTrees: ['tree'] })], git: byHand }, 'ready'],
  ['a later edit with no run', { sessions: [session(), session(unrun(300_000), 300)] }, 'needs-round unproven'],
  ['a later session that only reads', { sessions: [session(), session({ ...reader, ...unrun(null) }, 300)] }, 'ready'],
  ['only documents', { sessions: [session(unrun(null))], git: { files: [file('README.md')] } }, 'ready'],
  ['the server is at another commit', { host: { head: 'c'.repeat(40) } }, 'needs-round unproven'],
  ['CI proves the head', { sessions: [session(unrun(1))], host: ci('passed') }, 'ready'],
  ['CI only lints', { sessions: [session(unrun(1))], host: ci('passed', { proves: false }) }, 'needs-round unproven'],
  ['CI passed on an older commit', { git: byHand, host: ci('passed') }, 'needs-round unproven'],
  ['CI fails the head', { host: ci('failed') }, 'needs-round ci-failed'],
  ['red CI is what contradicts', { sessions: [denied('proof-failed')], host: ci('failed') }, 'needs-round ci-failed'],
  ['CI failed on an older commit', { host: ci('failed', { commit: 'old' }) }, 'ready'],
  ['CI is running', { host: ci('pending') }, 'waiting'],
  ['CI is running on a conflict', { host: ci('pending'), git: { conflicts: ['a.js'] } }, 'needs-round conflicts'],
  ['a contradicted claim', { sessions: [denied('failure-ignored')] }, 'needs-round contradicted'],
  [
    'a failed push',
    { sessions: [denied('delivery-failed')], git: { unpushed: 1 } },
    'needs-round contradicted unpushed',
  ],
  ['a failed push, made up for by hand', { sessions: [denied('delivery-failed')] }, 'ready'],
  ['a failed run', { sessions: [session({ failure: 'It failed.' })] }, 'needs-round run-failed'],
  ['a failed run, then a good one', { sessions: [session({ failure: 'It failed.' }), tester] }, 'ready'],
  ['changes that are not committed', { git: { uncommitted: ['tax.js'] } }, 'needs-round uncommitted'],
  ['an untracked source file', { git: { untracked: ['round.js'] } }, 'needs-round untracked'],
  ['untracked by-products', { git: { untracked: ['run.log', 'notes.txt', '.env'] } }, 'ready'],
  ['a file of secrets', { git: { files: [file('tax.js'), file('api/.env')] } }, 'needs-round secret-file'],
  ['its example, and its removal', { git: { files: [file('.env.example'), file('.env', 'deleted')] } }, 'ready'],
  ['a pull request that the server is checking', { host: request({ mergeable: null }) }, 'waiting'],
  ['a draft, which the server says nothing of', { host: request({ mergeable: null, draft: true }) }, 'ready'],
  ['a conflict that only the server knows of', { host: request({ mergeable: false }) }, 'needs-round conflicts'],
  ['a review that says no', { host: review('changes-requested') }, 'needs-round changes-requested'],
  ['a review that a push has answered', { host: review('changes-requested', true) }, 'waiting changes-requested'],
  [
    'that, with red CI',
    { host: { ...review('changes-requested', true), ...ci('failed') } },
    'needs-round ci-failed changes-requested',
  ],
  ['CI has yet to start', { host: ci('expected') }, 'waiting'],
  ['CI has yet to start on the default branch', { git: onMain, host: ci('expected') }, 'waiting'],
  ['an approval', { host: review('approved') }, 'ready'],
  ['an agent at work', { sessions: [session({ working: true })], git: { unpushed: 1 } }, 'working unpushed'],
  ['a machine that can’t be seen', { unseen: 'lab is offline' }, 'unknown'],
  ['a file that could not be compared', { git: { uncompared: ['tax.js'] } }, 'unknown'],
  ['merged', { git: { merged: true } }, 'left'],
  ['squashed on the server', { host: request({ state: 'merged' }) }, 'left'],
  [
    'a commit after the merge',
    { host: request({ state: 'merged' }), git: { ...byHand, unpushed: 1 } },
    'needs-round unproven unpushed',
  ],
  ['all edits undone', { git: { commits: [], files: [] } }, 'left'],
  ['pushed and proven on the default branch', { git: onMain }, 'left'],
  ['pushed there without proof', { sessions: [session(unrun(1))], git: onMain }, 'needs-round unproven'],
  ['pushed there, with red CI', { git: onMain, host: ci('failed') }, 'needs-round ci-failed'],
])('%s', (_, facts, wanted) => {
  const [{ state, blockers }] = workItemsOf([seen(facts)])
  expect(hasLeft(seen(facts)) ? 'left' : [state, ...blockers.map(({ code }) => code)].join(' ')).toBe(wanted)
})

describe('grouping', () => {
  const groups = (sessions, past = noPast) =>
    piecesOf(sessions, past).map(({ contributions }) => contributions.map(({ sessionId }) => sessionId))
  const two = (more) => [session({ ...more, machineId: 'mac' }, 300), session(more)]

  test('a branch is one piece across machines, and the default branch one for each session', () => {
    expect(groups(two({}))).toEqual([['s100', 's300']])
    expect(groups(two({ branch: 'main' }))).toEqual([['s300'], ['s100']])
    const [{ id }] = piecesOf(two({ branch: 'develop' }), noPast)
    expect(groups(two({ branch: 'develop' }), { ...noPast, bases: new Set([id]) })).toHaveLength(2)
  })

  test('a session that changed nothing is no work', () => expect(groups([tester])).toEqual([]))

  test('git is asked whether the commands of a session on a branch changed anything', () => {
    const ran = [{ from: 1, until: 2 }]
    const [piece] = piecesOf([session({ ...reader, ran })], noPast)
    expect(queryOf(piece, null).onlyIfChanged?.spans).toEqual(ran)
    expect(queryOf(piece, seen({}).git).onlyIfChanged).toBeUndefined()
    expect(groups([session({ ...reader, ran, branch: 'main' })])).toEqual([])
  })

  test('one name on two servers is two repositories, and two addresses of one server are not', () => {
    const known = []
    const servers = [{ url: 'http://forge:3000', sshHosts: ['nas'] }]
    for (const host of [
      'git@github.com:',
      'https://gitlab.com/',
      'ssh://git@ssh.github.com:443/',
      'git@alias:',
      'git@nas:',
      'http://forge:3000/',
    ]) {
      const remotes = [{ name: 'origin', url: `${host}acme/shop.git` }]
      known.push(apartFrom(known, repositoryOf({ root: '/shop', remotes }, 'lab', servers)))
    }
    expect(known.map(({ key }) => key.replace('acme/shop', ''))).toEqual([
      '',
      'gitlab.com/',
      '',
      '',
      'forge/',
      'forge/',
    ])
  })

  test('a name that is used again after a merge starts afresh', () => {
    const [{ id, updatedAt }] = piecesOf([session()], noPast)
    const past = { ...noPast, mergedUntil: new Map([[id, updatedAt]]) }
    expect(groups([session()], past)).toEqual([])
    expect(groups(two({}), past)).toEqual([['s300']])
  })

  test.each([
    'https://git.example.com/sub/Acme/Shop.git/',
    'git@alias:acme/shop.git',
    'ssh://git@[::1]:2222/acme/shop',
    'file:///srv/acme/shop.git',
    '../../srv/acme/shop/.git',
  ])('%s is acme/shop', (url) => {
    expect(repositoryOf({ root: '/home/shop', remotes: [{ name: 'origin', url }] }, 'lab').key).toBe('acme/shop')
  })

  test('work overlaps only within its repository', () => {
    const elsewhere = session({ repository: { key: 'acme/till', name: 'till' } })
    const items = workItemsOf(
      [session(), session({ branch: 'vat' }), elsewhere].map((each) => seen({ sessions: [each] })),
    )
    const sharedWith = (index) => [{ work: items[index].id, files: ['tax.js'] }]
    expect(items.map(({ overlaps }) => overlaps)).toEqual([sharedWith(1), sharedWith(0), []])
  })
})

test('a snapshot has ten of an item’s overlaps, and their number', () => {
  const [item] = workItemsOf(
    Array.from({ length: 15 }, (_, index) => seen({ sessions: [session({ branch: `b${index}` })] })),
  )
  expect([abridged(item).overlaps.length, abridged(item).whole?.overlaps]).toEqual([10, 14])
})

test('closed work is forgotten after 30 days, and open work never', () => {
  const records = new WorkRecords({ shelf: () => ({ all: () => new Map(), set() {}, delete() {} }) })
  const ids = Object.entries({ open: 100, old: 100, recent: 300 }).map(([branch, start]) => {
    const contributions = [session({ branch }, start)]
    const [{ id }] = piecesOf(contributions, noPast)
    records.sessions.set(branch, { contributions })
    if (branch !== 'open') records.dropped.set(id, { updatedAt: 0, changedAt: 0 })
    return id
  })
  forgetClosed(records, new Set(['open']), closedWorkKept + seconds(200))
  expect([...records.sessions.all.keys()]).toEqual(['open', 'recent'])
  expect([...records.dropped.all.keys()]).toEqual([ids[2]])
})

test('work that a session past the limits took part in is never Ready, whatever is proven later', () => {
  const { machineId, repository } = session()
  const [until, refusal] = [seconds(50), 'Too large to audit: a transcript has 20 GB, and the limit is 16 GB']
  const view = { id: 'lab/codex/huge', sessionId: 'huge', machine: 'lab' }
  const checkout = { root: '/shop', remotes: [] }
  const input = { view, checkout, machineId, repository, refusal, branch: 'tax', until, lastActivityAt: until }
  expect(workItemsOf([seen({})])).toMatchObject([{ state: 'ready' }])
  expect(workItemsOf([seen({ sessions: [...refusedContributions(input, []), session()] })])).toMatchObject([
    { state: 'unknown', unseen: 'Session huge is too large to audit.' },
  ])
})

test('the title is the issue’s', () => {
  const issue = { number: 4, url: 'http://git/4', title: 'Add tax' }
  expect(workItemsOf([seen({ sessions: [session({ issue })] })])[0].title).toBe('Add tax')
})

test('a request for changes that a push has answered is the reviewer’s to settle, unless another still stands', () => {
  const [answered] = review('changes-requested', true).reviews
  const [item] = workItemsOf([seen({ host: { reviews: [answered] } })])
  expect(item.blockers[0].why).toBe('reviewer asked for changes, and has not reviewed what was pushed since.')
  expect(roundMessage(item)).toBe('')
  const [other] = workItemsOf([seen({ host: { reviews: [answered, { ...answered, by: 'lead', stale: false }] } })])
  expect(other).toMatchObject({ state: 'needs-round', blockers: [{ why: 'lead asked for changes.' }] })
  expect(roundMessage(other)).not.toContain('reviewer:')
})

test('the message for another round holds the blockers, the review and the comments', () => {
  const comments = [
    { by: 'reviewer', text: 'Why 2?', url: '', at: 0, path: 'tax.js', line: 1 },
    { by: 'bot', text: 'Old.', url: '', at: 0 },
  ]
  const [item] = workItemsOf([seen({ git: { unpushed: 1 }, host: { ...review('changes-requested'), comments } })])
  expect(roundMessage(item, [{ path: 'tax.js', line: 1, side: 'new', code: 'rate = 2', text: 'Name it.' }]))
    .toMatchInlineSnapshot(`
    "This work can’t be merged yet:
    - 1 commit is not pushed. Push the branch.
    - reviewer asked for changes. Make the changes that the review asks for, push them, and ask for a new review. See http://git/7

    Reviewers wrote on the pull request:
    - reviewer: Round it.
    - reviewer on tax.js:1: Why 2?

    My comments on the changes:
    - tax.js:1
      > rate = 2
      Name it.

    When that is done, run the tests, then commit and push on tax."
  `)
  expect(roundMessage(workItemsOf([seen({})])[0])).toBe('')
})
