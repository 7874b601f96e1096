/** Keeps a saved ledger small, so that a run of the stop gate costs the same however long the session is. */
import type { Ledger } from '../audit/read/ledger.ts'
import type { Step } from '../audit/read/steps.ts'

const turnsKept = 20

/**
 * An edit voids all the evidence before it. Of the turns well before the last edit, a verdict therefore needs only the
 * project's file names and which scripts are canned, and those edits are gathered in the first turn. The turns since
 * the newest "Done when" stay whole, as they tell whether it still holds.
 */
export function condense(ledger: Ledger): void {
  const { turns } = ledger
  const edited = turns.findLastIndex(({ steps }) => steps.some((step) => step.kind === 'edit' && step.files.length > 0))
  const set = turns.findLastIndex(({ doneWhen }) => doneWhen !== undefined && doneWhen !== 'dropped')
  const isDropped = turns.findLast(({ doneWhen }) => doneWhen)?.doneWhen === 'dropped'
  const cut = Math.min(edited - turnsKept, set < 0 || isDropped ? Infinity : set)
  const [first] = turns
  if (!first || cut < 2) return
  const named = new Set<string>()
  const tellsMore = (step: Step): boolean => {
    if (step.kind !== 'edit') return false
    const known = named.size
    for (const file of step.files) named.add(file)
    return named.size > known || step.canned !== undefined
  }
  const steps = turns.slice(0, cut).flatMap((turn) => turn.steps.filter(tellsMore))
  ledger.turns = [{ ...first, steps, doneWhen: undefined }, ...turns.slice(cut)]
  ledger.relayed = ledger.relayed?.filter(({ at }) => at >= (turns[cut]?.at ?? 0))
  ledger.calls = ledger.calls.filter(({ turn }) => turn >= cut).map((call) => ({ ...call, turn: call.turn - cut + 1 }))
}
