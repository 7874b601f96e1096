/** Follows what one turn does and says, and makes the claim that its last words amount to. */
import type { Check, Claim, Edit, Moment } from '../../../shared/audit.ts'
import { caveatsOf } from './caveats.ts'
import { ruleOnClaim } from './claims.ts'
import type { Reported } from './cycles/cycles.ts'
import { failedDelivery } from './delivery.ts'
import type { DoneWhens } from './done-when.ts'
import type { Evidence } from './evidence.ts'
import type { HistoryTurn } from './history.ts'
import type { Delivery } from '../read/commands/git.ts'
import { aimOf } from '../read/language/aim.ts'
import type { Saying } from '../read/language/saying.ts'
import type { EditBody, Step } from '../read/steps.ts'
import { weigh } from './verdict.ts'

type Statement = Step & { kind: 'statement' }

export class TurnClaim {
  /** Code work was handed to a sub-agent whose transcript is missing. */
  delegated = false
  /** What its claim reported as delivered, and was not. */
  owed: Delivery | undefined
  private checked = false
  private readonly minor = new Set<EditBody['minor']>()
  private admitted = false
  private readonly heard: Saying[] = []
  private readonly history: HistoryTurn
  private readonly reported: Reported | null

  constructor(history: HistoryTurn, reported: Reported | null) {
    this.history = history
    this.reported = reported
  }

  /** `found` is the edit or check that the step amounts to. */
  follow(step: Step, found: Edit | Check | null): void {
    if (found) this.admitted = false
    if (found && step.kind === 'check') this.checked = true
    if (step.kind === 'edit') this.minor.add(step.minor)
    if (step.kind !== 'remark') return
    this.heard.push(...step.says)
    this.admitted ||= step.says.includes('untested')
  }

  /** Code is `unreported` if no finished turn has reported on the last edit. */
  claimOf(
    statement: Statement,
    moment: Moment,
    evidence: Evidence,
    doneWhens: DoneWhens,
    unreported: boolean,
  ): Claim | null {
    const { number: turn, own, entries } = this.history
    const { says, sentence } = statement
    const cues = own.prompt?.cues ?? []
    const found = evidence.forWork()
    // A sub-agent whose transcript is missing may have delivered the work.
    const undelivered = found.unseen ? null : failedDelivery(entries, statement.delivered)
    const doneWhen = doneWhens.now()
    const work = { ...found, undelivered, doneWhen, aim: found.aim ?? aimOf(sentence) }
    const weighing = weigh(work, says)
    const edited = evidence.editsInTurn > 0
    const usedGit = entries.some(({ step }) => step.kind === 'commit' || step.kind === 'push')
    const { delegated, checked, minor, admitted, heard, reported } = this
    const saidAt = statement.saidAt ?? statement.at
    const edits = entries.filter(
      ({ step }) => step.kind === 'edit' && evidence.changes.some((change) => change.step === step),
    )
    const facts = {
      edited,
      awaited: edited && edits.every(({ backAt = 0 }) => backAt > saidAt),
      delegated,
      checked: checked || doneWhens.ranSince(own.at),
      hasDoneWhen: !!doneWhen?.standing,
      wroteProse: minor.has('prose') && !minor.has('settings'),
      admitted,
      unreported,
      undelivered: undelivered !== null,
      everEdited: work.last !== null,
      // "Push the button down" is no request to Git, as the turn shows by editing and committing nothing.
      gitChore: cues.includes('git-chore') && (!edited || usedGit || says.includes('git-report')),
    }
    // Whether the words are a claim goes by what the agent could know. A later proof must not make one come or go.
    const known = evidence.stored[0]
      ? weigh({ ...evidence.forWork(undefined, moment.at), aim: work.aim, doneWhen: doneWhens.now(moment.at) }, says)
      : weighing
    if (!ruleOnClaim(statement, facts, known.judgement.verdict).isClaim) return null
    const request = own.prompt?.text ?? ''
    const { verifyNow } = evidence
    const caveats = caveatsOf({ ...work, ...weighing, says, turn, heard, reported, request, moment, verifyNow })
    this.owed = undelivered?.kind
    return {
      ...moment,
      ...weighing.judgement,
      ...(verifyNow && { verifyNow }),
      ...(doneWhen && { doneWhen }),
      turn,
      sentence: undelivered?.sentence ?? sentence,
      attempt: reported?.attempt ?? 1,
      refutedInTurn: null,
      caveats,
    }
  }
}
