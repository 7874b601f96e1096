/** Keeps the index whole: takes over older records, masks by new rules, and notes the gates' stops. */
import type { Stopped } from '../../../shared/gate.ts'
import { numberOf, parseObject, stringOf } from '../../../shared/json.ts'
import { maskSecrets } from '../../../shared/secrets.ts'
import { agentKinds, agentStates, verdicts } from '../../../shared/vocabulary.ts'
import { maskingVersion } from '../masking.ts'
import type { StoredRecord } from '../records.ts'
import type { Store } from '../store.ts'
import { type NamedEntry, saveEntry } from './entries.ts'
import { wipeRemnants } from './hidden.ts'
import { takeOverPrompts } from './passages.ts'
import type { Tables } from './tables.ts'
import { partsOf } from './words.ts'

/** Format version 1 kept one record for each past session, with its last verdict and its number of cycles. */
export function takeOverHistory(tables: Tables, store: Store): void {
  takeOverPrompts(tables)
  store.handOver(['history', 'transcripts'], ([sessions = [], transcripts = []]) => {
    const paths = new Map(transcripts.map(({ key, value }) => [key, stringOf(parseObject(`{"path":${value}}`)?.path)]))
    tables.atomically(() => {
      for (const record of sessions) {
        const old = oldEntry(record, paths.get(record.key) ?? '')
        if (old && tables.all('SELECT 1 FROM sessions WHERE id = :id', { id: record.key }).length === 0)
          saveEntry(tables, { machine: old.machine, clockOffset: 0 }, old.entry)
      }
    })
  })
}

function oldEntry({ key, value, savedAt }: StoredRecord, path: string): { machine: string; entry: NamedEntry } | null {
  const old = parseObject(value)
  const kind = agentKinds.find((each) => each === old?.kind)
  const machine = stringOf(old?.machine)
  if (!old || !kind || machine === null) return null
  const at = numberOf(old.lastActivityAt) ?? savedAt
  const verdict = verdicts.find((each) => each === old.verdict)
  const sessionId = key.slice(`${machine}/${kind}/`.length)
  const title = stringOf(old.title)
  const unrecorded = { sentence: '', why: 'Its last claim. An earlier Vantage kept only the verdict.' }
  const entry: NamedEntry = {
    kind,
    sessionId,
    continues: [],
    source: path.endsWith('.db') ? `${path}#${sessionId}` : path,
    path,
    cwd: null,
    remote: null,
    repository: stringOf(old.project) ?? 'Unknown folder',
    guessed: true,
    branch: stringOf(old.branch),
    issue: null,
    title: title && maskSecrets(title),
    model: null,
    state: agentStates.find((each) => each === old.state) ?? 'unknown',
    problem: null,
    startedAt: null,
    lastActivityAt: at,
    changedAt: savedAt,
    passages: [],
    turns: [],
    claims: verdict
      ? [{ turn: 0, at, verdict, caveats: [], ...unrecorded, line: null, strength: null, command: null }]
      : [],
    cycles: Array.from({ length: numberOf(old.cycles) ?? 0 }, () => ({
      turn: 0,
      at,
      basis: 'inferred',
      cause: null,
      timeLost: 0,
    })),
    commits: [],
  }
  return { machine, entry }
}

export function maskIndex(tables: Tables): void {
  const version = maskingVersion()
  const [mark] = tables.all<{ value: string }>(`SELECT value FROM marks WHERE name = 'masking'`)
  if (mark?.value === version) return
  if (mark) {
    tables.define('masked', (text) => (typeof text === 'string' ? maskSecrets(text) : text))
    tables.define('parts_of', (text) => partsOf(String(text)))
    tables.atomically(() =>
      tables.exec(`UPDATE sessions SET title = masked(title);
        UPDATE claims SET sentence = masked(sentence), why = masked(why), command = masked(command);
        UPDATE words SET title = masked(title), prompts = masked(prompts), claims = masked(claims);
        INSERT INTO words (words) VALUES ('rebuild');
        UPDATE passages SET text = masked(text), parts = parts_of(masked(text)) WHERE text <> masked(text);
        INSERT INTO passages (passages) VALUES ('rebuild');
        DELETE FROM folds;
        DELETE FROM readings`),
    )
    wipeRemnants(tables)
  }
  tables.run(`INSERT OR REPLACE INTO marks VALUES ('masking', :version)`, { version })
}

/** The gates' own list is short. Each stop is tied to the turn that it interrupted, once that is in the index. */
export function noteStops(tables: Tables, machine: string, stopped: Stopped[]): void {
  if (stopped.length === 0) return
  tables.atomically(() => {
    for (const { at, gate, kind, cwd, transcript = null } of stopped)
      tables.run(
        `INSERT INTO stops (at, gate, machine, kind, cwd, source) SELECT :at, :gate, :machine, :kind, :cwd, :transcript
           WHERE NOT EXISTS (SELECT 1 FROM stops WHERE at = :at AND gate = :gate AND cwd = :cwd)`,
        { at, gate, machine, kind, cwd, transcript },
      )
    tables.run(`UPDATE stops SET session = found.n, turn = found.turn FROM (
        SELECT stops.rowid AS stop, s.n, t.turn, max(t.started_at) FROM stops
          JOIN sessions s ON s.machine = stops.machine AND s.kind = stops.kind
            AND iif(stops.source IS NULL, s.cwd = stops.cwd, s.path = stops.source)
          JOIN turns t ON t.session = s.n AND t.started_at <= stops.at AND t.at >= stops.at
          WHERE stops.session IS NULL AND stops.gate = 'stop' GROUP BY stops.rowid) AS found
      WHERE stops.rowid = found.stop`)
  })
}
