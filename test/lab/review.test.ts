// `vantage review`, as built, on a real repository.
import { execFileSync, spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { gitShop } from '../support/git-shop.ts'

test('lists each branch with its blockers, and shows one with its diff', () => {
  const { top, root, sh, write } = gitShop()
  write('vantage/config.jsonc', '{ "tailscale": { "enabled": false } }', top)
  const env = { HOME: top, VANTAGE_HOME: `${top}/vantage`, PATH: process.env.PATH }
  const review = (...words: string[]) =>
    execFileSync(process.execPath, ['out/cli/vantage.mjs', 'review', ...words], { env, encoding: 'utf8' })

  // One session, whose commits alone tell which branch it is on. Its clock runs so that git's seconds can order things.
  let now = Date.now() - 600_000
  const session = claudeSession(top, { cwd: root, clock: () => (now += 5000) }).prompt(
    `Add ${'tax and '.repeat(20)}more`,
  )
  const git = (command: string) =>
    sh(`export GIT_COMMITTER_DATE='${Math.round(now / 1000) + 7} +0000'; { ${command}; } 2>&1`)
  const ship = (branch: string, file: string, isTested: boolean) => {
    session.shell(`git checkout -qb ${branch} main`, git(`git checkout -qb ${branch} main`))
    write(file, 'exports.rate = 2\n')
    session.edit(file)
    if (isTested) session.shell('npm test', '# pass 1\n# fail 0')
    for (const command of ['git add -A && git commit -m Work', 'git push -u origin HEAD'])
      session.shell(command, git(command))
  }
  ship('tax', 'tax.js', true)
  ship('vat', 'vat.js', false)
  ship('notes', 'NOTES.md', false)
  ship('merged-in', 'fee.js', false)
  const merge = 'git merge --no-edit tax && git push'
  session.shell(`${merge} && npm test`, `${git(merge)}\n# pass 1\n# fail 0`).say('Done.')

  const { work } = JSON.parse(review('--json'))
  const on = (name: string) => work.find(({ branch }) => branch === name)
  expect(Object.fromEntries(work.map(({ branch, state }) => [branch, state]))).toEqual({
    tax: 'ready',
    vat: 'needs-round',
    notes: 'ready',
    'merged-in': 'ready',
  })
  expect(on('tax')).toMatchObject({
    repository: 'shop',
    issue: null,
    pullRequest: null,
    sessions: [session.id],
    blockers: [],
    files: [{ path: 'tax.js', added: 1, removed: 0 }],
    overlaps: [{ work: on('merged-in').id, files: ['tax.js'] }],
  })
  const text = review(on('vat').id.slice(0, 6))
  expect(text).toMatch(/Needs a round\n✗ Nothing was run after the last edit[^]*\n\+exports\.rate = 2\n/)
  expect(JSON.parse(review(session.id.slice(0, 8), '--json')).work).toHaveLength(4)
  const run = (...words: string[]) =>
    spawnSync(process.execPath, ['out/cli/vantage.mjs', ...words], { env, encoding: 'utf8' })
  expect(run('audit', on('vat').id).stdout).toContain(session.id)
  expect(run('stop', on('vat').id)).toMatchObject({ status: 2, stderr: expect.stringContaining(session.id) })
  expect(run('merge', session.id).stderr).toContain(`vantage merge ${on('vat').id}`)
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([])
})
