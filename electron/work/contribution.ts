/** What one session did on each branch that it was on. It is plain JSON, and is kept after the session is no longer listed. */
import { posix } from 'node:path'
import type { Claim, Judgement } from '../../shared/audit.ts'
import { isProof } from '../../shared/correction.ts'
import type { DoneWhen } from '../../shared/done-when.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Repository } from '../../shared/observation.ts'
import { isVerifyProof } from '../../shared/proof.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { unnamedFiles } from '../audit/read/files.ts'
import { auditOf, codeOf, type LoadedSession } from '../sessions/open.ts'
import type { RepositoryName } from './repository.ts'
import { doneWhenOfStay, type LastRun, lastRunsOf } from './stay-checks.ts'
import { type Stay, staysOf } from './stays.ts'

/** Times are on its machine's clock, but for `lastActivityAt`. */
export interface Contribution {
  agentId: string
  sessionId: string
  /** Outlasts the renaming of the machine. */
  machineId: string
  machine: string
  repository: RepositoryName
  remotes: Repository['remotes']
  /** Where it worked, then the main checkout. */
  folders: string[]
  /** Null on a detached HEAD. */
  branch: string | null
  /** False once the session has gone on to another branch. */
  current: boolean
  /** When it last wrote anything on this branch. */
  until: number
  /** The same on the observer's clock. */
  lastActivityAt: number
  /** When it last edited a file or made a commit. Null if it did neither. */
  changedAt: number | null
  commits: Stay['commits']
  /** Its turns that ran commands, if it shows no change. A script may have made one. */
  ran?: { from: number; until: number }[]
  /** Absolute paths. */
  edited: string[]
  /** How its code stands, whatever it said of it. `checkedAt` is the time of the deciding check. */
  standing: Pick<Judgement, 'verdict' | 'why'> & { editedAt: number | null; checkedAt: number | null }
  /** The newest claim. It is `overtaken` once the session has edited or proven something since. */
  claim: (Pick<Claim, 'verdict' | 'why' | 'rule' | 'caveats' | 'at'> & { overtaken: boolean }) | null
  doneWhen?: DoneWhen
  /** What it ran after its last edit, which can meet another session's Done when. */
  lastRuns?: LastRun[]
  /** The trees on which Verify now last passed. */
  provenTrees: string[]
  title: string | null
  issue: { number: number; url: string; title: string | null } | null
  working: boolean
  /** How its run went wrong, as a sentence. */
  failure: string | null
}

type Row = Pick<
  AgentView,
  'id' | 'sessionId' | 'machine' | 'cwd' | 'lastActivityAt' | 'title' | 'issue' | 'state' | 'attention' | 'outcome'
>

export interface SessionInput {
  view: Row
  loaded: LoadedSession
  checkout: Repository | null
  machineId: string
  repository: RepositoryName
}

/** None for a session outside a repository. One that changed nothing is there too, since its checks can prove others' work. */
export function contributionsOf(input: SessionInput): Contribution[] {
  const { view, loaded, checkout } = input
  if (!checkout || loaded.problem !== null) return []
  const endedAt = loaded.children.reduce((at, { ledger }) => Math.max(at, ledger.at), loaded.root.ledger.at)
  const audit = auditOf(loaded)
  const { claims, provenInTurn = 0 } = audit
  const merges = [loaded.root, ...loaded.children].flatMap(({ clues }) => clues.merges ?? [])
  return staysOf(loaded, view.cwd, checkout.branch).map((stay) => {
    const { branch, commits, edited, editTimes, from, until: to, leftAt } = stay
    const doneWhen = doneWhenOfStay(audit, stay)
    const until = Math.min(to, endedAt)
    const work = codeOf(loaded, leftAt)
    const claim = claims.findLast(({ at }) => at >= from && at < to)
    const merged = merges.filter((merge) => !merge.pulls && merge.from >= from && merge.from < leftAt)
    const times = editTimes.concat([...commits, ...merged].map((call) => call.until))
    // All parts of a command have the time of its start, though a check in it may have run after a merge in it.
    const began = work.check?.at ?? null
    const checkedAt = merges.find((merge) => merge.checked && merge.from === began)?.until ?? began
    const editedAt = work.lastEdit && editTimes.length > 0 ? work.lastEdit.at : null
    const contribution: Contribution = {
      ...originOf(input, checkout),
      branch,
      current: to === Infinity,
      until,
      lastActivityAt: view.lastActivityAt - (endedAt - until),
      changedAt: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : null,
      commits,
      ...(times.length === 0 && { ran: commandTurnsOf(loaded) }),
      edited: [...edited].filter((path) => posix.basename(path) !== unnamedFiles),
      standing: { verdict: work.verdict, why: work.why, editedAt, checkedAt },
      claim: claim
        ? {
            verdict: claim.verdict,
            why: claim.why,
            rule: claim.rule,
            caveats: claim.caveats,
            at: claim.at,
            overtaken: provenInTurn > claim.turn || (work.lastEdit?.at ?? 0) > claim.at,
          }
        : null,
      ...(doneWhen && { doneWhen }),
      lastRuns: lastRunsOf(loaded, Math.max(from, work.lastEdit?.at ?? 0), leftAt),
      provenTrees: provenTreesOf(loaded),
      title: null,
      issue: null,
      working: false,
      failure: null,
    }
    return withView(contribution, view)
  })
}

