import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { Checkouts } from '../../../electron/fleet/checkouts.ts'
import { homeOf } from '../../../electron/gitea/remotes.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { Probe } from '../../../electron/probe/probe.ts'
import { repositoryAt } from '../../../electron/sessions/repository-name.ts'
import { scratchFolder } from '../../support/scratch.ts'

/** `code/shop` and `code/blog`, after `then` has run in the shop, whose worktree at `place` is gone. */
function machine(place: string, then = ':') {
  const home = scratchFolder()
  const script = `git config --global user.name Dev; git config --global user.email dev@example.com; mkdir code
    for name in blog shop; do git init -qb main ~/code/$name; cd ~/code/$name; git commit -qm Start --allow-empty; done
    git remote add origin https://git.example/dev/till.git
    git worktree add -qb fix/c++ ~/${place}; git -C ~/${place} commit -qm Fix --allow-empty; git worktree remove ~/${place}; ${then}`
  execFileSync('sh', ['-ec', script], { cwd: home, env: { HOME: home, PATH: process.env.PATH }, stdio: 'pipe' })
  return { home, files: localFiles(home), cwd: `${home}/${place}` }
}
const dropped = 'git branch -D fix/c++'

test.each([
  ['code/shop.worktrees/fix/a', dropped, 'till'],
  ['code/shop-wt-7', dropped, 'till'],
  ['code/shop.fix-c++', dropped, 'till'],
  ['code/shop-7', ':', 'till'],
  ['code/seven', 'git pack-refs --all', 'till'],
  ['code/worktrees/seven', `git merge fix/c++; ${dropped}`, 'till'],
  ['code/shop-admin', dropped, null],
  ['code/shop-admin/.worktrees/a', dropped, null],
  ['code/seven', 'git -C ../blog branch fix/c++', null],
])('the repository of the removed %s, after `%s`, is %s', async (place, then, name) => {
  const { home, files, cwd } = machine(place, then)
  expect(await repositoryAt(files, cwd, home, 'fix/c++')).toBe(name)
})

test('a branch that every repository has tells nothing', async () => {
  const { home, files, cwd } = machine('code/shop-admin')
  expect(await repositoryAt(files, cwd, home, 'main')).toBeNull()
})

test('a worktree far from its repository keeps the remotes, and takes neither its branch nor its commits', async () => {
  const { home, files, cwd } = machine('elsewhere/seven')
  const root = `${home}/code/shop`
  const remotes = [{ name: 'origin', url: 'https://git.example/dev/till.git' }]
  const main = { root, branch: 'main', head: 'a', remotes, commits: [{ sha: 'a', at: 0, message: 'Fixes #3' }] }
  const probe = { files, repository: (folder: string) => Promise.resolve(folder === root ? main : null) } as Probe
  const checkouts = new Checkouts()
  await checkouts.refresh(probe, new Map([cwd, root].map((each) => [each, { activityAt: 1, branch: 'fix/c++' }])), home)
  expect(checkouts.get(cwd)).toEqual({ root: cwd, mainRoot: root, branch: null, head: null, remotes, commits: [] })
})

test.each([
  ['https://git.example/dev/till.git', 'https://mirror.example/till.git'],
  ['https://git.example/dev/till.git', 'https://git.example/mirrors/till.git'],
  ['forge:dev/till.git', 'https://git.example/dev/till.git'],
])('the remote %s, which git rewrites to %s, is on its server', (written, url) => {
  const servers = [{ url: 'https://git.example', sshHosts: [] }]
  expect(homeOf([{ name: 'origin', url, written }], servers)?.name).toBe('dev/till')
})
