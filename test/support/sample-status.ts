import { configSchema } from '../../shared/config.ts'
import type { Observation, ProcessInfo, Repository } from '../../shared/observation.ts'
import type { AuditSummary } from '../../shared/snapshot.ts'
import { MachineSessions } from '../../electron/sessions/machine-sessions.ts'
import { localFiles } from '../../electron/probe/local-files.ts'
import { agentView } from '../../electron/status/agent-view.ts'
import { lastActivityOf } from '../../electron/status/observed-session.ts'

function processOf(process: Partial<ProcessInfo>): ProcessInfo {
  const unset = { startedAt: null, startTicks: null, tty: null, cwd: null, pane: null }
  return {
    pid: 1,
    parentPid: 0,
    user: 'dev',
    reach: 'own',
    name: '',
    args: '',
    openFiles: [],
    environment: {},
    ...unset,
    ...process,
  }
}

export interface SampleOptions {
  after?: number
  now?: number
  config?: object
  /** What every pane shows. */
  screen?: string | null
  /** The processes of a look before this one. */
  earlier?: Partial<ProcessInfo>[]
  checkout?: Repository
  audit?: AuditSummary
}

/**
 * The rows that the real fold and status code give for the session files under `home` and the given processes, oldest
 * first. A checkout keeps no file times, so each source counts as written at its last event. The time is `after`
 * milliseconds past the newest event, or `now`.
 */
export async function sampleStatus(
  home: string,
  processes: Partial<ProcessInfo>[] = [],
  { after = 15_000, now, config: written = {}, screen = null, earlier, checkout, audit }: SampleOptions = {},
) {
  const config = configSchema.parse(written)
  const files = localFiles(home)
  const machine = new MachineSessions(config.folders, Infinity, { checks: config.audit.checks, proofs: new Map() })
  const host = { user: 'dev', home, hostname: 'box', os: 'Linux', bootId: null, environment: {} }
  const seen: Observation = {
    host,
    checkedAt: 0,
    clockOffset: 0,
    processes: processes.map(processOf),
    files: [],
    heartbeats: {},
    gaps: [],
  }
  // The first pass learns of moved folders from the processes.
  for (let pass = 0; pass < 2; pass++) {
    const listings = machine.plan([]).listings.map((listing) => files.list({ ...listing, maxAge: undefined }))
    seen.files = (await Promise.all(listings)).flat()
    await machine.update(seen, files)
  }
  for (const { source, situation } of machine.sources)
    source.changedAt = source.file.modifiedAt = situation.last?.at ?? 0
  const newest = Math.max(
    0,
    ...machine.sources.map(({ source }) => source.changedAt),
    ...seen.processes.map(({ startedAt }) => startedAt ?? 0),
  )
  seen.checkedAt = now ?? newest + after
  if (earlier) machine.sessions({ ...seen, processes: earlier.map(processOf) }, seen.checkedAt)
  machine.sessions(seen, seen.checkedAt)
  await machine.peek({ files, screen: async () => screen })
  return machine
    .sessions(seen, seen.checkedAt)
    .sort((a, b) => lastActivityOf(a) - lastActivityOf(b))
    .map((session) =>
      agentView(session, { machine: 'box', now: seen.checkedAt, clockOffset: 0, config }, { checkout, audit }),
    )
}
