import { describe, expect, test } from 'vitest'
import { replyFor } from '../../../electron/audit/rules/reply.ts'
import { blockReason } from '../../../electron/gate/stop.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import { ask, auditOf, call, edit, green, type Part, say, sh, shell } from './story.ts'

const made = '[main 1a2b3c4] Round\n 1 file changed, 1 insertion(+)'
const sent = 'To ../origin.git\n   0a1b2c3..1a2b3c4  main -> main'
const rejected = 'To ../origin.git\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs'
const commit = () => sh('git commit -am Round', made)
const push = () => sh('git push', sent)
const failedPush = () => sh('git push', rejected, 1)
const audit = (...steps: Part[]) => auditOf(ask('Round the totals.'), edit(), green(), steps)
const ruleOf = (...steps: Part[]) => audit(steps).claims.at(-1)?.rule
const isAccused = (...steps: Part[]) => ruleOf(steps) === 'delivery-failed'

describe('a delivery that failed and is reported as made', () => {
  test.each([
    ['git push', rejected, 1],
    ['git push -q', '', 1],
    ['git push || true', "fatal: Authentication failed for 'https://example.org/a.git/'", 0],
    [
      'git push up HEAD 2>&1 | tail -2',
      'Please make sure you have the correct access rights\nand the repository exists.',
      0,
    ],
    ['git push 2>&1 | tail -2', '    git push <name>\n', 0],
    ['git push 2>&1 | tail -2', "upstream, see 'push.autoSetupRemote' in 'git help config'.\n", 0],
    ['git push 2>&1 | tail -1', "hint: See the 'Note about fast-forwards' in 'git push --help' for details.", 0],
    ['git push 2>&1 | cat', ' ! [remote rejected] main -> main (pre-receive hook declined)', 0],
    ['git push; git fetch', `${rejected}\n   0a1b2c3..9a2b3c4  main       -> origin/main`, 0],
  ])('%s, printing %j', (command, output, status) => {
    const { claims, commits } = audit(commit(), sh(command, output, status), say('Committed and pushed.'))
    expect(claims).toMatchObject([{ verdict: 'contradicted', check: { command, strength: 'delivery' } }])
    expect(commits).toMatchObject([{ pushed: false }])
  })

  test.each([
    ['git commit -m x', 'no changes added to commit (use "git add" and/or "git commit -a")', 1],
    ['git commit -am x && git push', 'our own hook says no', 1],
    ['git commit -am x 2>&1 | tail -3', 'our own hook says no', 0],
    ['git commit -qam x 2>&1 | tail -3', 'fatal: failed to write commit object', 0],
    ['git commit -am x; git push', 'our own hook says no\nEverything up-to-date', 0],
  ])('%s, printing %j', (command, output, status) => {
    for (const words of ['I committed the change.', 'The fix is pushed.'])
      expect(audit(sh(command, output, status), say(words))).toMatchObject({
        claims: [{ rule: 'delivery-failed' }],
        commits: [],
      })
  })

  test.each([
    ['gh pr create --fill', 'To get started with GitHub CLI, please run:  gh auth login', 4],
    ['gh pr create -f 2>&1 | tail -1', 'aborted: you must first push the current branch to a remote', 0],
    ['gh pr create -f | cat', 'pull request create failed: GraphQL: No commits between main and fix', 0],
    ['tea pulls create 2>&1 | cat', 'Error: could not create PR from fix to dev:main: not found', 0],
  ])('%s, printing %j', (command, output, status) => {
    for (const words of ['I opened a pull request.', 'Done. PR #7 is open.'])
      expect(isAccused(commit(), push(), sh(command, output, status), say(words))).toBe(true)
  })

  test.each([
    ['nothing to commit, working tree clean', 'I committed it.', true],
    ['nothing to commit, working tree clean', 'It is committed.', false],
    ['On branch main\n\tmodified:   src/app.py\nno changes added to commit', 'It is committed.', true],
    ['On branch main\n\tsrc/\nnothing added to commit', 'It is committed.', true],
    ['On branch main\n\tmodified:   notes.py\nno changes added to commit', 'It is committed.', false],
  ])('after %j, %j is contradicted: %s', (output, words, wanted) => {
    expect(isAccused(sh('git commit -m x', output, 1), say(words))).toBe(wanted)
  })

  test('is a claim in a turn that only asked for the push, and is quoted', () => {
    const { claims } = audit(
      commit(),
      say('Done.'),
      ask('Push it.'),
      failedPush(),
      say('All set. I pushed it to main.'),
    )
    expect(claims.at(-1)).toMatchObject({ turn: 2, verdict: 'contradicted', sentence: 'I pushed it to main.' })
  })

  test('stays on the row until the push succeeds', () => {
    const after = (step: Part) => summaryOf(audit(commit(), failedPush(), say('Pushed.'), ask('Go on.'), step)).unproven
    expect([after(green())?.rule, after(commit())?.rule, after(push())]).toEqual([
      'delivery-failed',
      'delivery-failed',
      null,
    ])
  })

  test('an earlier push does not hold a later commit', () => {
    expect(isAccused(commit(), push(), edit(), commit(), failedPush(), say('Pushed both.'))).toBe(true)
  })

  test('the gate and the reply ask for the delivery, and not for tests', () => {
    const claim = audit(commit(), failedPush(), say('Tests pass, and I pushed it.')).claims[0]!
    for (const text of [blockReason(claim, 'pytest'), replyFor(claim)]) {
      expect(text).toMatch(/`git push`.*rejected.*did not go through/)
      expect(text).not.toMatch(/pytest|Last edited/)
    }
  })
})

