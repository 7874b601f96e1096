// Where Verify now looks for a claim's work, on real git. Each step of a story is ten seconds after the last.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { Claimed } from '../../../electron/gate/remote-call.ts'
import { planClaimed } from '../../../electron/gate/verify/claimed.ts'
import { quickShop, workbench } from './workbench.ts'

function story(files: Record<string, string> = quickShop) {
  const bench = workbench(files)
  const root = fs.realpathSync(bench.root)
  let now = Date.now()
  const claimed: Claimed = {
    cwd: root,
    claimAt: null,
    earlierClaimAt: null,
    startedAt: (now += 10_000),
    branch: null,
    edits: [],
    commitsAt: [],
    otherFolders: [],
    doneWhen: [],
  }
  const stamp = (file: string) => fs.utimesSync(file, now / 1000, now / 1000)
  const sh = (script: string) => {
    const date = `'${Math.floor((now += 10_000) / 1000)} +0000'`
    return bench.must(`export GIT_AUTHOR_DATE=${date} GIT_COMMITTER_DATE=${date}; ${script}`).trim()
  }
  const plan = () => planClaimed(claimed, { HOME: bench.home, PATH: process.env.PATH })
  return {
    sh,
    plan,
    claimed,
    root,
    stamp: (name: string) => stamp(path.resolve(root, name)),
    tree: async () => (await plan()).tree,
    edit: (name: string) => {
      const file = path.resolve(root, name)
      bench.write({ [file]: `// ${(now += 10_000)}\n` })
      stamp(file)
      claimed.edits = [{ file, at: now }, ...claimed.edits.filter((edit) => edit.file !== file)]
    },
    /** As the agent. Returns the tree. */
    commit: (folder = '.') => {
      const tree = sh(`cd ${folder} && git add -A && git commit -qm Work && git rev-parse HEAD^{tree}`)
      claimed.commitsAt.unshift(now)
      return tree
    },
    claim: () => void (claimed.claimAt = now += 10_000),
  }
}

const rival = 'git worktree add -q ../rival -b rival && cd ../rival && echo // > cart.js && git commit -qam Rival'

test.each(['../fix', '.claude/worktrees/fix'])(
  'work in the worktree %s is found, also once that is gone',
  async (at) => {
    const { sh, edit, commit, claim, plan, tree, root } = story()
    sh(`git worktree add -q ${at} -b fix`)
    edit(`${at}/cart.js`)
    expect((await plan()).root).toBe(path.resolve(root, at))
    const work = commit(at)
    sh(rival)
    claim()
    sh(`git worktree remove ${at}`)
    expect(await plan()).toMatchObject({ tree: work, changed: [], notes: [expect.stringMatching(/is gone.*on fix/)] })
    sh(
      'git merge -q --squash fix && echo // > more.js && git add more.js && git commit -qm Squash && git branch -qD fix',
    )
    expect(await tree()).toBe(work)
  },
)

test('a session whose own folder is gone is found by its branch, in the repository beside it', async () => {
  const { sh, edit, claim, tree, claimed, root } = story()
  sh('git worktree add -q ../fix -b fix')
  Object.assign(claimed, { cwd: path.resolve(root, '../fix'), branch: 'fix' })
  edit('../fix/cart.js')
  claim()
  sh(`${rival} && git worktree remove .`)
  const work = sh('cd ../fix && git commit -qam Work && git rev-parse HEAD^{tree} && rm -rf ../fix')
  expect(await tree()).toBe(work)
})

test.each([
  ['never committed', false],
  ['edited again after its commit', true],
])('work that went with its worktree, %s, is not taken for another agent’s', async (_, committed) => {
  const { sh, edit, commit, claim, plan } = story()
  sh('git worktree add -q ../fix -b fix')
  edit('../fix/cart.js')
  if (committed) commit('../fix')
  edit('../fix/cart.js')
  sh(rival)
  claim()
  sh('git worktree remove --force ../fix')
  await expect(plan()).rejects.toThrow(/can’t be found.*verdict stays.*cart\.js/)
})

test.each([
  ['another branch', 'git checkout -q main && echo // > cart.js && git commit -qam Other'],
  ['a revert', 'git revert --no-edit HEAD'],
  ['a reset', 'git reset -q --hard main'],
  ['later edits', 'echo // >> test.js && touch -t 209901010000 test.js'],
])('committed work is checked as it was claimed, after %s', async (_, move) => {
  const { sh, edit, commit, claim, tree } = story()
  sh('git checkout -qb fix')
  edit('cart.js')
  commit()
  const work = sh('echo // > more.js && git add . && git commit -q --amend -m Work && git rev-parse HEAD^{tree}')
  claim()
  sh(move)
  expect(await tree()).toBe(work)
})

test('stashed work is found, and discarded work is not', async () => {
  const { sh, edit, claim, plan, tree, stamp } = story()
  edit('cart.js')
  claim()
  const work = await tree()
  sh('git stash -q')
  stamp('cart.js')
  expect(await tree()).toBe(work)
  sh('git stash drop -q')
  await expect(plan()).rejects.toThrow(/cart\.js is neither in .* nor in a commit or a stash/)
})

test('every package that the work changed is checked, and no other', async () => {
  const names = ['api', 'cli', 'db', 'web']
  const packages = names.flatMap((name) => Object.entries(quickShop).map(([file, text]) => [`${name}/${file}`, text]))
  const { sh, edit, commit, claim, plan } = story(Object.fromEntries(packages))
  edit('api/cart.js')
  commit()
  sh('echo // > db/generated.js')
  commit()
  edit('web/cart.js')
  claim()
  expect((await plan()).steps.map(({ folder }) => folder).sort()).toEqual(['api', 'db', 'web'])
})

test('scratch files and a folder that was deleted do not hide the work', async () => {
  const { sh, edit, claim, plan, root } = story()
  edit('cart.js')
  for (const name of ['trial/one.js', '../notes/two.js', '../three.js']) edit(name)
  sh('rm -r trial ../notes')
  claim()
  expect(await plan()).toMatchObject({ root, notes: [], untracked: [] })
})
