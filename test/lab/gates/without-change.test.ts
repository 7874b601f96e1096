import { expect, test } from 'vitest'
import { contentsOf, quickShop, shop, workbench } from './workbench.ts'

const fixed = { 'cart.js': 'exports.total = (a, b) => Number(a) + Number(b)\n' }
const noticing = { 'test.js': `require('assert').strictEqual(require('./cart').total('2', '3'), 5)\n` }
const project = (settings: object) => ({ '.vantage.jsonc': JSON.stringify({ checks: 'node test.js', ...settings }) })

function finding(bench: ReturnType<typeof workbench>) {
  const [found, verdict] = bench.must('vantage verify --without-change').trimEnd().split('\n').slice(-2)
  expect(verdict).toMatch(/^PASSED/)
  return found
}

test('a failure without the change is set up once, earns a receipt and leaves the repository alone', () => {
  const bench = workbench({ ...shop, ...project({ setup: 'echo set up' }), 'old.js': '' })
  const test = `const { existsSync } = require('fs')
    console.log('has', ['old.js', 'new/file.js', 'made'].filter(existsSync).join())
    require('fs').writeFileSync('made', '')\n${noticing['test.js']}`
  bench.write({ ...fixed, 'test.js': test, 'new/file.js': '' })
  bench.must('git rm -q old.js && git add .')
  const before = contentsOf(bench.root)
  const printed = bench.must('vantage verify --without-change')
  expect(printed.match(/^(set up|has .*)$/gm)).toEqual([
    'set up',
    'has new/file.js',
    'has old.js',
    'has old.js',
    'has new/file.js',
  ])
  expect(printed).toContain('Its tests fail without the change: node test.js.')
  expect(contentsOf(bench.root)).toEqual(before)
  bench.must('vantage gate commit')
})

test('the base follows the work', () => {
  const bench = workbench()
  bench.must('git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main')
  const start = bench.must('git rev-parse --short=10 HEAD').trim()
  bench.write(fixed)
  expect(finding(bench)).toMatch(new RegExp(`^Its tests pass without the change too.*${start}, the last commit, as`))
  bench.write({ 'new.test.js': '' })
  expect(finding(bench)).toContain('git does not track new.test.js')
  bench.must('rm new.test.js && git commit -qam Fix && git commit -q --allow-empty -m More')
  expect(finding(bench)).toContain(`${start}, the last commit that was pushed`)
  bench.must('git checkout -qb fix && git branch -qf main origin/main')
  expect(finding(bench)).toContain(`${start}, where the branch left main`)
})

const counting = `const fs = require('fs'), file = process.env.HOME + '/runs'; fs.appendFileSync(file, 'x'); const run = fs.statSync(file).size\n`

test.each([
  ['nothing but tests changed', { 'test.js': '' }],
  ['merely fail to build or import', { 'tax.js': '', 'test.js': `require('./tax')` }],
  ['failed only once', { ...fixed, 'test.js': `${counting}process.exit(run % 2 ? 0 : 1)` }],
  ['so did a second run with the change', { ...fixed, 'test.js': `${counting}process.exit(run > 1 ? 1 : 0)` }],
  ['live in the changed source files', { 'lib.rs': '#[test]\nfn adds() {}\n' }],
])('it concludes nothing: %s', (why, files) => {
  const bench = workbench(quickShop)
  bench.write(files)
  bench.must('git add .')
  expect(finding(bench)).toMatch(new RegExp(`shows nothing: .*${why}`))
})

test('what the set-up built from the change is built again', () => {
  const bench = workbench({ ...shop, ...project({ setup: 'mkdir -p dist && cp cart.js dist' }) })
  bench.write({ ...fixed, 'test.js': noticing['test.js'].replace('./cart', './dist/cart') })
  expect(finding(bench)).toContain('Its tests fail without the change')
})
