/** Every past session within `history`, in tables that can be searched and counted. Any call can throw, as on a full disk. */
import type { Config } from '../../../shared/config.ts'
import type { Stopped } from '../../../shared/gate.ts'
import type {
  HistoryChoices,
  HistoryPage,
  HistoryQuery,
  LeftOut,
  LeftOutQuery,
  PastFindings,
} from '../../../shared/history.ts'
import type { Insights, InsightsQuery } from '../../../shared/insights.ts'
import type { StopQuery } from '../../../shared/stop-trace.ts'
import type { PriceList } from '../../../shared/usage.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import type { Findings } from '../../sessions/index-entry.ts'
import type { KeptFolds } from '../../sessions/kept-folds.ts'
import { isIgnored } from '../../status/ignore.ts'
import type { Store } from '../store.ts'
import { MachineCache } from './cache.ts'
import { type NamedEntry, type Origin, saveEntry } from './entries.ts'
import { foldsOf, type JudgedSession, judgedSessions, keepFolds, noteJudged } from './folds.ts'
import { expireHidden, leftOut, noteUnread, purgeHidden, type UnreadSession, wipeRemnants } from './hidden.ts'
import { historyChoices, pastFindings, searchHistory } from './history.ts'
import { insightsOf } from './insights.ts'
import { mergedNames } from './merges.ts'
import { dropStrayTwins, followRenames } from './renames.ts'
import { type QueryOptions, type Scope, selectionOf } from './selection.ts'
import { type StoppedSession, stoppedSessions } from './stops.ts'
import { indexTables, type Tables } from './tables.ts'
import { maskIndex, noteStops, takeOverHistory } from './upkeep.ts'

type Settings = Pick<Config, 'history' | 'ignore' | 'app' | 'repositories'>

export interface IndexedSession {
  id: string
  sessionId: string
  machine: string
  kind: AgentKind
  path: string | null
  title: string | null
  gone: 0 | 1
}

export class SessionIndex {
  readonly #store: Store
  readonly #unready: Tables
  #ready = false

  constructor(dataFolder: string, store: Store) {
    this.#store = store
    this.#unready = indexTables(dataFolder)
  }

