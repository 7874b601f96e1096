import { expect, test } from 'vitest'
import { gitShop } from '../../support/git-shop.ts'

test('refreshed facts are those of a whole reading, and only work that has moved needs one', async () => {
  const shop = gitShop()
  const branches = ['cart', 'mail', 'main']
  shop.branch('cart', 'echo a >>cart; git commit -qam Cart')
  shop.branch('mail', 'echo a >>mail; git commit -qam Mail')
  const read = (branch: string) => shop.facts(branch, { edited: [`${shop.root}/notes`] })
  let known = await Promise.all(branches.map(read))
  const steps: [script: string, worktrees: 'all' | 'unsaved', readAnew: string[]][] = [
    ['true', 'all', []],
    ['git branch other; git tag v1; git fetch -q', 'unsaved', []],
    ['echo b >>../cart/cart; echo c >../mail/new; echo d >notes', 'all', []],
    ['git -C ../cart reset -q --hard', 'unsaved', []],
    ['git push -q origin cart', 'unsaved', ['cart']],
    ['git push -q origin mail:elsewhere', 'unsaved', ['mail']],
    ['git push -q origin :elsewhere', 'unsaved', ['mail']],
    ['cd ../mail; git add new; git commit -qm New', 'unsaved', ['mail']],
    ['git stash -qu', 'unsaved', branches],
    ['git push -q origin cart:main', 'unsaved', branches],
    ['rm -r ../cart; git init -q ../cart', 'all', ['cart']],
    ['git branch -m mail post', 'unsaved', ['cart', 'mail']],
  ]
  const anyTime = { lookedAt: expect.any(Number) }
  for (const [script, worktrees, readAnew] of steps) {
    shop.sh(script)
    const refreshed = await shop.probe.git.refresh(known, worktrees)
    const whole = await Promise.all(branches.map(read))
    const wanted = whole.map((facts, index) => (readAnew.includes(branches[index]) ? null : { ...facts, ...anyTime }))
    expect({ script, refreshed }).toEqual({ script, refreshed: wanted })
    known = whole.map((facts, index) => refreshed[index] ?? facts)
  }
})
