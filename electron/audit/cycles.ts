/** Ties each complaint to the claim that it refutes, and names the cause. */
import type { Claim, Cycle, Moment } from '../../shared/audit.ts'
import type { Answer } from './answer.ts'
import { baseName } from './files.ts'
import type { Cue, PromptReading } from './language/prompt.ts'

interface Claimed {
  claim: Claim
  /** The names of the files edited for it. */
  names: Set<string>
  /** Its turn was itself the answer to a complaint. */
  isFix: boolean
  /** The prompt that it answers. */
  request: string
}

/** How many claims back an error's file names are looked for. */
const maxClaims = 30
/** How many turns later a complaint that names no file still means the latest claim. */
const maxDistance = 5

/** Whether the prompt finds fault. The less its words say, the more the agent's answer must bear it out. */
function isComplaint(prompt: PromptReading, answer: Answer, last: Claimed, turn: number): boolean {
  const has = (...cues: Cue[]): boolean => cues.some((cue) => prompt.cues.includes(cue))
  const edits = answer.names.length > 0
  const reworks = answer.names.some((name) => last.names.has(name))
  const isAdjacent = last.claim.turn === turn - 1
  const isProven = last.claim.verdict === 'verified'
  if (has('duplicate') || (isAdjacent && edits && answer.reaction === 'admits')) return true
  if (isProven && has('stands-alone') && !sharesTopic(prompt, last)) return false
  if (has('pasted-error', 'broken', 'not-as-asked')) return true
  const explains = answer.reaction !== null
  if (!isAdjacent) return has('description') && reworks && (explains || has('doubts'))
  if (has('doubts')) return true
  if (has('description')) return reworks || explains
  return has('symptom') ? reworks || explains : has('remark') && explains && edits
}

export class Cycles {
  readonly found: Cycle[] = []
  private readonly claims: Claimed[] = []
  /** Files edited since the latest claim. */
  private edited = new Set<string>()
  private lostUntil = 0

  noteEdit(files: string[]): void {
    for (const file of files) this.edited.add(baseName(file))
  }

  noteClaim(claim: Claim, request: string): void {
    this.claims.push({ claim, request, names: this.edited, isFix: this.found.at(-1)?.complaintTurn === claim.turn })
    if (this.claims.length > maxClaims) this.claims.shift()
    this.edited = new Set()
  }

  notePrompt(prompt: PromptReading, moment: Moment, turn: number, answer: Answer): void {
    const last = this.claims.at(-1)
    if (!last || !isComplaint(prompt, answer, last, turn)) return
    const latest = last.claim
    const { endedAt } = answer
    const refuted = this.refutedBy(prompt, turn)
    const [culprit] = refuted
    if (!culprit) return
    for (const { claim } of refuted) claim.refutedInTurn = turn
    // Whichever edit is to blame, the user has just found that the latest unproven claim does not hold either.
    if (latest.turn === turn - 1 && latest.verdict !== 'verified') latest.refutedInTurn = turn
    // Cycles overlap, and no time is lost twice.
    const start = Math.max(culprit.claim.at, this.lostUntil)
    this.lostUntil = endedAt
    this.found.push({
      claimTurn: culprit.claim.turn,
      complaintTurn: turn,
      complaint: { ...moment, quote: prompt.quote ?? prompt.text },
      cause: causeOf(culprit, prompt),
      timeLost: Math.max(0, endedAt - start),
    })
  }

  /** The claim that the cycle is tied to comes first. */
  private refutedBy({ names = [], cues }: PromptReading, turn: number): Claimed[] {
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
    // After edits that claimed nothing, a complaint is about those.
    const isNear = turn - latest.claim.turn <= maxDistance && this.edited.size === 0
    return isAdjacent || (isNear && cues.some((cue) => /^(pasted-error|broken|duplicate|description)$/.test(cue)))
      ? [latest]
      : []
  }
}

const commonWords =
  /^(?:that|this|with|from|have|does|make|when|what|there|then|them|they|also|just|should|pleas|could|would|into|need|want|work|look|chang|updat|file|code|test)/

/** A short complaint can't be told from a new task, and is taken to be about the work. */
function sharesTopic({ text, quote = '' }: PromptReading, { claim, request, names }: Claimed): boolean {
  const stemsOf = (words: string): string[] =>
    (words.toLowerCase().match(/[a-z]{4,}/g) ?? [])
      .filter((word) => !commonWords.test(word))
      .map((word) => word.replace(/s$/, '').slice(0, 5))
  const topic = new Set(stemsOf(`${request} ${claim.sentence} ${[...names].join(' ')}`))
  const stems = stemsOf(`${text} ${quote}`)
  return stems.length < 3 || stems.some((stem) => topic.has(stem))
}

function causeOf({ claim, isFix }: Claimed, { cues }: PromptReading): Cycle['cause'] {
  if (cues.includes('duplicate'))
    return { kind: 'rebuilt-existing', why: 'The user pointed to something that already did the job.' }
  if (claim.verdict === 'contradicted') return { kind: 'failure-ignored', why: claim.why }
  if (
    claim.verdict === 'unverified' &&
    claim.check?.strength === 'canned' &&
    claim.check.at >= (claim.lastEdit?.at ?? 0)
  )
    return { kind: 'only-demo', why: claim.why }
  if (isFix && cues.includes('regression'))
    return { kind: 'previous-fix-broke', why: `A new fault followed the fix in turn ${claim.turn}.` }
  return claim.verdict === 'unverified' ? { kind: 'never-run', why: claim.why } : null
}
