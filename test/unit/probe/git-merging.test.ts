// The probe's conflicts, against those of a real `git merge`.
import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { gitShop } from '../../support/git-shop.ts'
import { runs } from '../../support/property.ts'

const names = ['a', 'b', 'lib/c', 'lib/d', 'doc/e']
const start = (name: string) =>
  Array.from({ length: 14 }, (_, index) => (index % 4 === 3 ? '}' : `${name} line ${index}`))
const file = fc.constantFrom(...names)
const newName = fc.constantFrom('new', 'new/f', 'lib/g', 'doc/h')
const step = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.record({
      edit: fc.constantFrom('a', 'lib/c'),
      at: fc.nat(14),
      remove: fc.nat(2),
      add: fc.array(fc.constantFrom('x', 'y', '}'), { maxLength: 2 }),
    }),
  },
  fc.record({ delete: file }),
  fc.record({ move: file, to: newName }),
  fc.record({ create: newName, text: fc.constantFrom('one', 'two') }),
  fc.record({ binary: fc.constantFrom('\0one', '\0two') }),
)
const side = fc.array(step, { minLength: 1, maxLength: 4 })

function treeAfter(steps) {
  const tree = new Map(names.map((name) => [name, start(name)]))
  const free = (name: string) =>
    ![...tree.keys()].some((each) => each.split('/')[0] === 'new' && name.startsWith('new'))
  for (const each of steps) {
    if (each.edit) tree.get(each.edit)?.splice(each.at, each.remove, ...each.add)
    if (each.create && free(each.create)) tree.set(each.create, [each.text])
    if (each.binary) tree.set('b', [each.binary])
    if (each.move && tree.has(each.move) && free(each.to)) tree.set(each.to, tree.get(each.move)!)
    tree.delete(each.delete ?? each.move)
  }
  return tree
}

test('a conflict is found exactly where git merge finds one', { timeout: 600_000 }, async () => {
  const { sh, write, facts, root } = gitShop()
  function commit(checkout: string, steps) {
    sh(`git checkout -qf ${checkout}; git clean -qfd`)
    for (const name of fs.readdirSync(root)) if (name !== '.git') fs.rmSync(`${root}/${name}`, { recursive: true })
    for (const [name, lines] of treeAfter(steps)) write(name, `${lines.join('\n')}\n`)
    sh('git add -A; git commit -q --allow-empty -m "$(git branch --show-current)"')
  }
  sh('git remote remove origin')
  commit('-B fork', [])
  await fc.assert(
    fc.asyncProperty(side, side, async (ours, theirs) => {
      commit('-B work fork', ours)
      commit('-B main fork', theirs)
      const { conflicts } = await facts('work', { folders: [root] })
      const said = sh('git merge --no-edit work || git reset -q --hard')
      expect({ said, conflict: conflicts.length > 0 }).toEqual({ said, conflict: said.includes('CONFLICT') })
    }),
    runs(40),
  )
})

test('the built-in union and binary merges are honoured', { timeout: 60_000 }, async () => {
  const { sh, branch, facts } = gitShop()
  sh(`printf 'cart merge=union\\nmail -merge\\n' >.gitattributes; git add -A; git commit -qm Set; git push -q`)
  branch('work', 'echo ours >>cart; echo ours >>mail; git commit -qam Ours')
  sh('echo theirs >>cart; seq 99 130 >mail; git commit -qam Theirs; git push -q')
  expect((await facts('work')).conflicts).toEqual(['mail'])
})
