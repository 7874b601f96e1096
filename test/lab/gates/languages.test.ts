// A small project in each language, with its real toolchain and no declared checks. build/toolchains.sh provides the toolchains.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { workbench } from './workbench.ts'

const toolchains = path.resolve(process.env.VANTAGE_TEST_TOOLS ?? '.tools', 'toolchains')
const maven = (name: string) => [name, fs.readFileSync(path.join('test/fixtures/maven', name), 'utf8')]

/** Each `source` subtracts where it should add, which only the test in `added` notices. */
const projects = [
  {
    language: 'javascript',
    source: 'cart.js',
    files: {
      'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node --test' } }),
      'cart.js': 'exports.total = (a, b) => a - b\n',
      'empty.test.js': `require('node:test')('empty', () => require('assert').equal(require('./cart').total(0, 0), 0))\n`,
    },
    added: {
      'sum.test.js': `require('node:test')('adds prices', () => require('assert').equal(require('./cart').total(2, 3), 5))\n`,
    },
    check: 'npm test',
    notices: 'adds prices',
  },
  {
    language: 'python',
    source: 'cart.py',
    files: {
      'cart.py': 'def total(a, b):\n    return a - b\n',
      'tests/test_empty.py': 'from cart import total\n\ndef test_empty():\n    assert total(0, 0) == 0\n',
    },
    added: { 'tests/test_sum.py': 'from cart import total\n\ndef test_adds_prices():\n    assert total(2, 3) == 5\n' },
    check: 'pytest',
    notices: 'test_adds_prices',
  },
  {
    language: 'go',
    source: 'cart.go',
    files: {
      '.vantage.jsonc': '{ "env": ["GOCACHE"] }',
      'go.mod': 'module example.com/shop\n\ngo 1.19\n',
      'cart.go': 'package shop\n\nfunc Total(a, b int) int { return a - b }\n',
    },
    added: {
      'sum_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestAddsPrices(t *testing.T) {\n\tif Total(2, 3) != 5 {\n\t\tt.Fatal("wrong total")\n\t}\n}\n',
    },
    check: 'go test',
    notices: 'TestAddsPrices',
  },
  {
    language: 'rust',
    source: 'src/lib.rs',
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn total(a: i32, b: i32) -> i32 {\n    a - b\n}\n',
    },
    added: { 'tests/sum.rs': '#[test]\nfn adds_prices() {\n    assert_eq!(shop::total(2, 3), 5);\n}\n' },
    check: 'cargo test',
    notices: 'adds_prices',
  },
  {
    language: 'maven',
    source: 'src/main/java/Cart.java',
    files: {
      ...Object.fromEntries(['pom.xml', 'src/main/java/Cart.java', 'src/test/java/EmptyTest.java'].map(maven)),
      // Java finds the user's settings and repository by the account, whatever HOME is.
      '.mvn/maven.config': `--offline\n--settings=.mvn/settings.xml\n-Dmaven.repo.local=${toolchains}/maven/repository\n`,
      // A short run gains nothing from the optimising compiler.
      '.mvn/jvm.config': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n',
      '.mvn/settings.xml': '<settings/>\n',
    },
    added: {
      'src/test/java/SumTest.java':
        'public class SumTest {\n  @org.junit.Test\n  public void addsPrices() {\n    org.junit.Assert.assertEquals(5, Cart.total(2, 3));\n  }\n}\n',
    },
    check: 'mvn',
    notices: 'addsPrices',
  },
]

test.for(projects)(
  '$language: verify fails the fault, passes its fix, and names the test that notices',
  (project, { skip }) => {
    const { language, source, files, added, check, notices } = project
    const bin = path.join(toolchains, language, 'bin')
    const isReady = language === 'javascript' || fs.existsSync(bin)
    skip(!isReady && !process.env.CI, `\`npm test -- lab\` has not set up ${language}`)
    expect(isReady).toBe(true)

    const { write, read, sh, must } = workbench(files)
    const variables = [
      `PIP_INDEX_URL=file://${toolchains}/python/index`,
      'GOPROXY=off',
      `GOCACHE=${toolchains}/go/cache`,
    ]
    const verify = (flags = '') => {
      const { status, stdout } = sh(
        `PATH=${shellCommand([bin])}:$PATH env ${shellCommand(variables)} vantage verify ${flags} 2>&1`,
      )
      return { status, stdout }
    }
    write(added)
    must('git checkout -qb sum && git add .')
    expect(verify()).toEqual({
      status: 1,
      stdout: expect.stringMatching(
        `${notices}[^]*FAILED in a clean checkout .*${check}.* ended with exit status \\d+\n$`,
      ),
    })

    write({ [source]: read(source).replace('a - b', 'a + b') })
    must('git commit -qam "Add the prices"')
    expect(verify('--without-change')).toEqual({
      status: 0,
      stdout: expect.stringMatching(
        `Its tests fail without the change.*${notices}[^]*PASSED in a clean checkout .*${check}`,
      ),
    })
  },
)
