/** Ties each complaint to the claim that it refutes, and names the cause. */
import type { Claim, Cycle, Moment } from '../../../../shared/audit.ts'
import type { Correction } from '../../../../shared/correction.ts'
import { minute } from '../../../../shared/duration.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { baseName, isTestFile } from '../../read/files.ts'
import type { PromptReading } from '../../read/language/prompt.ts'
import { copyInto } from '../copy.ts'
import type { Answer } from './answer.ts'
import { causeOf } from './cause.ts'
import { basisOf, type Claimed, isAbout, isComplaint, leadsBack } from './complaint.ts'

/** How many claims back an error's file names are looked for. */
const maxClaims = 30
/** How many claims back shared words and files tie a complaint to the work. */
const recentClaims = 3
/** How many turns later a complaint that names no file still means the latest claim. */
const maxDistance = 5
/** Any longer with nothing happening, and the rest is a break or a night. */
const longestPause = 10 * minute

/** A prompt that reports a fault, and the attempt at the work that answers it. */
export interface Reported {
  moment: Moment
  turn: number
  attempt: number
  /** What failed is one of the project's checks, and not the program in use. */
  isCheck: boolean
}

export class Cycles {
  readonly found: Cycle[] = []
  /** The fault that the next claim answers. */
  reported: Reported | null = null
  private claims: Claimed[] = []
  /** Files edited since the latest claim. */
  private edited = new Set<string>()
  /** The session's length so far, without its idle time. */
  private active = 0
  private lastAt: number | null = null
  private lostUntil = 0
  /** Since the latest claim, the user has asked for more than a commit. */
  private movedOn = false
  private wasAsked = false

  /** The newest claims, which a complaint can still refute. */
  get refutable(): Claim[] {
    return this.claims.map(({ claim }) => claim)
  }

  /** One that can go on without changing this, or the claims that it was given. */
  fork(): Cycles {
    const fork = copyInto<Cycles>(new Cycles(), this)
    fork.claims = this.claims.map((claimed) => ({ ...claimed, claim: { ...claimed.claim } }))
    return fork
  }

  noteEdit(files: string[]): void {
    for (const file of files) this.edited.add(baseName(file))
  }

  noteClaim(claim: Claim, request: string): void {
    this.claims.push({ claim, request, names: this.edited, activeAt: this.active })
    if (this.claims.length > maxClaims) this.claims.shift()
    this.edited = new Set()
    this.movedOn = false
    this.reported = null
  }

  notePrompt(prompt: PromptReading, moment: Moment, turn: number, answer: Answer, correction?: Correction): void {
    for (const at of answer.times) {
      this.active += Math.min(longestPause, Math.max(0, at - (this.lastAt ?? at)))
      this.lastAt = Math.max(this.lastAt ?? at, at)
    }
    const last = this.claims.at(-1)
    const { movedOn } = this
    const goesOn = prompt.cues.some((cue) => cue === 'approves' || cue === 'git-chore')
    this.movedOn ||= !goesOn
    const mark = correction?.mark
    const isDenied = mark === 'not-a-complaint' || mark === 'about-something-else'
    const confirmed = this.claims.findLast(({ claim }) => claim.at === correction?.claimAt)
    const complains = last !== undefined && !isDenied && (!!confirmed || isComplaint(prompt, answer, last, turn))
    if (isDenied || (!goesOn && !complains && !this.wasAsked)) this.reported = null
    this.wasAsked = answer.asks
    const isCheck = prompt.cues.includes('failing-check') || answer.sawCiFail || !!prompt.names?.some(isTestFile)
    if (prompt.cues.includes('pasted-error') && mark !== 'not-a-complaint')
      this.reported ??= { moment, turn, isCheck, attempt: 1 }
    const culprit = complains && (confirmed ?? this.culpritOf(prompt, answer, turn, last))
    if (!culprit || (!confirmed && movedOn && !leadsBack(prompt, answer, culprit))) return
    const basis = mark === 'confirmed' ? 'observed' : basisOf(prompt, answer)
    Object.assign(culprit.claim, { refutedInTurn: turn, refutedOn: basis })
    this.reported = { moment, turn, isCheck, attempt: last.claim.attempt + 1 }
    const quote = prompt.quote ?? prompt.text
    this.found.push({
      claimTurn: culprit.claim.turn,
      complaintTurn: turn,
      basis,
      complaint: { ...moment, quote },
      fault: prompt.fault ?? excerpt(prompt.text, 70),
      ...(prompt.command && { command: prompt.command }),
      cause: causeOf(culprit, prompt),
      ...(answer.reply && { reply: answer.reply }),
      // Cycles overlap, and no time is lost twice.
      timeLost: basis === 'observed' ? this.active - Math.max(culprit.activeAt, this.lostUntil) : 0,
      repeats: this.repeated(prompt, quote, last),
      ...(mark === 'confirmed' && { confirmed: true }),
    })
    if (basis === 'observed') this.lostUntil = this.active
  }

  /** The same error in the same words, or word that the last fix changed nothing. */
  private repeated({ cues }: PromptReading, quote: string, last: Claimed): Cycle['repeats'] {
    const shapeOf = (text: string): string => text.toLowerCase().replace(/[\da-f]*\d[\da-f]*/g, '0')
    const earlier =
      this.found
        .slice(-maxClaims)
        .findLast(({ complaint }) => cues.includes('pasted-error') && shapeOf(complaint.quote) === shapeOf(quote)) ??
      (last.claim.attempt > 1 && cues.includes('persists') ? this.found.at(-1) : undefined)
    return earlier ? (earlier.repeats ?? earlier.complaintTurn) : null
  }

  /** The newest claim that could have caused the fault, if any. */
  private culpritOf(prompt: PromptReading, answer: Answer, turn: number, last: Claimed): Claimed | undefined {
    const { names = [], cues } = prompt
    const isAdjacent = last.claim.turn === turn - 1
    const named = this.claims.findLast((claimed) => names.some((name) => claimed.names.has(name)))
    // An error often shows in one file and comes from another, which the answer then mends.
    const mendsLast = isAdjacent && answer.names.some((name) => last.names.has(name))
    const isPasted = cues.includes('pasted-error')
    if (named?.claim.refutedInTurn === null && (named === last || (isPasted && !mendsLast))) return named
    if (last.claim.refutedInTurn !== null || !isAbout(prompt, answer, this.claims.slice(-recentClaims)))
      return undefined
    // After edits that claimed nothing, a complaint is about those.
    const isNear = turn - last.claim.turn <= maxDistance && this.edited.size === 0
    const isPlain = cues.some((cue) => /^(pasted-error|failing-check|broken|duplicate|description)$/.test(cue))
    return isAdjacent || (isNear && isPlain) ? last : undefined
  }
}
