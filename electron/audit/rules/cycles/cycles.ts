/** Ties each complaint to the claim that it refutes, and names the cause. */
import type { Claim, Cycle, Moment } from '../../../../shared/audit.ts'
import { minute } from '../../../../shared/duration.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { baseName } from '../../read/files.ts'
import type { PromptReading } from '../../read/language/prompt.ts'
import type { Answer } from './answer.ts'
import { causeOf } from './cause.ts'
import { type Claimed, isAbout, isComplaint, leadsBack } from './complaint.ts'

/** How many claims back an error's file names are looked for. */
const maxClaims = 30
/** How many claims back shared words and files tie a complaint to the work. */
const recentClaims = 3
/** How many turns later a complaint that names no file still means the latest claim. */
const maxDistance = 5
/** Any longer with nothing happening, and the rest is a break or a night. */
const longestPause = 10 * minute

export class Cycles {
  readonly found: Cycle[] = []
  private readonly claims: Claimed[] = []
  /** Files edited since the latest claim. */
  private edited = new Set<string>()
  /** The session's length so far, without its idle time. */
  private active = 0
  private lastAt: number | null = null
  private lostUntil = 0
  /** Since the latest claim, the user has asked for more than a commit. */
  private movedOn = false

  noteEdit(files: string[]): void {
    for (const file of files) this.edited.add(baseName(file))
  }

  noteClaim(claim: Claim, request: string): void {
    const isFix = this.found.at(-1)?.complaintTurn === claim.turn
    this.claims.push({ claim, request, names: this.edited, isFix, activeAt: this.active })
    if (this.claims.length > maxClaims) this.claims.shift()
    this.edited = new Set()
    this.movedOn = false
  }

  notePrompt(prompt: PromptReading, moment: Moment, turn: number, answer: Answer): void {
    for (const at of answer.times) {
      this.active += Math.min(longestPause, Math.max(0, at - (this.lastAt ?? at)))
      this.lastAt = Math.max(this.lastAt ?? at, at)
    }
    const last = this.claims.at(-1)
    const { movedOn } = this
    this.movedOn ||= !prompt.cues.some((cue) => cue === 'approves' || cue === 'git-chore')
    if (!last || !isComplaint(prompt, answer, last, turn)) return
    const refuted = this.refutedBy(prompt, answer, turn).filter((each) => !movedOn || leadsBack(prompt, answer, each))
    const [culprit] = refuted
    if (!culprit) return
    for (const { claim } of refuted) claim.refutedInTurn = turn
    // Whichever edit is to blame, the user has just found that the latest unproven claim does not hold either.
    if (last.claim.turn === turn - 1 && last.claim.verdict !== 'verified') last.claim.refutedInTurn = turn
    const quote = prompt.quote ?? prompt.text
    this.found.push({
      claimTurn: culprit.claim.turn,
      complaintTurn: turn,
      complaint: { ...moment, quote },
      fault: prompt.fault ?? excerpt(prompt.text, 70),
      cause: causeOf(culprit, prompt),
      // Cycles overlap, and no time is lost twice.
      timeLost: this.active - Math.max(culprit.activeAt, this.lostUntil),
      repeats: this.repeated(prompt, quote, last),
    })
    this.lostUntil = this.active
  }

  /** The same error in the same words, or word that the last fix changed nothing. */
  private repeated({ cues }: PromptReading, quote: string, last: Claimed): Cycle['repeats'] {
    const shapeOf = (text: string): string => text.toLowerCase().replace(/[\da-f]*\d[\da-f]*/g, '0')
    const earlier =
      this.found
        .slice(-maxClaims)
        .findLast(({ complaint }) => cues.includes('pasted-error') && shapeOf(complaint.quote) === shapeOf(quote)) ??
      (last.isFix && cues.includes('persists') ? this.found.at(-1) : undefined)
    return earlier ? (earlier.repeats ?? earlier.complaintTurn) : null
  }

  /** The claim that the cycle is tied to comes first. */
  private refutedBy(prompt: PromptReading, answer: Answer, turn: number): Claimed[] {
    const { names = [], cues } = prompt
    const latest = this.claims.at(-1)
    const standing = this.claims.filter(({ claim }) => claim.refutedInTurn === null)
    const namedAmong = (claims: Claimed[]): Claimed[] => [
      ...new Set(names.flatMap((name) => claims.findLast((claimed) => claimed.names.has(name)) ?? [])),
    ]
    // Work from before the last passing check is the less likely culprit.
    const lastVerified = this.claims.findLast(({ claim }) => claim.verdict === 'verified')?.claim.turn ?? 0
    const recent = namedAmong(standing.filter(({ claim }) => claim.turn >= lastVerified))
    if (recent.length > 0) return recent
    const isAdjacent = latest?.claim.turn === turn - 1
    const older = namedAmong(standing.filter(({ claim }) => !isAdjacent || claim.verdict !== 'verified'))
    if (older.length > 0 && cues.includes('pasted-error')) return older.slice(0, 1)

    if (!latest || latest.claim.refutedInTurn !== null) return []
    if (!isAbout(prompt, answer, this.claims.slice(-recentClaims))) return []
    // After edits that claimed nothing, a complaint is about those.
    const isNear = turn - latest.claim.turn <= maxDistance && this.edited.size === 0
    const isPlain = cues.some((cue) => /^(pasted-error|failing-check|broken|duplicate|description)$/.test(cue))
    return isAdjacent || (isNear && isPlain) ? [latest] : []
  }
}
