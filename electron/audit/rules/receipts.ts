/** A run of Verify now is a claim's strongest evidence: Vantage ran it, and nothing in it is the agent's word. */
import type { Check, Claim } from '../../../shared/audit.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { changeWords, type ClaimReceipt, someOf, untrackedWords } from '../../../shared/verify.ts'

/** `receipts` are newest first. */
export function withReceipt(claim: Claim, receipts: readonly ClaimReceipt[] = []): Claim {
  const own = receipts.filter((each) => each.claim.turn === claim.turn && each.claim.at === claim.at)
  // A run that gave no answer takes back no earlier one.
  const receipt = own.find(({ result }) => result !== 'unfinished') ?? own[0]
  if (!receipt) return claim
  const { result, failure, checks, untracked, treeChanged, changed, at } = receipt
  // Checks that gave no answer, or that passed without part of the work, leave the transcript's verdict standing.
  if (result === 'unfinished' || (result === 'passed' && untracked.length > 0)) return { ...claim, receipt }

  const lacking = untracked.length > 0 ? `, which lacks the untracked ${someOf(untracked)}` : ''
  const check: Check = {
    at,
    position: claim.position,
    by: 'Verify now',
    command: /^`(.*)` ended with /.exec(failure ?? '')?.[1] ?? excerpt(checks.join(' && ')),
    strength: 'clean-checkout',
    result,
    summary: excerpt(`${failure?.replace(/^`.*` ended with /, '') ?? 'passed'} in a clean checkout${lacking}`),
  }
  const why = [
    failure === null ? 'Verify now passed in a clean checkout.' : `Verify now failed in a clean checkout: ${failure}.`,
    failure !== null && untracked.length > 0 && untrackedWords(untracked),
    treeChanged && changeWords(changed),
  ]
  const judged = { ...claim, receipt, check, why: excerpt(why.filter(Boolean).join(' '), 600) }
  if (result === 'passed') {
    const ranTests = checks.some((command) => command.includes('test'))
    const caveats = claim.caveats.filter(({ code }) => !ranTests || code !== 'compiled-only')
    return { ...judged, verdict: 'verified', caveats }
  }
  if (!treeChanged) return { ...judged, verdict: 'contradicted' }
  // A later change may be what broke it, which is too little to accuse the claim.
  return { ...judged, verdict: claim.verdict === 'verified' ? 'unclear' : claim.verdict }
}
