/** Puts sessions into the index. */
import { crc32 } from 'node:zlib'
import type { Findings, IndexEntry } from '../../sessions/index-entry.ts'
import { agentIdOf } from '../../status/agent-view.ts'
import { savePassages } from './passages.ts'
import type { Tables, Values } from './tables.ts'
import { indexable } from './words.ts'

export interface Origin {
  machine: string
  /** The machine's clock minus the observer's. */
  clockOffset: number
}

/** `guessed` says that git could not name the repository, and `ofWorktree` that a worktree's path then did. */
export type NamedEntry = IndexEntry & { repository: string; guessed: boolean; ofWorktree?: boolean }

/** Two measurements of another machine's clock differ by up to this. */
const clockNoise = 2000

// What only watching or the folder could tell is not lost when the transcript is read again. A worktree's
// repository does replace a name that is just another part of the worktree's path.
const saveSession = `INSERT INTO sessions (id, machine, kind, session_id, source, path, cwd, repository, branch, issue, title,
    model, state, problem, started_at, last_activity_at, changed_at, fingerprint)
  VALUES (:id, :machine, :kind, :sessionId, :source, :path, :cwd, :repository, :branch, :issue, :title,
    :model, :state, :problem, :startedAt, :lastActivityAt, :changedAt, :fingerprint)
  ON CONFLICT DO UPDATE SET source = :source, path = :path, cwd = :cwd, model = :model, problem = :problem, gone = 0,
    repository = iif(:guessed AND NOT (:ofWorktree AND instr(:cwd || '/', '/' || repository || '/')), repository, :repository),
    branch = coalesce(:branch, branch), issue = coalesce(:issue, issue),
    title = :title, state = iif(:state = 'unknown' AND state = 'died', state, :state), started_at = :startedAt,
    last_activity_at = :lastActivityAt, changed_at = :changedAt, fingerprint = :fingerprint
  RETURNING n`

// A transcript that has become illegible does not take away the claims that were read from it.
const noteProblem = `UPDATE sessions SET problem = :problem, changed_at = max(changed_at, :changedAt), fingerprint = :fingerprint
  WHERE id = :id AND EXISTS (SELECT 1 FROM claims WHERE session = n)`

// Nor does one that was cut short, or put back from a backup. After a rewind there is less too, but it ends no earlier.
const holdsMore = `SELECT 1 FROM sessions WHERE id = :id AND last_activity_at > :endedAt
  AND (SELECT count(*) FROM turns WHERE session = n) + (SELECT count(*) FROM claims WHERE session = n) > :rowCount`

const saveRows = {
  turns: 'INSERT INTO turns VALUES (:n, :turn, :startedAt, :at, :compactions, :tokens, :cost, :place, :usage)',
  claims: `INSERT INTO claims VALUES (:n, :turn, :at, :verdict, :caveats, :sentence, :why, :line, :strength, :command, :place)`,
  cycles: 'INSERT INTO cycles VALUES (:n, :turn, :at, :cause, :timeLost, :place, :basis)',
  commits: 'INSERT INTO commits VALUES (:n, :turn, :at, :verdict, :pushVerdict, :place)',
}

/** Writes only if something changed. Returns whether the index now holds this entry. Call it within a transaction. */
export function saveEntry(tables: Tables, { machine, clockOffset }: Origin, given: NamedEntry): boolean {
  const id = agentIdOf(machine, given)
  const fingerprint = `${given.changedAt} ${crc32(JSON.stringify(given))}`
  if (
    tables.all('SELECT 1 FROM sessions WHERE id = :id AND fingerprint = :fingerprint', { id, fingerprint }).length > 0
  )
    return true
  const ours = (at: number): number => onOurClock(at, clockOffset)
  // Either clock may be the wrong one, so a session's age counts from the later of the two.
  const written = Math.max(given.changedAt, given.lastActivityAt)
  const changedAt = Math.max(ours(written), whole(written))
  const { problem } = given
  if (problem !== null && tables.run(noteProblem, { id, fingerprint, changedAt, problem }) > 0) return false
  const entry = withoutCopiedTurns(tables, id, given, clockOffset)
  const { passages, turns, claims, cycles, commits, continues: _, ...session } = entry
  const endedAt = ours(entry.lastActivityAt) + (clockOffset === 0 ? 0 : clockNoise)
  if (tables.all(holdsMore, { id, endedAt, rowCount: turns.length + claims.length }).length > 0) return false
  const [saved] = tables.all<{ n: number }>(saveSession, {
    ...session,
    id,
    machine,
    fingerprint,
    guessed: Number(entry.guessed),
    ofWorktree: Number(entry.ofWorktree ?? false),
    startedAt: entry.startedAt === null ? null : ours(entry.startedAt),
    lastActivityAt: ours(entry.lastActivityAt),
    changedAt,
  })
  if (!saved) return false
  const { n } = saved
  const turnRows = turns.map((turn) => ({
    ...turn,
    startedAt: ours(turn.startedAt),
    tokens: turn.tokens && whole(turn.tokens, 1e11),
    usage: JSON.stringify(turn.usage ?? []),
  }))
  replaceRows(tables, n, 'turns', turnRows, clockOffset)
  saveFindings(tables, n, { claims, cycles, commits }, clockOffset)
  tables.run(
    `INSERT OR REPLACE INTO words (rowid, place, title, prompts, claims)
       SELECT n, concat_ws(' ', :place, repository, branch, issue), :title, '', :claims FROM sessions WHERE n = :n`,
    {
      n,
      place: indexable([id, entry.cwd ?? '', entry.repository, entry.branch ?? '', entry.model ?? ''].join(' ')),
      title: indexable(entry.title ?? ''),
      claims: wordsOf(claims),
    },
  )
  savePassages(tables, n, entry.source, [...passages, { kind: 'title', text: entry.title ?? '', place: null }])
  return true
}

