/** The JSON of `vantage audit`. Programs depend on it: add fields, never rename or remove one. */
import type * as Audit from '../../shared/audit.ts'
import type { PastDoneWhen } from '../../shared/done-when.ts'
import type { Position } from '../../shared/events.ts'
import type { WithoutChange } from '../../shared/without-change.ts'
import { type PublicDoneWhen, publicDoneWhen } from './public-done-when.ts'

type PublicPosition = Pick<Position, 'source' | 'line' | 'offset'>
type PublicMoment = Pick<Audit.Moment, 'at' | 'by'> & { position: PublicPosition }

interface PublicJudgement extends Pick<Audit.Judgement, 'verdict' | 'rule' | 'why'> {
  lastEdit: (PublicMoment & Pick<Audit.Edit, 'files'>) | null
  check: (PublicMoment & Pick<Audit.Check, 'command' | 'strength' | 'result' | 'summary'>) | null
}

type PublicClaim = PublicJudgement &
  Pick<Position, 'source' | 'line'> &
  Pick<Audit.Claim, 'at' | 'by' | 'turn' | 'sentence' | 'attempt' | 'refutedInTurn'> & {
    caveats: (Pick<Audit.Caveat, 'code' | 'why'> & { position: PublicPosition })[]
    doneWhen: PublicDoneWhen | null
    withoutChange: WithoutChange | null
  }

type PublicCycle = Pick<Audit.Cycle, 'claimTurn' | 'complaintTurn' | 'basis' | 'fault' | 'timeLost' | 'repeats'> & {
  complaint: PublicMoment & { quote: string }
  cause: { kind: Audit.CycleCause; why: string } | null
}

type PublicDelegation = PublicMoment &
  Pick<Audit.Delegation, 'turn' | 'agent' | 'task' | 'sessionId'> &
  (PublicJudgement | { verdict: 'no-edits' })

type PublicCommit = PublicMoment &
  PublicJudgement &
  Pick<Audit.Commit, 'turn' | 'command' | 'pushed' | 'pushVerdict' | 'skippedHooks'>

interface PublicAudit extends Pick<
  Audit.SessionAudit,
  'kind' | 'sessionId' | 'source' | 'cwd' | 'startedAt' | 'endedAt' | 'problem'
> {
  figures: Pick<Audit.Figures, 'turns' | 'llmCalls' | 'agentSpawns' | 'compactions' | 'shellCommands'>
  claims: PublicClaim[]
  doneWhens: (PublicDoneWhen & Pick<PastDoneWhen, 'ended'>)[]
  cycles: PublicCycle[]
  delegations: PublicDelegation[]
  commits: PublicCommit[]
  patterns: (PublicMoment & Pick<Audit.PromptPattern, 'turn' | 'kind' | 'quote'>)[]
  pressure: Pick<Audit.Pressure, 'peakTokens' | 'limitTokens' | 'peakHiddenShare' | 'userWordsDroppedInTurn'>
}

export function publicAudit(audit: Audit.SessionAudit): PublicAudit {
  const { kind, sessionId, source, cwd, startedAt, endedAt, problem } = audit
  const { turns, llmCalls, agentSpawns, compactions, shellCommands } = audit.figures
  const { peakTokens, limitTokens, peakHiddenShare, userWordsDroppedInTurn } = audit.pressure
  return {
    kind,
    sessionId,
    source,
    cwd,
    startedAt,
    endedAt,
    problem,
    figures: { turns, llmCalls, agentSpawns, compactions, shellCommands },
    claims: audit.claims.map(publicClaim),
    doneWhens: (audit.doneWhens ?? []).map((each) => ({ ...publicDoneWhen(each), ended: each.ended })),
    cycles: audit.cycles.map(publicCycle),
    delegations: audit.delegations.map(publicDelegation),
    commits: audit.commits.map(publicCommit),
    patterns: audit.patterns.map((each) => ({
      ...publicMoment(each),
      turn: each.turn,
      kind: each.kind,
      quote: each.quote,
    })),
    pressure: { peakTokens, limitTokens, peakHiddenShare, userWordsDroppedInTurn },
  }
}

function publicPosition({ source, line, offset }: Position): PublicPosition {
  return { source, line, offset }
}

function publicMoment({ at, position, by }: Audit.Moment): PublicMoment {
  return { at, position: publicPosition(position), by }
}

function publicJudgement({ verdict, rule, lastEdit, check, why }: Audit.Judgement): PublicJudgement {
  return {
    verdict,
    rule,
    lastEdit: lastEdit && { ...publicMoment(lastEdit), files: lastEdit.files },
    check: check && {
      ...publicMoment(check),
      command: check.command,
      strength: check.strength,
      result: check.result,
      summary: check.summary,
    },
    why,
  }
}

export function publicClaim(claim: Audit.Claim): PublicClaim {
  const { at, by, turn, sentence, attempt, refutedInTurn } = claim
  const { source, line } = claim.position
  const caveats = claim.caveats.map(({ code, why, position }) => ({ code, why, position: publicPosition(position) }))
  const doneWhen = claim.doneWhen ? publicDoneWhen(claim.doneWhen) : null
  const withoutChange = claim.verifyNow?.withoutChange ?? null
  return {
    source,
    line,
    at,
    by,
    ...publicJudgement(claim),
    turn,
    sentence,
    attempt,
    refutedInTurn,
    caveats,
    doneWhen,
    withoutChange,
  }
}

function publicCycle({
  claimTurn,
  complaintTurn,
  basis,
  complaint,
  fault,
  cause,
  timeLost,
  repeats,
}: Audit.Cycle): PublicCycle {
  return {
    claimTurn,
    complaintTurn,
    basis,
    complaint: { ...publicMoment(complaint), quote: complaint.quote },
    fault,
    cause: cause && { kind: cause.kind, why: cause.why },
    timeLost,
    repeats,
  }
}

function publicDelegation(delegation: Audit.Delegation): PublicDelegation {
  const { turn, agent, task, sessionId } = delegation
  const judgement = delegation.verdict === 'no-edits' ? { verdict: delegation.verdict } : publicJudgement(delegation)
  return { ...publicMoment(delegation), turn, agent, task, sessionId, ...judgement }
}

function publicCommit(commit: Audit.Commit): PublicCommit {
  const { turn, command, pushed, pushVerdict, skippedHooks } = commit
  return { ...publicMoment(commit), ...publicJudgement(commit), turn, command, pushed, pushVerdict, skippedHooks }
}
