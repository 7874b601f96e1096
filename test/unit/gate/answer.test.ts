import { expect, test } from 'vitest'
import { noAnswer, provenBy } from '../../../electron/gate/verify/answer.ts'

test.each([
  [137, '', /was killed/],
  [143, '', /was killed/],
  [124, '', /ran out of time/],
  [2, 'make: *** [Makefile:2: test] Killed\n', /was killed/],
  [1, 'signal: killed\nFAIL\tshop\t0.004s\n', /was killed/],
  [101, "process didn't exit successfully: `target/debug/deps/shop` (signal: 9, SIGKILL: kill)", /was killed/],
  [1, 'Error: ENOSPC: no space left on device, write', /ran out of disk/],
  [1, '[ERROR] Failed to read artifact descriptor: Could not transfer artifact a:b:pom:1 from/to central', /download/],
  [101, 'Caused by:\n  failed to download from `https://crates.example/config.json`\n', /download/],
])('status %i with %j is no answer', (status, output, why) => {
  expect(noAnswer({ status, output })).toMatch(why)
})

test.each([1, 2, 134, 139])('status %i is the work’s own', (status) => {
  expect(noAnswer({ status, output: '1 failed' })).toBeNull()
})

test.each([
  ['npm run build', '', ['build']],
  ['npm run build && npm test', '', ['tests', 'build']],
  ['npm run build', 'Tests  8 passed (8)', ['tests', 'build']],
  ['npm test || true', 'Tests  1 failed (1)', []],
  ['npm test', '# tests 0\n# pass 0', []],
  ['go test ./...', '?   \tshop\t[no test files]', []],
  ['./ci.sh', '', ['tests']],
  ['npm run check', '\n> shop@1.0.0 check\n> tsc --noEmit\n', ['build']],
])('%s that prints %j proves %j', (command, output, kinds) => {
  expect(provenBy(command, { status: 0, output })).toEqual(kinds)
})
