/** Applies the user's corrections to a turn. */
import type { Claim } from '../../../shared/audit.ts'
import { type Correction, findingOf, isSameTurn, type TurnKey } from '../../../shared/correction.ts'
import type { LedgerTurn } from '../read/ledger.ts'

export function turnKeyOf({ promptId, at, offset }: LedgerTurn): TurnKey {
  return { promptId, at, offset }
}

export function correctionOf(
  corrections: readonly Correction[],
  finding: 'claim' | 'cycle',
  own: LedgerTurn,
): Correction | undefined {
  return corrections.find(({ mark, turn }) => findingOf(mark) === finding && isSameTurn(turn, turnKeyOf(own)))
}

/** A turn can go on after the user has marked its claim, and the mark does not speak for what happened then. */
export function stillHolds({ at, mark }: Correction, { lastEdit, verdict, check }: Claim): boolean {
  const hasFailedSince = verdict === 'contradicted' && check.at > at
  return (lastEdit?.at ?? 0) <= at && !(mark === 'checked-by-hand' && hasFailedSince)
}

/** Only a run verifies, so it is `unclear`, which neither rings nor blocks. A run that did verify it keeps its say. */
export function checkedByHand(claim: Claim): Claim {
  if (claim.verdict === 'verified') return claim
  const why = 'You checked this by hand. Vantage saw no run that proves it.'
  return { ...claim, verdict: 'unclear', rule: 'checked-by-hand', why, caveats: [] }
}
