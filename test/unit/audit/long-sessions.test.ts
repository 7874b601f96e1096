import { expect, test } from 'vitest'
import { ask, call, edit, say, sessionOf, shell, auditSession } from './story.ts'

const [launch] = call(shell('npm test'), {}, 'late')
const [, stillRunning] = call(shell(''), { outcome: 'background' }, 'late')
const [, lateFailure] = call(shell(''), { outcome: 'error', exitCode: 1, output: '1 failed, 2 passed' }, 'late')

test('a result that comes thousands of turns late still reaches its turn', () => {
  const first = [ask('Test it.'), edit(), launch!, stillRunning!, say('Done.')]
  const session = sessionOf(first, Array(2100).fill([ask('And?'), say('Nothing yet.')]), lateFailure!)
  expect(auditSession(session)).toMatchObject({
    figures: { turns: 2101 },
    claims: [{ turn: 1, verdict: 'contradicted' }],
  })
})
