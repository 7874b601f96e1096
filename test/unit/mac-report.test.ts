import { expect, test } from 'vitest'
import { outlineOf } from '../../build/mac-report/processes.ts'
import { runStep } from '../../build/mac-report/step.ts'
import { reportText } from '../../build/mac-report/text.ts'

test('a step that fails, hangs or cannot start says so', async () => {
  expect(await runStep(['sh', '-c', 'echo out; echo err >&2; sleep 600 & exit 4'], 60)).toEqual({
    result: 'FAILED',
    note: 'it ended with status 4',
    output: 'out\nerr\n',
  })
  expect(await runStep(['sleep', '600'], 0.1)).toMatchObject({ result: 'FAILED', note: 'it did not end within 0.1 s' })
  expect(await runStep(['no-such-program'], 60)).toMatchObject({ note: expect.stringContaining('ENOENT') })
})

test('the name of the home folder is masked wherever it stands', () => {
  const output = '/Users/j.doe/shop -Users-j.doe-shop j.doe@J.Does-MacBook jxdoe'
  expect(reportText([{ name: 'Step', result: 'passed', note: '1 s', output }], '/Users/j.doe')).toContain(
    '    ~/shop -Users-[user]-shop [user]@[user]s-MacBook jxdoe\n',
  )
})

test.each([
  ['/Users/dev/.local/bin/claude -p fix the --secret-plan', 'claude -p …'],
  ['node /opt/lib/codex.js exec --prompt=hello /work/claude-merger.md', 'node codex.js exec --prompt …'],
])('of %s only the words that tell a role are shown', (args, outline) => {
  expect(outlineOf(args)).toBe(outline)
})
