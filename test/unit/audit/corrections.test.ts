import { expect, test } from 'vitest'
import { turnKeyOf } from '../../../electron/audit/rules/corrections.ts'
import { judge } from '../../../electron/audit/rules/judge.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import type { Correction, Mark } from '../../../shared/correction.ts'
import { gradeWords } from '../../../shared/grade.ts'
import { ask, edit, green, red, say, sessionOf } from './story.ts'

const done = say('Fixed the total, and it works now.')
const first = [ask('Fix the total.'), edit(), done]
const pasted = [ask('That didn’t work: TypeError: total is undefined'), edit(), done]

function marked(session: ReturnType<typeof sessionOf>, turn: number, mark: Mark, more = {}): Correction {
  return { by: 'user', mark, turn: turnKeyOf(session.root.turns[turn - 1]!), at: session.root.at, ...more }
}

test('what is not a claim is blamed for nothing, and stays listed for its undo', () => {
  const session = sessionOf(first, pasted)
  expect(judge(session, []).cycles).toHaveLength(1)
  expect(judge(session, [marked(session, 1, 'not-a-claim')])).toMatchObject({
    claims: [{ turn: 2, attempt: 1 }],
    cycles: [],
    corrections: [{ turn: 1, mark: 'not-a-claim', quote: expect.stringContaining('Fixed the total') }],
  })
})

test('a claim checked by hand says so, is not verified, and leaves nothing to review', () => {
  const session = sessionOf(first, ask('Fix the tax.'), edit(), red(), done)
  const audit = judge(session, [marked(session, 2, 'checked-by-hand')])
  expect(audit.claims.map((claim) => [claim.verdict, gradeWords(claim)])).toEqual([
    ['unverified', 'Unverified'],
    ['unclear', 'Checked by hand'],
  ])
  expect(summaryOf(audit).unproven).toBeNull()
})

test('a mark speaks for no later edit or failure, and takes nothing from a run', () => {
  const verdictAfter = (at: number, ...steps: Parameters<typeof sessionOf>) => {
    const session = sessionOf(ask('Fix the total.'), steps, done)
    return judge(session, [marked(session, 1, 'checked-by-hand', { at })]).claims[0]?.verdict
  }
  const editedAt = judge(sessionOf(first), []).claims[0]!.lastEdit!.at
  expect(verdictAfter(editedAt, edit())).toBe('unclear')
  expect(verdictAfter(editedAt - 1, edit())).toBe('unverified')
  expect(verdictAfter(editedAt, edit(), red())).toBe('contradicted')
  expect(verdictAfter(editedAt, edit(), green())).toBe('verified')
})

test.for(['not-a-complaint', 'about-something-else'] as const)('%s ends the cycle and the attempt', (mark) => {
  const session = sessionOf(first, pasted)
  expect(judge(session, [marked(session, 2, mark)])).toMatchObject({
    claims: [{ refutedInTurn: null }, { attempt: 1 }],
    cycles: [],
  })
})

test('a confirmed cycle holds where the rules find none, and its time counts', () => {
  const session = sessionOf(first, ask('Now add a footer.'), edit(), done)
  const { claims, cycles } = judge(session, [])
  expect(cycles).toEqual([])
  const [cycle] = judge(session, [marked(session, 2, 'confirmed', { claimAt: claims[0]!.at })]).cycles
  expect(cycle).toMatchObject({ claimTurn: 1, basis: 'observed', confirmed: true, cause: { kind: 'never-run' } })
  expect(cycle!.timeLost).toBeGreaterThan(0)
})

test('a correction and its undo both reach the turns before a bookmark', () => {
  const session = { ...sessionOf(first, pasted, first, first, first), bookmark: {} }
  const before = JSON.stringify(judge(session, []))
  const corrections = [marked(session, 2, 'not-a-complaint')]
  const whole = judge({ ...session, bookmark: undefined }, corrections)
  expect([judge(session, corrections), judge(session, corrections)]).toEqual([whole, whole])
  expect(JSON.stringify(judge(session, []))).toBe(before)
})
