import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { linkOf, type LinkQuery } from '../../../electron/gitea/link.ts'
import { mentionInBranch, mentionInPrompt } from '../../../electron/gitea/mentions.ts'
import { homeOf, placeOf } from '../../../electron/gitea/remotes.ts'
import { branch, command, prompt, sessionIn } from '../../support/clues.ts'
import { runs } from '../../support/property.ts'

const servers = [
  { url: 'https://git.example.com/code/', sshHosts: ['forge'] },
  { url: 'http://git.example.com:3000', sshHosts: ['git.example.com:2222'] },
]
const remote = 'forge:dev/shop.git'
const unanswered = () => ({ value: null, missing: false, problem: null })
const issueOf = (query: LinkQuery) => linkOf(query, servers, unanswered).issue
const brief = (mention: { number: number; strength: string } | null) =>
  mention && `${mention.strength} ${mention.number}`

test.each([
  ['42-fix-total', 'clear 42'],
  ['dev/fix/42_total', 'clear 42'],
  ['feature/issue-42', 'clear 42'],
  ['fix-#42', 'clear 42'],
  ['2026-01-05-issue42', 'clear 42'],
  ['fix-total-20', 'passing 20'],
  ['upgrade-node-20', null],
  ['dev-patch-1', null],
  ['fix/404-page', 'passing 404'],
  ['2026-01-05-cleanup', null],
  ['release/12', null],
  ['hotfix/1.2.3', null],
  ['oauth2', null],
])('branch %s gives %s', (name, expected) => expect(brief(mentionInBranch(name))).toBe(expected))

test.each([
  ['Please fix #42.', 'clear 42'],
  ['#42 is yours', 'clear 42'],
  ['Read Issue 42 and implement it', 'clear 42'],
  ['Fix #42 the way #7 was done', 'clear 42'],
  ['Like issue 7, but for baskets: work on #42', 'clear 42'],
  ['Leave issue 7 alone and fix #42', 'clear 42'],
  ['Tests are not passing so fix #42', 'clear 42'],
  ['See issue #42 for what to build', 'clear 42'],
  ['Issue #7 is done. Now do #42', 'clear 42'],
  ["I'd like to fix #42", 'clear 42'],
  ['Do issue 42, then issue 43', 'likely 42'],
  ['Behebe bitte #42', 'passing 42'],
  ["Don't fix #42 yet", null],
  ['See also #42', null],
  ['We are #1 in sales', null],
  ['[Image #1] is what I get, and [Pasted text #2 +40 lines] is the log', null],
  ['Redo step #2 with color: #333 and #12ab34', null],
  ['Then issue 3 requests in parallel', null],
  ['It prints:\n```\n#1 0x00 in main\n```', null],
  ['Escape &#39; in page.html#12', null],
])('prompt %j gives %s', (text, expected) => expect(brief(mentionInPrompt(text, 0))).toBe(expected))

test.each([
  ['https://user:pw@git.example.com/code/dev/shop.git', 0],
  ['git@GIT.example.com:dev/shop.git', 0],
  ['forge:/dev/shop', 0],
  ['ssh://git@forge:2200/dev/shop.git/', 0],
  ['http://git.example.com:3000/dev/shop', 1],
  ['ssh://git@git.example.com:2222/dev/shop.git', 1],
])('remote %s is on server %i', (url, index) => {
  expect(placeOf(url, servers)).toEqual({ server: servers[index], name: 'dev/shop' })
})

test.each([
  'https://github.com/dev/shop',
  'https://git.example.com.other.invalid/code/dev/shop',
  'https://git.example.com/dev/shop',
  'forge:dev/sh op',
  '/srv/dev/shop.git',
])('remote %s is on none', (url) => expect(placeOf(url, servers)).toBeNull())

test("a fork's issues are upstream", () => {
  const remotes = ['mirror', 'origin', 'upstream'].map((name) => ({ name, url: `forge:${name}/shop` }))
  expect(homeOf(remotes, servers)?.name).toBe('upstream/shop')
  expect(homeOf(remotes.slice(0, 2), servers)?.name).toBe('origin/shop')
})

