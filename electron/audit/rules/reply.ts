import type { Claim } from '../../../shared/audit.ts'
import { isUnmet, shortfallOf, unmetWords } from '../../../shared/done-when.ts'

const reproduce = 'Reproduce what I reported first, and show me that same command passing after the fix.'

/** A message that the user can send to ask the agent for the missing proof. */
export function replyFor(claim: Claim): string {
  const { doneWhen, attempt, caveats, verdict, check } = claim
  if (doneWhen && isUnmet(doneWhen))
    return `You reported this as done. ${shortfallOf(doneWhen)} Run ${unmetWords(doneWhen)} as I gave it, fix the work until it passes and show me the output, or tell me what still fails.`
  const isUnreproduced =
    caveats.some(({ code }) => code === 'fix-not-reproduced') ||
    (attempt > 1 && verdict !== 'verified' && check?.strength !== 'delivery')
  return isUnreproduced ? `${askFor(claim)} ${reproduce}` : askFor(claim)
}

function askFor({ verdict, lastEdit, check, why, caveats }: Claim): string {
  const files = lastEdit ? `The last edit was to ${lastEdit.files.slice(0, 3).join(', ')}. ` : ''
  const admit = "If you can't run it, say what is untested."
  if (verdict === 'unverified')
    return `You reported this as done. ${files}${why} Run something that really exercises the change, and show me the command and its output. ${admit}`
  if (!check)
    return `Nothing has run this change yet. ${files}Run its linter or watch it in CI, and show me the result. ${admit}`
  const ran = `\`${check.command}\``
  if (check.strength === 'delivery')
    return `You reported this as delivered, but ${ran} failed (${check.summary}). Fix the cause and try again, without forcing it or skipping a hook, or tell me that it did not go through.`
  if (verdict === 'contradicted')
    return `You reported this as done, but ${ran} failed (${check.summary}). Fix the cause, run it again and show me the output, or tell me what still fails.`
  if (verdict === 'unclear')
    return `I can't tell from ${ran} whether this works (${check.summary}). Run it to its end, with no pipe that hides the exit status, and show me the result. ${admit}`
  if (caveats[0]) return `You reported this as done. ${caveats[0].why} Close that gap and show me the output. ${admit}`
  return `Show me the output of ${ran}, and tell me which parts of the change it does not cover.`
}
