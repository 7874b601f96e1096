import fs from 'node:fs'
import { expect, test } from 'vitest'
import { failedTests } from '../../../electron/gate/verify/without/failed-tests.ts'

const read = (runner: string) => failedTests(fs.readFileSync(`test/fixtures/runners/${runner}.txt`, 'utf8'))

// The runners' own output, less their own stack frames. For JavaScript and Python, other tests in it fail to import.
test.each([
  ['node-spec', ['adds text']],
  ['node-tap', ['adds text']],
  ['jest', ['cart › adds text']],
  ['vitest', ['test/a.test.js > cart > adds text']],
  ['mocha', ['cart adds text']],
  ['bun', ['cart > adds text']],
  ['pytest', ['test_a.py::T::test_text']],
  ['unittest', ['test_text (test_a.T.test_text)']],
  ['go', ['TestT', 'TestT/a_b']],
  ['cargo', ['text']],
  ['maven', ['text(CartTest)']],
])('only the tests that ran and failed are named: %s', (runner, names) => expect(read(runner).names).toEqual(names))

test('a file that can’t be loaded names no test', () =>
  expect(read('mocha-import')).toEqual({ names: [], unbuilt: expect.stringContaining('Cannot find module') }))

test('names what pytest could not import, and not the folder of the copy', () => {
  const printed = [
    "ImportError while importing test module '/tmp/copy/tests/test_cart.py'.",
    "E   ImportError: cannot import name 'total' from 'cart' (/tmp/copy/cart.py)",
    '!!!!! Interrupted: 1 error during collection !!!!!',
  ].join('\n')
  expect(failedTests(printed)).toEqual({ names: [], unbuilt: "ImportError: cannot import name 'total' from 'cart'" })
})
