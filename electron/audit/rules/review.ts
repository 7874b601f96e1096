/** Goes through a session turn by turn, and sets each claim and commit beside its evidence. */
import type { Claim, Edit, Moment, PromptPattern, SessionAudit, TimelineItem } from '../../../shared/audit.ts'
import { type Correction, isCheckedByHand } from '../../../shared/correction.ts'
import type { Ledger, LedgerTurn } from '../read/ledger.ts'
import { Commits } from './commits.ts'
import { checkedByHand, correctionOf, stillHolds } from './corrections.ts'
import { answerOf } from './cycles/answer.ts'
import { Cycles } from './cycles/cycles.ts'
import { unseenRole } from './delegations.ts'
import { mayHaveMade } from './delivery.ts'
import { DoneWhens } from './done-when.ts'
import { Evidence } from './evidence.ts'
import { momentOf, type HistoryTurn } from './history.ts'
import type { StoredProof } from './proofs.ts'
import { TurnClaim } from './turn-claim.ts'
import { judgementOf } from './verdict.ts'

type Gathered = Pick<
  SessionAudit,
  'figures' | 'turns' | 'claims' | 'delegations' | 'patterns' | 'provenInTurn' | 'corrections'
>

export type Findings = Gathered & Pick<SessionAudit, 'cycles' | 'commits' | 'doneWhen' | 'doneWhens'>

/** All that the turns so far hand on to the next. */
export interface Review {
  root: Ledger
  audit: Gathered
  corrections: readonly Correction[]
  /** The numbers of the turns that count for another session. */
  copied: Set<number>
  /** Null unless a timeline is wanted. */
  timeline: TimelineItem[] | null
  evidence: Evidence
  doneWhens: DoneWhens
  commits: Commits
  cycles: Cycles
  /** The last edit that a finished turn has reported on. */
  reported: Edit | null
  /** How many of the delegations have been passed. */
  spawns: number
  owed?: TurnClaim['owed']
}

export function startReview(
  root: Ledger,
  stored: StoredProof[],
  corrections: readonly Correction[],
  timeline: TimelineItem[] | null,
): Review {
  const evidence = new Evidence(root.cwd, stored)
  const figures = { turns: 0, llmCalls: 0, agentSpawns: 0, compactions: 0, shellCommands: 0 }
  return {
    root,
    audit: { figures, turns: [], claims: [], delegations: [], patterns: [] },
    corrections,
    copied: new Set(),
    timeline,
    evidence,
    doneWhens: new DoneWhens(root, evidence),
    commits: new Commits(evidence),
    cycles: new Cycles(),
    reported: null,
    spawns: 0,
  }
}

/** One that can go on without changing `state`. The two share all that no later turn can change. */
export function forkReview(state: Review): Review {
  const [evidence, cycles] = [state.evidence.fork(), state.cycles.fork()]
  const { refutable } = cycles
  const { figures, turns, claims, patterns } = state.audit
  return {
    ...state,
    audit: {
      ...state.audit,
      figures: { ...figures },
      turns: turns.slice(),
      claims: claims.toSpliced(claims.length - refutable.length, refutable.length, ...refutable),
      patterns: patterns.slice(),
    },
    copied: new Set(state.copied),
    evidence,
    doneWhens: state.doneWhens.fork(evidence),
    commits: state.commits.fork(evidence),
    cycles,
  }
}

export function reviewTurn(state: Review, turn: HistoryTurn, inherited?: ReadonlySet<string>): void {
  if (turn.own.promptId !== null && inherited?.has(turn.own.promptId)) state.copied.add(turn.number)
  else count(state.audit, turn.own)
  reviewPrompt(state, turn)
  reviewSteps(state, turn)
}

/** Ends the review. */
export function findingsOf({ audit, copied, cycles, commits, doneWhens }: Review): Findings {
  const own = <Item extends { turn: number }>(items: Item[]): Item[] =>
    copied.size === 0 ? items : items.filter(({ turn }) => !copied.has(turn))
  return {
    ...audit,
    ...doneWhens.found(),
    turns: own(audit.turns),
    claims: own(audit.claims),
    cycles: cycles.found.filter(({ complaintTurn }) => !copied.has(complaintTurn)),
    delegations: own(audit.delegations),
    commits: own(commits.found),
    patterns: own(audit.patterns),
  }
}

const isProven = ({ evidence, doneWhens }: Review): boolean =>
  judgementOf({ ...evidence.forWork(), doneWhen: doneWhens.now() }).verdict === 'verified'

function count({ figures }: Gathered, turn: LedgerTurn): void {
  if (turn.prompt) figures.turns++
  for (const name of ['llmCalls', 'agentSpawns', 'compactions', 'shellCommands'] as const) figures[name] += turn[name]
}

