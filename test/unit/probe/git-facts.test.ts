// What the probe says of real repositories.
import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { gitShop } from '../../support/git-shop.ts'

vi.setConfig({ testTimeout: 60_000 })

const commit = 'git add -A; git commit -qm Work'
const line = (number: number, text: string, file = 'cart') =>
  `awk 'NR == ${number} { $0 = "${text}" } 1' ${file} >new; mv new ${file}`

test('commits, files, and what is not committed or pushed', async () => {
  const { branch, facts, top, sh, probe } = gitShop()
  const head = branch(
    'tax',
    `git mv mail post; printf 'a\\0b' >logo; ${commit}; git push -q origin HEAD; git rm -q .gitignore; echo '*.log' >>../shop/.git/info/exclude
    git commit -qm 'Use token=ghp_${'a1B2'.repeat(9)}'; ${line(2, 'two')}; seq 3 >notes; echo x >out.log; touch -t 202001010000 post`,
  )
  const found = await facts('tax')
  expect(found).toMatchObject({
    head,
    branch: 'tax',
    worktree: `${top}/tax`,
    gitFolder: `${top}/shop/.git`,
    base: { name: 'main', commit: sh('git rev-parse main'), forkPoint: sh('git rev-parse main') },
    commits: [{ sha: head, subject: 'Use token=[masked]' }, { subject: 'Work' }],
    uncommitted: ['cart'],
    untracked: ['notes'],
    unpushed: 1,
    conflicts: [],
    merged: false,
  })
  expect(found.files).toEqual([
    { path: '.gitignore', added: 0, removed: 1, change: 'deleted' },
    { path: 'cart', added: 1, removed: 1, change: 'edited' },
    { path: 'logo', added: 0, removed: 0, change: 'added', binary: true },
    { path: 'notes', added: 3, removed: 0, change: 'untracked' },
    { path: 'post', added: 0, removed: 0, change: 'renamed', from: 'mail' },
  ])
  expect(Date.now() - found.base.fetchedAt!).toBeLessThan(60_000)
  expect(await probe.git.diff(found, 'post')).toMatchObject({ patch: expect.stringContaining('rename from mail') })
  expect(await probe.git.diff(found, 'cart')).toMatchObject({ patch: expect.stringContaining('\n-2\n+two\n') })
})

test.each([
  ['a merge', 'git merge -q --no-edit work'],
  ['a squash', 'git merge -q --squash work; git commit -qm Squashed'],
  ['a rebase', 'git cherry-pick main..work'],
])('merged by %s, also once the base has changed the same lines again', async (_, merge) => {
  const { branch, facts, sh } = gitShop()
  const head = branch('work', `${line(5, 'five')}; echo new >tax; ${commit}; ${line(6, 'six')}; ${commit}`)
  sh(`${line(20, 'twenty')}; git commit -qam Other; git push -q`)
  expect(await facts('work')).toMatchObject({ merged: false, conflicts: [] })
  sh(`${merge}; git push -q`)
  expect(await facts('work')).toMatchObject({ merged: true })
  sh(`${line(5, 'again')}; rm tax; ${commit}; git push -q`)
  expect(await facts('work')).toMatchObject({ merged: true, conflicts: [] })
  sh('git worktree remove ../work; git branch -qD work; git branch later')
  expect(await facts('work', { commits: [head.slice(0, 7)] })).toMatchObject({ merged: true, branch: null })
})

test('a branch with no commit is not merged, nor one with a commit since its squash', async () => {
  const { branch, facts, sh } = gitShop()
  branch('idle', 'true')
  branch('more', `${line(5, 'five')}; ${commit}`)
  sh(`git merge -q --squash more; git commit -qm Squashed; git push -q; cd ../more; ${line(15, 'x')}; ${commit}`)
  expect(await facts('idle')).toMatchObject({ merged: false, commits: [], files: [], unpushed: 0 })
  expect(await facts('more')).toMatchObject({ merged: false, conflicts: [] })
})

test('work is found after its worktree, its name and its branch are gone', async () => {
  const { branch, facts, sh, top, root } = gitShop()
  const head = branch('old', `echo a >tax; ${commit}`)
  const commits = ['--all', 'fffffff', head.slice(0, 8)]
  sh('git branch -m old new')
  expect(await facts('old')).toMatchObject({ head, branch: 'new', worktree: `${top}/old` })
  sh('rm -r ../old')
  expect(await facts('old', { commits })).toMatchObject({ head, branch: 'new', worktree: null })
  sh('git worktree prune; git push -q origin new; git branch -qD new')
  expect(await facts('new', { folders: [`${root}/.git`] })).toMatchObject({
    head,
    unpushed: 0,
    files: [{ path: 'tax' }],
  })
  sh('git push -q origin :new')
  expect(await facts('new', { commits })).toMatchObject({ head, branch: null, unpushed: 1 })
  expect(await facts('new')).toBeNull()
  expect(await facts('new', { folders: [`${top}/gone`, top] })).toBeNull()
})

test('a detached HEAD, and a rebase that stopped', async () => {
  const { branch, facts, sh, top } = gitShop()
  const head = branch('loose', `git checkout -q --detach; echo a >tax; ${commit}; echo b >tax`)
  expect(await facts(null, { folders: [`${top}/loose`] })).toMatchObject({ head, branch: null, uncommitted: ['tax'] })
  branch('stuck', `${line(1, 'mine')}; ${commit}`)
  sh(`${line(1, 'theirs')}; ${commit}; git push -q; cd ../stuck; ! git rebase main`)
  expect(await facts('stuck')).toMatchObject({ uncommitted: ['cart'], conflicts: ['cart'], files: [{ path: 'cart' }] })
})

