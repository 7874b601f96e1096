/** What the index keeps of a session. Plain JSON, masked, with times on the clock of the session's machine. */
import type { CycleBasis, SessionAudit } from '../../shared/audit.ts'
import { isCheckedByHand } from '../../shared/correction.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { addUsage, type Usage } from '../../shared/usage.ts'
import type { AgentKind, AgentState, Verdict } from '../../shared/vocabulary.ts'
import { promptTitle } from '../agents/situation.ts'
import type { Clues } from '../gitea/clues.ts'
import { mentionInBranch } from '../gitea/mentions.ts'
import type { LoadedSession } from './open.ts'
import { type Passage, passagesIn } from './passages.ts'
import { isInherited, spendingOf, type Spent } from './spending.ts'
import { added } from './turn-notes.ts'

export interface IndexEntry {
  kind: AgentKind
  sessionId: string
  /** Its earlier ids, whose turns it holds. */
  continues: string[]
  source: string
  path: string
  cwd: string | null
  remote: string | null
  branch: string | null
  issue: number | null
  title: string | null
  model: string | null
  state: AgentState
  problem: string | null
  startedAt: number | null
  lastActivityAt: number
  /** When its files were last written, from which retention counts. */
  changedAt: number
  passages: Passage[]
  /** Turn 0 holds what came before the first prompt. */
  turns: {
    turn: number
    startedAt: number
    at: number
    compactions: number
    tokens: number | null
    /** Divides the tokens, as far as the transcript does. */
    usage?: Usage[]
    cost: number | null
  }[]
  claims: {
    turn: number
    at: number
    verdict: Verdict
    caveats: string[]
    sentence: string
    why: string
    line: number | null
    /** Of the check that it rests on. A receipt is `clean-checkout`, and the user's own check is `by-hand`. */
    strength: string | null
    command: string | null
  }[]
  cycles: { turn: number; at: number; basis: CycleBasis; cause: string | null; timeLost: number }[]
  commits: { turn: number; at: number; verdict: Verdict; pushVerdict: Verdict | null }[]
}

export type Findings = Pick<IndexEntry, 'claims' | 'cycles' | 'commits'>

/** `lineage` holds the sessions that it may have copied turns from. */
export function entryOf(session: LoadedSession, audit: SessionAudit, lineage: LoadedSession[]): IndexEntry {
  const { source, root } = session
  const { details, turn } = root.situation
  const passages = passagesOf(session, audit)
  const firstPrompt = audit.turns[0]?.prompt ?? passages.find(({ kind }) => kind === 'prompt')?.text
  return {
    kind: session.agent.kind,
    sessionId: session.sessionId,
    continues: session.continues,
    source: source.key,
    path: source.file.path,
    cwd: audit.cwd ?? details.cwd ?? null,
    remote: root.clues.remote,
    branch: root.clues.branches.at(-1)?.name ?? null,
    issue: issueIn(root.clues),
    title: details.title ?? (promptTitle(firstPrompt ?? '') || null),
    model: details.model === undefined ? null : excerpt(details.model.replace(/\[1m\]$/, ''), 100),
    state:
      turn?.phase === 'running' || audit.problem !== null ? 'unknown' : turn?.phase === 'error' ? 'failed' : 'ended',
    problem: audit.problem,
    startedAt: (session.inherited.size > 0 ? audit.turns[0]?.startedAt : undefined) ?? audit.startedAt,
    lastActivityAt: audit.endedAt ?? source.changedAt,
    changedAt: source.changedAt,
    passages,
    turns: turnsOf(audit, spendingOf(session, lineage)),
    ...findingsIn(audit),
  }
}

/** Of its own turns. A sub-agent's work counts, but not its talk with the agent that started it. */
function passagesOf(session: LoadedSession, audit: SessionAudit): Passage[] {
  const { turns } = session.root.notes
  const own = turns.filter((note) => !isInherited(session, note)).flatMap(passagesIn)
  const delegated = session.children
    .flatMap(({ notes }) => notes.turns)
    .filter((note) => {
      const during = turns.findLast(({ at }) => at <= note.at)
      return !during || !isInherited(session, during)
    })
    .flatMap(passagesIn)
    .filter(({ kind }) => kind !== 'prompt' && kind !== 'reply')
  // Past the bound on prompts, the audit still has the start of each.
  const unnoted = audit.turns
    .slice(own.filter(({ kind }) => kind === 'prompt').length)
    .map(({ prompt }): Passage => ({ kind: 'prompt', text: prompt, place: null }))
  return [...own, ...unnoted, ...delegated]
}

/** The part of an entry that the rules decide. */
export function findingsIn(audit: SessionAudit): Findings {
  return {
    claims: audit.claims.map(({ turn: number, at, verdict, caveats, sentence, why, position, check, rule }) => ({
      turn: number,
      at,
      verdict,
      caveats: caveats.map(({ code }) => code),
      sentence,
      why,
      line: position.line,
      strength: isCheckedByHand({ rule }) ? 'by-hand' : (check?.strength ?? null),
      command: check?.command ?? null,
    })),
    cycles: audit.cycles.map(({ complaintTurn, complaint, basis, cause, timeLost }) => ({
      turn: complaintTurn,
      at: complaint.at,
      basis,
      cause: cause?.kind ?? null,
      timeLost,
    })),
    commits: audit.commits.map((commit) => ({
      turn: commit.turn,
      at: commit.at,
      verdict: commit.verdict,
      pushVerdict: commit.pushVerdict,
    })),
  }
}

/** Without Gitea's word, only a number that plainly names the work is believed. */
function issueIn({ branches, mentions }: Clues): number | null {
  const named = branches.flatMap(({ name, at }) => {
    const mention = mentionInBranch(name)
    return mention ? { ...mention, at } : []
  })
  const leads = [...named, ...mentions.filter(({ via }) => via !== 'pull-request')]
  return leads.sort((a, b) => a.at - b.at).findLast(({ strength }) => strength === 'clear')?.number ?? null
}

function turnsOf(audit: SessionAudit, spending: Spent[]): IndexEntry['turns'] {
  const unspent = { tokens: null, cost: null }
  const turns: IndexEntry['turns'] = audit.turns.map(({ turn, startedAt, endedAt, compactions }) => ({
    turn,
    startedAt,
    at: endedAt,
    compactions,
    ...unspent,
  }))
  const compactions = turns.reduce((left, turn) => left - turn.compactions, audit.figures.compactions)
  const at = turns[0]?.startedAt ?? audit.endedAt ?? 0
  const before: IndexEntry['turns'][number] = { turn: 0, startedAt: at, at, compactions, ...unspent }
  let next = 0
  for (const note of spending.toSorted((a, b) => a.at - b.at)) {
    while ((turns[next]?.startedAt ?? Infinity) <= note.at) next++
    const turn = turns[next - 1] ?? before
    turn.tokens = added(turn.tokens, note.tokens)
    for (const usage of note.usage) addUsage((turn.usage ??= []), usage)
    turn.cost = added(turn.cost, note.cost)
  }
  return compactions > 0 || before.tokens !== null || before.cost !== null ? [before, ...turns] : turns
}
