import { expect, test } from 'vitest'
import { withReceipt } from '../../../electron/audit/rules/receipts.ts'
import type { Claim } from '../../../shared/audit.ts'
import type { ClaimReceipt } from '../../../shared/verify.ts'

const claimOf = (verdict: string) =>
  ({ verdict, turn: 2, at: 100, why: 'From the transcript.', check: null, caveats: [] }) as unknown as Claim
const receipt = (fields: Partial<ClaimReceipt>): ClaimReceipt => ({
  claim: { turn: 2, at: 100 },
  at: 200,
  root: '/shop',
  tree: 'abc',
  checks: ['npm test'],
  result: 'passed',
  failure: null,
  changed: [],
  untracked: [],
  treeChanged: false,
  ...fields,
})
const failed = { result: 'failed', failure: '`npm test` ended with exit status 1' } as const
const unfinished = { result: 'unfinished', failure: '`npm ci` ended with exit status 1' } as const
const changed = { treeChanged: true, changed: ['cart.js'] }

test.each<[string, Partial<ClaimReceipt>[], string, RegExp]>([
  ['unverified', [{}], 'verified', /^Verify now passed in a clean checkout\.$/],
  ['verified', [failed], 'contradicted', /exit status 1/],
  ['unverified', [changed], 'verified', /changed since the claim \(cart\.js\)/],
  ['verified', [{ ...failed, ...changed }], 'unclear', /failed.*changed since the claim/],
  ['unverified', [{ ...failed, ...changed }], 'unverified', /failed.*changed since the claim/],
  ['verified', [unfinished], 'verified', /transcript/],
  ['verified', [unfinished, failed], 'contradicted', /npm test/],
  ['unverified', [{ untracked: ['coupon.js'] }], 'unverified', /transcript/],
  ['unverified', [{ claim: { turn: 1, at: 50 } }], 'unverified', /transcript/],
])('a claim that is %s, with the receipts %j, is %s', (before, receipts, verdict, why) => {
  expect(withReceipt(claimOf(before), receipts.map(receipt))).toMatchObject({
    verdict,
    why: expect.stringMatching(why),
  })
})