test('on the default branch, only a session’s own commits and files count', async () => {
  const { facts, sh, root, top } = gitShop()
  const own = sh(`echo a >tax; ${commit}; git rev-parse HEAD`)
  sh(`echo b >other; git add -A; git commit -qm Other; echo c >stray; echo d >draft; ln -s shop ../link`)
  const query = { folders: [`${top}/link`], commits: [own], edited: [`${top}/link/draft`] }
  const wanted = { branch: 'main', unpushed: 1, merged: false, files: [{ path: 'draft' }, { path: 'tax' }] }
  expect(await facts('main', query)).toMatchObject({ ...wanted, head: own, untracked: ['draft'] })
  expect(await facts('main', { edited: [`${root}/tax`] })).toMatchObject({ head: own, unpushed: 1 })
  sh('git clone -q ../origin.git ../far; cd ../far; echo e >far; git add -A; git commit -qm Far; git push -q')
  sh('git pull -q --rebase')
  expect(await facts('main', query)).toMatchObject({ ...wanted, head: sh('git rev-parse HEAD~') })
  sh('rm draft; git push -q')
  expect(await facts('main', query)).toMatchObject({ unpushed: 0, merged: true, files: [{ path: 'tax' }] })
  const first = await facts('main', { commits: [sh('git rev-list --max-parents=0 HEAD')] })
  expect(first.files.map(({ path }) => path)).toEqual(['.gitignore', 'cart', 'mail'])
})

test('a quiet commit on the default branch is known by its time, also once it is pushed', async () => {
  const { facts, sh } = gitShop()
  const at = (seconds: number) => `export GIT_AUTHOR_DATE='@${seconds} +0000' GIT_COMMITTER_DATE='@${seconds} +0000'`
  sh(`${at(1e9)}; echo a >tax; ${commit}; ${at(1e9 + 60)}; echo b >fee; ${commit}; git push -q`)
  const quietCommits = [{ from: 1e12 + 300, until: 1e12 + 900 }]
  expect(await facts('main', { quietCommits })).toMatchObject({ merged: true, files: [{ path: 'tax' }] })
})

test('the base is the one asked for, else the remote’s default, else the local one', async () => {
  const { branch, facts, sh } = gitShop()
  branch('work', `echo a >tax; ${commit}; git push -q origin HEAD:release HEAD:next; echo b >fee; ${commit}`)
  expect(await facts('work', { base: 'release' })).toMatchObject({
    base: { name: 'release' },
    files: [{ path: 'fee' }],
  })
  sh('git remote set-head origin next')
  expect((await facts('work')).base.name).toBe('next')
  sh('git remote remove origin')
  expect(await facts('work')).toMatchObject({ base: { name: 'main', fetchedAt: null }, unpushed: null })
})

test('a shallow clone', async () => {
  const { facts, sh, top } = gitShop()
  const folders = [`${top}/thin`]
  sh(
    `git clone -q --depth 1 file://${top}/origin.git ../thin; cd ../thin; git checkout -qb work; echo a >tax; ${commit}`,
  )
  expect(await facts('work', { folders })).toMatchObject({ files: [{ path: 'tax' }], unpushed: 1 })
  sh('git push -qu origin work', folders[0])
  expect((await facts('work', { folders })).unpushed).toBeNull()
  sh(`echo b >fee; ${commit}; git push -q; cd ../thin; git fetch -q --depth 1`)
  await expect(facts('work', { folders })).rejects.toThrow('shares no commit with main in this shallow clone')
})

test('a diff is masked, follows no link, and withholds secrets and what is too large', async () => {
  const { branch, facts, write, top, probe, losses } = gitShop()
  const key = [
    '-----BEGIN RSA PRIVATE KEY-----',
    'MIIEow'.repeat(10),
    'Qk9x'.repeat(16),
    '-----END RSA PRIVATE KEY-----',
  ]
  write('outside', 'private words\n', top)
  branch(
    'work',
    `rm mail; mkdir mail; echo hidden >mail/.env; seq 400000 >big; ${commit}
    ln -s ../outside link; echo hidden >.env.local; echo A=1 >.env.example; seq 400000 >huge; printf '\\0' >zero`,
  )
  write('setup', ['first', ...key, 'password = "hunter2hunter2"', 'last'].join('\n'), `${top}/work`)
  const found = await facts('work')
  const diffs = await Promise.all(found.files.map(({ path }) => probe.git.diff(found, path)))
  expect(Object.fromEntries(diffs.flatMap((diff) => ('withheld' in diff ? [[diff.path, diff.withheld]] : [])))).toEqual(
    {
      '.env.local': 'It is a file of secrets.',
      'mail/.env': 'It is a file of secrets.',
      big: 'Its changes are over 1 MiB.',
      huge: 'Its changes are over 1 MiB.',
      zero: 'It is a binary file.',
    },
  )
  expect(JSON.stringify(diffs)).not.toMatch(/hidden|private words|MIIEow|Qk9x|hunter2/)
  expect(diffs.find(({ path }) => path === 'link')).toMatchObject({ patch: expect.stringContaining('+../outside\n') })
  expect(diffs.find(({ path }) => path === 'setup')).toMatchObject({
    patch: expect.stringMatching(/@@ -0,0 \+1,7 @@\n\+first\n(\+.*\n){5}\+last\n\\ No newline/),
  })
  expect(await probe.git.diff(found, '../outside')).toHaveProperty('withheld')
  expect(losses).toEqual([])
})

test('a folder of very many untracked files is listed as one', async () => {
  const { branch, facts, top } = gitShop()
  branch('work', 'mkdir packages')
  for (let index = 0; index <= 1000; index++) fs.writeFileSync(`${top}/work/packages/${index}`, '')
  expect((await facts('work')).untracked).toEqual(['packages/'])
})
