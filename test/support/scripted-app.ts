// The real shell and windows on an engine that a test scripts, for states that are slow or impossible to bring about.
import { launch } from '../../electron/desktop/lifecycle.ts'
import { startShell } from '../../electron/desktop/shell.ts'
import type { Engine, EngineOptions, Whereabouts } from '../../electron/engine/contract.ts'
import { vantagePaths } from '../../electron/store/paths.ts'
import { configSchema, type ConfigText } from '../../shared/config.ts'
import { engineRequests, type Replies } from '../../shared/ipc.ts'
import { objectOf } from '../../shared/json.ts'
import type { Notice } from '../../shared/notice.ts'
import type { Snapshot } from '../../shared/snapshot.ts'

export interface Script {
  snapshot?: Partial<Snapshot>
  config?: ConfigText
  /** By request name. `{ error }` makes the request fail. */
  replies?: { [Name in keyof Replies]?: Replies[Name] | { error: string } }
  whereabouts?: Whereabouts
  notice?: Notice
}

export interface Scripted {
  play(script: Script): void
  calls: [string, ...unknown[]][]
  secrets: EngineOptions['secrets']
}

async function scriptedEngine(options: EngineOptions): Promise<Engine> {
  const at = Date.now()
  const snapshot: Snapshot = {
    at,
    here: 'this machine',
    observer: { state: 'seeing', since: at, reason: null, away: null },
    tailscale: { state: 'disabled', detail: '', fix: null, apiProblem: null },
    machines: [],
    agents: [],
    heartbeats: [],
    quotas: [],
    problems: [],
    work: [],
    snoozes: [],
    awaited: [],
    digest: null,
  }
  const state = {
    config: configSchema.parse({}),
    replies: {} as Record<string, unknown>,
    whereabouts: {} as Whereabouts,
  }
  const calls: Scripted['calls'] = []
  const recorded =
    (name: string) =>
    (...values: unknown[]) => {
      calls.push([name, ...values])
      const { error } = objectOf(state.replies[name])
      if (typeof error === 'string') throw new Error(error)
      return state.replies[name]
    }
  function play(script: Script) {
    Object.assign(snapshot, script.snapshot)
    Object.assign(state.replies, script.replies)
    if (script.config) state.config = configSchema.parse(script.config)
    if (script.whereabouts) state.whereabouts = script.whereabouts
    options.onSnapshot(snapshot)
    if (script.notice) options.onNotice(script.notice)
  }
  Object.assign(globalThis, { scripted: { play, calls, secrets: options.secrets } })
  return {
    snapshot: () => snapshot,
    config: () => state.config,
    paths: vantagePaths(),
    requests: Object.fromEntries(
      Object.keys(engineRequests).map((name) => [name, recorded(name)]),
    ) as Engine['requests'],
    whereabouts: async () => state.whereabouts,
    diagnose: async () => (state.replies.doctor ?? []) as Replies['doctor'],
    diagnostics: async (checks) => JSON.stringify(checks),
    power: recorded('power'),
    setAttended: recorded('setAttended'),
    secretsChanged: recorded('secretsChanged'),
    setProblem: recorded('setProblem'),
    stop: async () => {},
  }
}

launch((environment) => startShell(scriptedEngine, environment))