/** Gives a session new verdicts, for the turns that count for it. Call it within a transaction. */
export function replaceFindings(tables: Tables, n: number, findings: Findings, clockOffset: number): void {
  const [first] = tables.all<{ turn: number | null }>('SELECT min(turn) AS turn FROM turns WHERE session = :n', { n })
  const firstOwn = first?.turn ?? 0
  const own = <Row extends { turn: number }>(rows: Row[]): Row[] =>
    rows.filter(({ turn }) => turn >= firstOwn || firstOwn <= 1)
  const claims = own(findings.claims)
  saveFindings(tables, n, { claims, cycles: own(findings.cycles), commits: own(findings.commits) }, clockOffset)
  tables.run('UPDATE words SET claims = :claims WHERE rowid = :n AND claims <> :claims', { n, claims: wordsOf(claims) })
  tables.run('UPDATE sessions SET fingerprint = NULL WHERE n = :n', { n })
}

function saveFindings(tables: Tables, n: number, { claims, cycles, commits }: Findings, clockOffset: number): void {
  const rows = {
    claims: claims.map((claim) => ({ ...claim, caveats: JSON.stringify(claim.caveats) })),
    cycles: cycles.map((cycle) => ({ ...cycle, timeLost: whole(cycle.timeLost) })),
    commits,
  }
  for (const table of ['claims', 'cycles', 'commits'] as const) replaceRows(tables, n, table, rows[table], clockOffset)
}

function replaceRows(
  tables: Tables,
  n: number,
  table: keyof typeof saveRows,
  rows: (Values & { at: number })[],
  clockOffset: number,
): void {
  tables.run(`DELETE FROM ${table} WHERE session = :n`, { n })
  for (const [place, row] of rows.entries())
    tables.run(saveRows[table], { ...row, n, place, at: onOurClock(row.at, clockOffset) })
}

function onOurClock(at: number, clockOffset: number): number {
  return at > 0 ? whole(at - clockOffset) : 0
}

function wordsOf(claims: Findings['claims']): string {
  return indexable(claims.map(({ sentence }) => sentence).join('\n'))
}

/** Once a session's transcript is gone, a fork of it reads as the owner of the turns that it copied, and of their cost. */
function withoutCopiedTurns(tables: Tables, id: string, entry: NamedEntry, clockOffset: number): NamedEntry {
  const [known] = tables.all<{ ownFrom: number; cost: number | null }>(
    `SELECT fork.started_at AS ownFrom, (SELECT sum(cost) FROM turns WHERE session = original.n AND at <= fork.started_at) AS cost
       FROM sessions fork JOIN sessions original USING (repository, machine, kind)
       WHERE fork.id = :id AND fork.started_at > original.started_at AND original.gone AND NOT fork.gone
         AND abs(original.started_at - :startedAt) <= :slack`,
    { id, startedAt: (entry.startedAt ?? 0) - clockOffset, slack: clockOffset === 0 ? 0 : clockNoise },
  )
  if (!known) return entry
  const ownFrom = known.ownFrom + clockOffset
  const firstOwn = entry.turns.find(({ at }) => at >= ownFrom)?.turn ?? Infinity
  const own = <Row extends { turn: number }>(rows: Row[]): Row[] => rows.filter(({ turn }) => turn >= firstOwn)
  let carried = entry.turns.reduce(
    (left, { turn, cost }) => left - (turn < firstOwn ? (cost ?? 0) : 0),
    known.cost ?? 0,
  )
  const turns = own(entry.turns).map((turn) => {
    const part = Math.max(0, Math.min(carried, turn.cost ?? 0))
    carried -= part
    return { ...turn, cost: turn.cost && turn.cost - part }
  })
  return {
    ...entry,
    startedAt: ownFrom,
    turns,
    claims: own(entry.claims),
    cycles: own(entry.cycles),
    commits: own(entry.commits),
  }
}

/** A transcript can hold any number, and a strict table takes only whole ones that can be read back. */
function whole(value: number, most = 8e15): number {
  return Math.min(Math.round(value), most) || 0
}