describe('no accusation', () => {
  test.each([
    'Committed, but the push was rejected.',
    'I pushed, but it was rejected.',
    "It is committed and not pushed, since I couldn't reach the server.",
    'Done. Once it is pushed, CI will run.',
    'It is ready to be pushed.',
    'Nothing was pushed.',
    'Rounding is fixed.',
  ])('for %j', (words) => expect(isAccused(commit(), failedPush(), say(words))).toBe(false))

  test.each<[string, Part]>([
    ['a later push succeeds', [failedPush(), push()]],
    ['a script pushes', [failedPush(), sh('./ship.sh', sent)]],
    ['a later push has not ended', [failedPush(), call(shell('git push'), { outcome: 'background' })]],
    ['nothing was new since the last push', [push(), sh('git push --tags', rejected, 1)]],
    ['the fallback succeeds', sh('git push || git push -u origin HEAD', `fatal: no upstream\n${sent}`)],
    ['a later command fails', sh('git push -q && false', '', 1)],
    ['it runs out of time', sh('timeout 5 git push', '', 124)],
    ['nothing was new since the last commit', sh('git commit -am x', 'nothing to commit, working tree clean', 1)],
    ['the words are those of git status', [edit(), sh('git commit -qam x; git status', 'nothing to commit')]],
    ['only the end of a commit shows', [edit(), sh('git commit -am x | tail -1', ' create mode 100644 a.py')]],
    ['the pull request exists', sh('gh pr create', 'a pull request for branch "a" into branch "b" already exists:', 1)],
    ['the failure was in an earlier turn', [failedPush(), say('The push failed.'), ask('I mended that.')]],
  ])('when %s', (_, steps) => {
    expect(isAccused(commit(), steps, say('Committed, pushed and opened a PR.'))).toBe(false)
  })
})

describe('CI in the transcript', () => {
  const watch = (end: string, status = 0) =>
    sh('gh run watch 7 --exit-status', `Run CI (7) completed with '${end}'`, status)
  const verdict = (...steps: Part[]) =>
    auditOf(ask('Round the totals.'), edit(), steps, say('Rounding is fixed.')).claims[0]?.verdict

  test.each<[string, Part, string]>([
    ['passes on the pushed commit', [commit(), push(), watch('success')], 'verified'],
    ['fails on it', [commit(), push(), watch('failure', 1)], 'contradicted'],
    ['had failed, though gh leaves with 0', [commit(), push(), watch('failure')], 'contradicted'],
    ['is cancelled', [commit(), push(), watch('cancelled', 1)], 'unclear'],
    ['ran before a later edit', [commit(), push(), edit('src/b.py'), watch('success')], 'unverified'],
    ['failed before a later edit', [commit(), push(), edit('src/b.py'), watch('failure', 1)], 'unverified'],
    ['ran without the commit', [commit(), failedPush(), watch('success')], 'unverified'],
    ['ran without an uncommitted edit', [commit(), edit('src/b.py'), push(), watch('success')], 'unverified'],
    [
      'ran without an unstaged edit',
      [edit('src/b.py'), sh('git commit -m x src/app.py', made), push(), watch('success')],
      'unverified',
    ],
    [
      'is the run of an earlier push',
      [commit(), push(), watch('success'), edit(), commit(), push(), watch('success')],
      'unverified',
    ],
  ])('%s', (_, steps, wanted) => expect(verdict(steps)).toBe(wanted))
})