  get #tables(): Tables {
    followRenames(this.#unready, this.#store.names.renames)
    if (!this.#ready) {
      maskIndex(this.#unready)
      takeOverHistory(this.#unready, this.#store)
      this.#ready = true
    }
    return this.#unready
  }

  get writes(): number {
    return this.#unready.writes
  }

  /** What damage to the file took. Any query can be the one that finds damage, so ask afterwards. */
  get losses(): string[] {
    return this.#unready.losses
  }

  search(query: HistoryQuery, settings: Settings): HistoryPage {
    return searchHistory(this.#tables, query, this.#options(settings))
  }

  choices(repository: string | undefined, settings: Settings): HistoryChoices {
    return historyChoices(this.#tables, repository, this.#options(settings))
  }

  findings(id: string, settings: Settings): PastFindings | null {
    return pastFindings(this.#tables, id, this.#options(settings))
  }

  insights(query: InsightsQuery, settings: Settings, now: number, prices: PriceList): Insights {
    return insightsOf(this.#tables, query, { ...this.#options(settings), prices }, now)
  }

  leftOut(query: LeftOutQuery, settings: Settings): LeftOut {
    return leftOut(this.#tables, query, this.#scope(settings))
  }

  whereIs(id: string): { machine: string; kind: AgentKind; path: string } | null {
    const sql = 'SELECT machine, kind, path FROM sessions WHERE id = :id'
    return this.#tables.all<{ machine: string; kind: AgentKind; path: string }>(sql, { id })[0] ?? null
  }

  /** All that are not hidden, the newest first. */
  sessions(settings: Settings): IndexedSession[] {
    const { sql, values } = selectionOf(this.#tables, {}, this.#options(settings))
    const columns = 'id, session_id AS sessionId, machine, kind, path, title, gone'
    return this.#tables.all(`${sql} SELECT ${columns} FROM chosen ORDER BY last_activity_at DESC`, values)
  }

  stoppedSessions(stops: StopQuery[]): (StoppedSession | null)[] {
    return stoppedSessions(this.#tables, stops)
  }

  cache(machine: string): MachineCache {
    return new MachineCache(this.#tables, machine)
  }

  atomically(work: () => void): void {
    this.#tables.atomically(work)
  }

  save(origin: Origin, entry: NamedEntry, folds: KeptFolds | null = null): void {
    this.atomically(() => {
      if (saveEntry(this.#tables, origin, entry) && entry.problem === null)
        keepFolds(this.#tables, origin, entry, folds)
    })
  }

  judgedSessions(): JudgedSession[] {
    return judgedSessions(this.#tables)
  }

  foldsOf(id: string): Uint8Array | null {
    return foldsOf(this.#tables, id)
  }

  noteJudged(id: string, judged: string, findings: Findings | null): void {
    this.atomically(() => noteJudged(this.#tables, id, judged, findings))
  }

  /** For a session that another now stands for. */
  forget(id: string): void {
    this.#tables.run('DELETE FROM sessions WHERE id = :id', { id })
  }

  /** Call once all of a machine's sessions are in. */
  noteRead(machine: string, home: string, now: number): void {
    this.#tables.run('INSERT OR REPLACE INTO machines VALUES (:machine, :home, :now)', { machine, home, now })
  }

  /** `present` are the keys of the sources that a machine still has below these folders. */
  notePresent(machine: string, folders: string[], present: string[]): void {
    const values = { machine, folders: JSON.stringify(folders), present: JSON.stringify(present) }
    const absent = 'NOT IN (SELECT value FROM json_each(:present))'
    const below = (column: string): string =>
      `machine = :machine AND EXISTS (SELECT 1 FROM json_each(:folders) WHERE instr(${column}, json_each.value || '/') = 1)`
    this.atomically(() => {
      this.#tables.run(
        `UPDATE sessions SET gone = NOT gone WHERE gone <> (source ${absent}) AND ${below('source')}`,
        values,
      )
      for (const table of ['headings', 'readings'])
        this.#tables.run(`DELETE FROM ${table} WHERE key ${absent} AND ${below(`${table}.key`)}`, values)
    })
  }

  noteUnread(machine: string, sessions: UnreadSession[]): void {
    noteUnread(this.#tables, machine, sessions)
  }

  /** When each machine was last read whole. */
  readAt(): Map<string, number> {
    const rows = this.#tables.all<{ name: string; at: number }>('SELECT name, read_at AS at FROM machines')
    return new Map(rows.map(({ name, at }) => [name, at]))
  }

  dropRenamed(known: string[]): void {
    dropStrayTwins(this.#tables, known)
  }

  noteStops(machine: string, stopped: Stopped[], settings: Settings): void {
    const scope = this.#scope(settings)
    noteStops(
      this.#tables,
      machine,
      stopped.filter(({ cwd }) => !scope.isIgnored(cwd)),
    )
  }

  /** What the running app or `vantage watch` says that the index lacks. */
  get gaps(): string[] {
    const sql = `SELECT each.value FROM marks, json_each(marks.value) each WHERE name = 'gaps'`
    return this.#tables.all<{ value: string }>(sql).map(({ value }) => value)
  }

  set gaps(gaps: string[]) {
    this.#tables.run(`INSERT OR REPLACE INTO marks VALUES ('gaps', :gaps)`, { gaps: JSON.stringify(gaps) })
  }

  /** `ran` is the running time since the last call. With none, this only notes what is hidden and what is back. */
  expire(settings: Settings, ran: number): void {
    if (expireHidden(this.#tables, this.#scope(settings), ran).ignored === 0) return
    // Folds that were saved before a folder was ignored hold its prompts. Those of old sessions have expired.
    this.#store.dropFolds()
    wipeRemnants(this.#tables)
  }

  /** Deletes the hidden sessions, if there are as many as the user was told. */
  purge(shown: number, settings: Settings): void {
    purgeHidden(this.#tables, this.#scope(settings), shown)
    this.#store.dropFolds()
    wipeRemnants(this.#tables)
  }

  close(): void {
    this.#unready.close()
  }

  #scope({ history, ignore }: Settings): Scope {
    const homes = this.#tables.all<{ home: string }>('SELECT DISTINCT home FROM machines')
    return { oldest: Date.now() - history, isIgnored: (cwd) => homes.some(({ home }) => isIgnored(cwd, ignore, home)) }
  }

  #options(settings: Settings): QueryOptions {
    return {
      ...this.#scope(settings),
      privacy: settings.app.privacy,
      merges: mergedNames(settings.repositories.merge),
      corrections: this.#store.corrections.all(),
    }
  }
}
