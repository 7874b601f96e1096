/** What the app and the CLI give the engine, and get from it. */
import type { Config, Secrets } from '../../shared/config.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { engineRequests, Handlers } from '../../shared/ipc.ts'
import type { SshTarget } from '../../shared/machine.ts'
import type { Notice } from '../../shared/notice.ts'
import type { TmuxPane } from '../../shared/observation.ts'
import type { Problem, Snapshot } from '../../shared/snapshot.ts'

export interface EngineOptions {
  /** Who delivers the notices. The app and `vantage watch` each remember what they announced. */
  receiver: 'app' | 'watch'
  /** HOME, PATH, VANTAGE_HOME and the rest, for the engine and the programs that it starts. */
  environment: NodeJS.ProcessEnv
  secrets: Secrets
  /** How a hook runs the CLI on this machine, as a command and its first arguments, and the CLI's single file. */
  cli: { command: string[]; file: string }
  /** At the start and on each change. */
  onSnapshot(snapshot: Snapshot): void
  onConfig?(config: Config): void
  onNotice(notice: Notice): void
}

/** How to get to a session in a terminal. */
export interface Whereabouts {
  /** Null on this machine. */
  ssh: SshTarget | null
  sshConfigFile: string | null
  cwd: string
  /** The pane of the running session, if it is in tmux. */
  pane: TmuxPane | null
  /** The terminal device of the running session. */
  tty: string | null
  live: boolean
  resumeCommand: string[]
  /** For a running session that has no terminal of its own. */
  attachCommand?: string[]
}

export interface Engine {
  snapshot(): Snapshot
  config(): Config
  readonly paths: { configFile: string; dataFolder: string }
  readonly requests: Handlers<keyof typeof engineRequests>
  whereabouts(agentId: string, message?: string): Promise<Whereabouts>
  /** The checks of `vantage doctor` that need no desktop. */
  diagnose(): Promise<Diagnosis[]>
  /** A report for a bug tracker, with no secrets and no transcript text. */
  diagnostics(checks: Diagnosis[]): Promise<string>
  power(event: 'suspend' | 'resume' | 'on-battery' | 'on-ac'): void
  /** While a window is on screen, machines are asked more often whether they are still there. */
  setAttended(attended: boolean): void
  /** Call after a token has changed. */
  secretsChanged(): void
  /** Shows a fault of the shell's own in the snapshot. Null clears it. */
  setProblem(kind: Problem['kind'], text: string | null): void
  stop(): Promise<void>
}