/** Brings in what changes without a new row in the transcript. `view` is null for a session that is no longer listed. */
export function withView(contribution: Contribution, view: Row | null): Contribution {
  if (!view) return { ...contribution, working: false }
  const named = { ...contribution, agentId: view.id, machine: view.machine, title: view.title ?? contribution.title }
  // The rest of a row is about the branch that the session is on now.
  if (!contribution.current || view.state === 'unknown') return named
  const { issue, state, attention, outcome } = view
  const known = contribution.issue?.number === issue?.number ? contribution.issue : null
  const isInMidTurn = state === 'working' || state === 'stalled' || attention?.cause === 'approval'
  return {
    ...named,
    issue: issue?.certain
      ? { number: issue.number, url: issue.url, title: issue.title ?? known?.title ?? null }
      : contribution.issue,
    working: isInMidTurn && outcome === null,
    failure: failureOf(view),
  }
}

function failureOf({ state, outcome, attention }: Row): string | null {
  const endings: [boolean, string][] = [
    [state === 'died', 'The agent died in mid-turn'],
    [outcome === 'blocked', 'The run ended blocked'],
    [outcome === 'gave-up', 'The run gave up'],
    [outcome === 'failed' || state === 'failed', 'The run failed'],
  ]
  const ending = endings.find(([holds]) => holds)?.[1]
  if (ending === undefined) return null
  const detail = excerpt(attention?.detail ?? '').replace(/\.$/, '')
  return detail === '' ? `${ending}.` : `${ending}: ${detail}.`
}

function commandTurnsOf({ root, children }: LoadedSession): NonNullable<Contribution['ran']> {
  return [root, ...children]
    .flatMap(({ ledger }) => ledger.turns.filter(({ shellCommands }) => shellCommands > 0))
    .map(({ at, endedAt }) => ({ from: at, until: endedAt }))
}

function provenTreesOf({ proofs }: LoadedSession): string[] {
  const answers = proofs
    .filter(isProof)
    .filter(isVerifyProof)
    .filter(({ result }) => result !== 'no-answer')
  const newest = new Map(answers.toSorted((a, b) => a.at - b.at).map((proof) => [proof.covers.tree, proof]))
  return [...newest.values()]
    .filter(({ result, proves, covers }) => result === 'passed' && !covers.lacks?.length && proves[0] !== 'lint')
    .map(({ covers }) => covers.tree)
}

/** Whose work it is, and where it was done. */
export function originOf(
  { view, machineId, repository }: Omit<SessionInput, 'loaded'>,
  { root, mainRoot, remotes }: NonNullable<SessionInput['checkout']>,
): Pick<Contribution, 'agentId' | 'sessionId' | 'machineId' | 'machine' | 'repository' | 'remotes' | 'folders'> {
  return {
    agentId: view.id,
    sessionId: view.sessionId,
    machineId,
    machine: view.machine,
    repository,
    remotes,
    folders: mainRoot ? [root, mainRoot] : [root],
  }
}
