/** Keeps a saved ledger small, so that a run of the stop gate costs the same however long the session is. */
import type { Claim } from '../../shared/audit.ts'
import type { Ledger } from '../audit/read/ledger.ts'
import type { Step } from '../audit/read/steps.ts'

const turnsKept = 20

const newestDoneWhen = ({ turns }: Ledger): number => turns.findLastIndex(({ doneWhen }) => doneWhen !== undefined)

/** The `order` of the turn since which no Done when has held, as far as the claims at each stop have shown. `known` is the last answer. */
export function freeSince(known: number | undefined, ledger: Ledger, claim: Claim | null): number | undefined {
  const set = ledger.turns[newestDoneWhen(ledger)]
  if (!set || claim?.doneWhen) return undefined
  if (known !== undefined && known > set.order) return known
  return claim ? ledger.turns.at(-1)?.order : undefined
}

/**
 * An edit voids all the evidence before it. Of the turns well before the last edit, a verdict therefore needs only the
 * project's file names and which scripts are canned, and those edits are gathered in the first turn. The turns since
 * the newest "Done when" stay whole, as they tell whether it still holds, until it had ended before the turns that are kept.
 */
export function condense(ledger: Ledger, freeFrom = Infinity): void {
  const { turns } = ledger
  const edited = turns.findLastIndex(({ steps }) => steps.some((step) => step.kind === 'edit' && step.files.length > 0))
  const index = newestDoneWhen(ledger)
  const [set, oldest] = [turns[index], turns[edited - turnsKept]]
  const holds = set && set.doneWhen !== 'dropped' && !(set.order < freeFrom && freeFrom <= (oldest?.order ?? 0))
  const cut = Math.min(edited - turnsKept, holds ? index : Infinity)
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