function reviewPrompt(state: Review, history: HistoryTurn): void {
  const { root, audit, timeline, cycles } = state
  const { number: turn, own } = history
  const { prompt } = own
  if (!prompt) return
  const moment = momentOf(own, root, null)
  const correction = correctionOf(state.corrections, 'cycle', own)
  if (correction) noteCorrected(audit, correction, turn, prompt.quote ?? prompt.text, moment)
  cycles.notePrompt(prompt, moment, turn, answerOf(history), correction)
  const kind = cycles.found.at(-1)?.complaintTurn === turn ? 'complaint' : 'prompt'
  timeline?.push({ ...moment, kind, turn, label: prompt.text, outcome: null })

  const note = (pattern: PromptPattern['kind'], quote: string): void =>
    void audit.patterns.push({ ...moment, turn, kind: pattern, quote })
  const claim = audit.claims.at(-1)
  for (const cue of prompt.cues) {
    if (cue === 'pasted-error') note(cue, prompt.quote ?? prompt.text)
    if (cue === 'no-criteria' || cue === 'gave-criteria' || cue === 'asked-for-proof') note(cue, prompt.text)
    if (cue === 'approves' && claim && claim.refutedInTurn === null && turn - claim.turn <= 2)
      if (claim.verdict !== 'verified' && !isCheckedByHand(claim) && !isProven(state))
        note('blind-approval', prompt.text)
  }
}

/** The list is replaced, since a forked review shares it. */
function noteCorrected(audit: Gathered, { mark }: Correction, turn: number, quote: string, { position }: Moment): void {
  audit.corrections = [...(audit.corrections ?? []), { turn, mark, quote, position }]
}

/** Null if the user said that it is no claim. */
function corrected({ audit, corrections }: Review, claim: Claim, own: LedgerTurn): Claim | null {
  const correction = correctionOf(corrections, 'claim', own)
  if (!correction || !stillHolds(correction, claim)) return claim
  noteCorrected(audit, correction, claim.turn, claim.sentence, claim)
  return correction.mark === 'not-a-claim' ? null : checkedByHand(claim)
}

function reviewSteps(state: Review, history: HistoryTurn): void {
  const { root, audit, timeline, evidence, doneWhens, commits, cycles } = state
  const { number: turn, own, entries } = history
  const isRunning = own === root.turns.at(-1) && !root.stopped && root.said?.interim !== false
  const closing = new TurnClaim(history, cycles.reported)
  doneWhens.startTurn(history)
  evidence.startTurn(turn, `${own.prompt?.text ?? ''} ${own.prompt?.quote ?? ''}`)
  let edits = 0
  let checks = 0
  for (const entry of entries) {
    const { step, ledger, by } = entry
    const moment = momentOf(step, ledger, by)
    const show = (kind: TimelineItem['kind'], label: string, outcome: TimelineItem['outcome'] = null): void =>
      void timeline?.push({ ...moment, kind, turn, label, outcome })
    doneWhens.follow(entry)
    const found = evidence.add(entry)
    closing.follow(step, found)
    // Only a delivery makes up for one that failed, and passing tests do not.
    if (state.owed && mayHaveMade(state.owed)(step)) audit.provenInTurn = turn
    if (found && 'files' in found) {
      edits++
      cycles.noteEdit(found.files)
      show('edit', found.files.join(', '))
    } else if (found) {
      checks++
      if (found.result === 'passed' && audit.claims.length > 0 && !state.owed && isProven(state))
        audit.provenInTurn = turn
      show('check', found.command, found.result)
    } else if (step.kind === 'spawn') {
      const delegation = audit.delegations[state.spawns++]
      if (!delegation) continue
      const { agent, task, verdict } = delegation
      show('sub-agent', agent === null ? task : `${agent}: ${task}`, verdict === 'no-edits' ? null : verdict)
      const role = unseenRole(delegation)
      if (role) evidence.addUnseen(moment, step.task, role === 'changes')
      if (role === 'changes') doneWhens.outdate()
      closing.delegated ||= role === 'changes'
    } else if (step.kind === 'compaction') {
      show('compaction', step.count === 1 ? 'Context compacted' : `Context compacted ${step.count} times`)
    } else if (step.kind === 'push') {
      commits.push(turn)
    } else if (step.kind === 'commit') {
      const commit = commits.commit(step, moment, turn)
      show('commit', step.command, commit?.verdict ?? null)
    } else if (step.kind === 'statement' && !isRunning) {
      const said = closing.claimOf(step, moment, evidence, doneWhens, evidence.lastEdit !== state.reported)
      evidence.hear(step.says)
      if (said || step.says.includes('untested')) state.reported = evidence.lastEdit
      const claim = said && corrected(state, said, own)
      if (!claim) continue
      audit.claims.push(claim)
      doneWhens.noteClaim(claim)
      state.owed = closing.owed
      cycles.noteClaim(claim, own.prompt?.text ?? '')
      show('claim', claim.sentence, claim.verdict)
    }
  }
  if (audit.claims.length > 0 && !state.owed && doneWhens.ranSince(own.at) && isProven(state)) audit.provenInTurn = turn
  if (!own.prompt) return
  const { position } = momentOf(own, root, null)
  const { at: startedAt, endedAt, compactions } = own
  audit.turns.push({ turn, startedAt, endedAt, position, prompt: own.prompt.text, edits, checks, compactions })
}
