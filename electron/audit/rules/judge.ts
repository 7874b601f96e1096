/** Sets each claim, commit and delegation of a session beside its evidence. */
import type { Edit, Judgement, PromptPattern, SessionAudit, TimelineItem } from '../../../shared/audit.ts'
import type { Proof } from '../../../shared/proof.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import { Commits } from './commits.ts'
import { answerOf } from './cycles/answer.ts'
import { Cycles } from './cycles/cycles.ts'
import { delegationsOf, unseenRole } from './delegations.ts'
import { mayHaveMade } from './delivery.ts'
import { DoneWhens } from './done-when.ts'
import { Evidence } from './evidence.ts'
import { historyOf, momentOf, type HistoryTurn } from './history.ts'
import type { Ledger, LedgerTurn } from '../read/ledger.ts'
import { storedProofs } from './proofs.ts'
import { TurnClaim } from './turn-claim.ts'
import { judgementOf } from './verdict.ts'

export interface SessionLedgers {
  kind: AgentKind
  root: Ledger
  /** All descendants, in any order. */
  children: readonly Ledger[]
  /** The prompt ids of turns that a fork copied. They keep their numbers and their evidence, and count for nothing. */
  inherited?: ReadonlySet<string>
}

interface Review {
  root: Ledger
  audit: SessionAudit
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

/** `proofs` are those that were stored for the session. Its own runs are in the ledgers. */
export function judge(session: SessionLedgers, proofs: readonly Proof[]): SessionAudit {
  return review(session, proofs, null)
}

export function timelineOf(session: SessionLedgers, proofs: readonly Proof[]): TimelineItem[] {
  const timeline: TimelineItem[] = []
  review(session, proofs, timeline)
  return timeline.sort((a, b) => a.turn - b.turn || a.at - b.at)
}

/** The verdict on a session's edits as they stand, whatever it has said of them. Null if it made none. */
export function judgeWork({ root, children }: SessionLedgers): Judgement | null {
  const evidence = new Evidence(root.cwd)
  for (const { entries } of historyOf(root, children)) for (const entry of entries) evidence.add(entry)
  return evidence.lastEdit && judgementOf(evidence.forWork())
}

/** The verdict on the code as it was before `until`, with stored proofs, even if the session only ran checks on it. */
export function judgeCode({ root, children }: SessionLedgers, proofs: readonly Proof[], until: number): Judgement {
  const history = historyOf(root, children)
  const evidence = new Evidence(root.cwd, storedProofs(proofs, history))
  for (const { entries, number, own } of history) {
    if (own.at >= until) break
    evidence.startTurn(number, own.prompt?.text ?? '')
    for (const entry of entries) if (entry.step.at < until) evidence.add(entry)
  }
  return judgementOf(evidence.forWork())
}

function review(
  { kind, root, children, inherited }: SessionLedgers,
  proofs: readonly Proof[],
  timeline: TimelineItem[] | null,
): SessionAudit {
  const history = historyOf(root, children)
  const audit: SessionAudit = {
    kind,
    sessionId: root.sessionId ?? '',
    source: root.source,
    cwd: root.cwd,
    startedAt: root.startedAt,
    endedAt: root.startedAt === null ? null : children.reduce((at, child) => Math.max(at, child.at), root.at),
    problem: null,
    figures: { turns: 0, llmCalls: 0, agentSpawns: 0, compactions: 0, shellCommands: 0 },
    turns: [],
    claims: [],
    cycles: [],
    delegations: delegationsOf(root, children, history),
    commits: [],
    patterns: [],
    pressure: { ...root.pressure, samples: [...root.pressure.samples] },
  }
  const evidence = new Evidence(root.cwd, storedProofs(proofs, history))
  const commits = new Commits(evidence)
  const doneWhens = new DoneWhens(root, children, evidence)
  const state: Review = {
    root,
    audit,
    timeline,
    evidence,
    doneWhens,
    commits,
    cycles: new Cycles(),
    reported: null,
    spawns: 0,
  }
  const copied = new Set<number>()
  const own = <Item extends { turn: number }>(items: Item[]): Item[] => items.filter(({ turn }) => !copied.has(turn))
  for (const turn of history) {
    if (turn.own.promptId !== null && inherited?.has(turn.own.promptId)) copied.add(turn.number)
    else count(audit, turn.own)
    reviewPrompt(state, turn)
    reviewSteps(state, turn)
  }
  return {
    ...audit,
    ...doneWhens.found(),
    turns: own(audit.turns),
    claims: own(audit.claims),
    cycles: state.cycles.found.filter(({ complaintTurn }) => !copied.has(complaintTurn)),
    delegations: own(audit.delegations),
    commits: own(state.commits.found),
    patterns: own(audit.patterns),
  }
}

const isProven = ({ evidence, doneWhens }: Review): boolean =>
  judgementOf({ ...evidence.forWork(), doneWhen: doneWhens.now() }).verdict === 'verified'

function count({ figures }: SessionAudit, turn: LedgerTurn): void {
  if (turn.prompt) figures.turns++
  for (const name of ['llmCalls', 'agentSpawns', 'compactions', 'shellCommands'] as const) figures[name] += turn[name]
}

function reviewPrompt(state: Review, history: HistoryTurn): void {
  const { root, audit, timeline, cycles } = state
  const { number: turn, own } = history
  const { prompt } = own
  if (!prompt) return
  const moment = momentOf(own, root, null)
  cycles.notePrompt(prompt, moment, turn, answerOf(history))
  const kind = cycles.found.at(-1)?.complaintTurn === turn ? 'complaint' : 'prompt'
  timeline?.push({ ...moment, kind, turn, label: prompt.text, outcome: null })

  const note = (pattern: PromptPattern['kind'], quote: string): void =>
    void audit.patterns.push({ ...moment, turn, kind: pattern, quote })
  const claim = audit.claims.at(-1)
  for (const cue of prompt.cues) {
    if (cue === 'pasted-error') note(cue, prompt.quote ?? prompt.text)
    if (cue === 'no-criteria' || cue === 'gave-criteria' || cue === 'asked-for-proof') note(cue, prompt.text)
    if (cue === 'approves' && claim && claim.refutedInTurn === null && turn - claim.turn <= 2)
      if (claim.verdict !== 'verified' && !isProven(state)) note('blind-approval', prompt.text)
  }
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
      const claim = closing.claimOf(step, moment, evidence, doneWhens, evidence.lastEdit !== state.reported)
      evidence.hear(step.says)
      if (claim || step.says.includes('untested')) state.reported = evidence.lastEdit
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
