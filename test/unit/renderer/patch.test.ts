import { expect, test } from 'vitest'
import { hunksOf } from '../../../renderer/work/patch.ts'

const linesOf = (patch: string) =>
  hunksOf(patch).flatMap(({ changes }) => changes.map(({ type, content }) => `${type} ${content}`))

test.each([
  ['a quoted name', 'diff --git "a/\\303 b" "b/\\303 b"\n--- "a/\\303 b"\n+++ "b/\\303 b"\n'],
  ['a name like a hunk', 'diff --git a/@@ -1 b/@@ -1\n--- a/@@ -1\t\n+++ b/@@ -1\t\n'],
  ['no header', ''],
])('a patch is read with %s', (_, header) => {
  const hunk = '@@ -1,2 +1,2 @@\n keep\r\n--- old\n\\ No newline at end of file\n+diff --git new\n'
  expect(linesOf(header + hunk)).toEqual(['normal keep', 'delete -- old', 'insert diff --git new'])
})

test('a file that became a link has both parts, and no header among its lines', () => {
  const part = (hunk: string) => `diff --git a/x b/x\n--- a/x\n+++ b/x\n${hunk}\n`
  expect(linesOf(part('@@ -1 +0,0 @@\n-text') + part('@@ -0,0 +1 @@\n+target'))).toEqual([
    'delete text',
    'insert target',
  ])
})

test('a change of mode has no lines', () => {
  expect(linesOf('diff --git a/x b/x\nold mode 100644\nnew mode 100755\n')).toEqual([])
})

test('characters that would hide or reorder code are spelled out', () => {
  expect(linesOf('@@ -0,0 +1 @@\n+\ta\u202Eb\u001B[2Kc\rd\n')).toEqual(['insert \ta‹U+202E›b‹U+001B›[2Kc‹U+000D›d'])
})