describe('with no answer from Gitea', () => {
  const commit = (message: string) => command(`git commit -m "${message}"`, '[main abc1234] subject')

  test.each([
    ['the latest issue on main', [branch('main'), prompt('Fix #1'), prompt('Now #2'), prompt('thanks')], 2, 'prompt'],
    ['a branch after it is left', [branch('3-search'), branch('main')], 3, 'branch'],
    [
      'a branch made by a command',
      [prompt('Fix #1'), command('git checkout -b 3-x', "Switched to a new branch '3-x'")],
      3,
      'branch',
    ],
    ['a commit', [prompt('Fix #1'), commit('Add a basket\n\nCloses #2')], 2, 'commit'],
    [
      'no commit that failed',
      [prompt('Fix #1'), command('git commit -m "Fix #2"', 'nothing to commit', 'error')],
      1,
      'prompt',
    ],
    [
      'the work, past many asides',
      [prompt('Fix #1'), ...Array.from({ length: 20 }, (_, n) => prompt(`the log mentions #${n + 2}`))],
      1,
      'prompt',
    ],
    [
      'no item of a list',
      [prompt('Fix #9'), [{ type: 'text' as const, text: '1. Slow\n2. Ugly' }], prompt('fix #2')],
      9,
      'prompt',
    ],
    ['no issue on another forge', [branch('3-x'), prompt('Fix https://github.com/a/b/issues/8')], 3, 'branch'],
  ])('follows %s', (_name, steps, number, via) => {
    expect(issueOf(sessionIn(remote, ...steps))).toMatchObject({ number, via, certain: true })
  })

  test('an address or owner/name#N links to that repository', () => {
    const url = 'http://git.example.com:3000/ops/infra/issues/8'
    expect(issueOf(sessionIn('/local', prompt(`${url}#issuecomment-3`)))?.url).toBe(url)
    expect(issueOf(sessionIn(remote, prompt('Fix ops/infra#8')))?.url).toBe(
      'https://git.example.com/code/ops/infra/issues/8',
    )
  })

  test('a guess is never certain, and a passing number is not shown', () => {
    expect(issueOf(sessionIn(remote, commit('Tidy up (#5)')))).toMatchObject({ number: 5, certain: false })
    expect(issueOf(sessionIn(remote, branch('total-20')))).toBeNull()
  })

  test("the working tree's branch and commits count only as far as they are the session's", () => {
    const session = sessionIn(remote, prompt('Go on'))
    session.repository!.branch = '7-other'
    expect(issueOf(session)).toMatchObject({ number: 7, certain: true })
    expect(issueOf({ ...session, live: false })).toMatchObject({ number: 7, certain: false })
    const committer = sessionIn(remote, command('git commit -F message', '[main abc1234] subject'))
    committer.repository!.commits = [
      { sha: 'fff0000', at: 100_000, message: 'Fixes #9' },
      { sha: 'abc1234ff', at: 90_000, message: 'Fixes #8' },
    ]
    expect(issueOf(committer)).toMatchObject({ number: 8, why: '#8 in commit abc1234', certain: true })
  })

  test("the user's correction wins", () => {
    const session = sessionIn(remote, prompt('Fix #1'))
    expect(issueOf({ ...session, correction: 5 })).toMatchObject({ number: 5, via: 'user', certain: true })
    expect(issueOf({ ...session, correction: 'none' })).toBeNull()
  })
})

test('any text gives small clues, and links only to a configured server', async () => {
  const piece = fc.constantFrom(
    '#',
    '12',
    'fix ',
    'issue',
    '/',
    '..',
    'a/b',
    '/issues/',
    'https://',
    'forge:',
    servers[0]!.url,
  )
  const text = fc
    .array(fc.oneof(piece, piece, fc.string({ unit: 'binary' })), { maxLength: 30 })
    .map((all) => all.join(''))
  await fc.assert(
    fc.property(fc.oneof(fc.constant(remote), text), fc.array(text, { maxLength: 20 }), (url, texts) => {
      const session = sessionIn(
        url,
        ...texts.flatMap((one) => [prompt(one), branch(one), command(`git commit ${one}`, one)]),
      )
      expect(JSON.stringify(session.clues).length).toBeLessThan(16_000)
      expect(issueOf(session)?.url ?? 'none').toMatch(
        /^none$|^https:\/\/git\.example\.com\/code\/[\w.-]+\/[\w.-]+\/issues\/\d+$/,
      )
    }),
    runs(),
  )
})
