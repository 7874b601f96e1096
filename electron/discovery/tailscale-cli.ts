/** Finds the Tailscale command and asks it for the status. */
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { formatDuration, hour, minute } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { parseStatus, type Condition, type TailscaleStatus } from './tailscale-status.ts'

export interface CliAnswer extends TailscaleStatus {
  command: string | null
}

/** An app opened from the Finder has none of these in its PATH. */
const usualPlaces = [
  '/Applications/Tailscale.app/Contents/MacOS/Tailscale',
  '~/Applications/Tailscale.app/Contents/MacOS/Tailscale',
  '/usr/local/bin/tailscale',
  '/opt/homebrew/bin/tailscale',
  '~/go/bin/tailscale',
  '/usr/bin/tailscale',
  '/snap/bin/tailscale',
]

/** A command that never gave a status may be opening a window each time that it runs, so its rests grow longer. */
const rests = { first: minute, longest: 4 * hour }

export class TailscaleCli {
  readonly #environment: NodeJS.ProcessEnv
  readonly #timeout: number
  readonly #signal: AbortSignal
  readonly #resting = new Map<string, { until: number; length: number; answer: CliAnswer }>()
  #working: string | null = null

  constructor(environment: NodeJS.ProcessEnv, timeout: number, signal: AbortSignal) {
    this.#environment = environment
    this.#timeout = timeout
    this.#signal = signal
  }

  forgetFailures(): void {
    this.#resting.clear()
  }

  async status(configured: string | undefined, now: number): Promise<CliAnswer> {
    const found = this.#candidates(configured)
    const commands = this.#working !== null && found.includes(this.#working) ? [this.#working] : found
    const failures: CliAnswer[] = []
    for (const command of commands) {
      const rest = this.#resting.get(command)
      if (rest && now < rest.until) {
        failures.push(rest.answer)
        continue
      }
      const { answer, hasStatus } = await this.#run(command)
      if (hasStatus) {
        this.#working = command
        return answer
      }
      if (answer.condition.state === 'failed' && command !== this.#working) {
        const length = Math.min(rest ? rest.length * 2 : rests.first, rests.longest)
        this.#resting.set(command, { until: now + length, length, answer })
      }
      failures.push(answer)
    }
    return (
      failures[0] ??
      withoutStatus(null, {
        state: 'missing',
        detail: configured ? `There is no Tailscale command at ${configured}.` : 'Tailscale is not installed.',
        fix: configured ? 'Correct tailscale.cli in the config.' : 'Install Tailscale, or add machines by ssh address.',
      })
    )
  }

  #candidates(configured: string | undefined): string[] {
    const folders = (this.#environment.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder))
    const inPath = folders.map((folder) => path.join(folder, configured ?? 'tailscale'))
    const usual = usualPlaces.map((place) => place.replace('~', () => this.#environment.HOME ?? ''))
    const places = configured === undefined ? [...inPath, ...usual] : configured.includes('/') ? [configured] : inPath
    return [...new Set(places.flatMap((place) => executable(place) ?? []))]
  }

  #run(command: string): Promise<{ answer: CliAnswer; hasStatus: boolean }> {
    // Without this variable the macOS app's binary starts its window instead of answering.
    const env = { ...this.#environment, TAILSCALE_BE_CLI: '1' }
    const limits = { timeout: this.#timeout, killSignal: 'SIGKILL', maxBuffer: 64 * 1024 * 1024 } as const
    return new Promise((resolve) => {
      execFile(command, ['status', '--json'], { env, signal: this.#signal, ...limits }, (error, stdout, stderr) => {
        const status = parseStatus(stdout)
        const said = error?.killed
          ? `no answer in ${formatDuration(this.#timeout)}`
          : stderr || stdout || error?.message
        const answer = status ? { ...status, command } : withoutStatus(command, failure(command, said ?? 'no output'))
        resolve({ answer, hasStatus: status !== null })
      }).stdin?.end()
    })
  }
}

function failure(command: string, said: string): Condition {
  if (/failed to connect to local/i.test(said)) {
    return { state: 'stopped', detail: 'Tailscale is not running.', fix: 'Open Tailscale, or start tailscaled.' }
  }
  return {
    state: 'failed',
    detail: `${command} gave no status: ${excerpt(said)}`,
    fix: 'Check that `tailscale status` works in a terminal, or set tailscale.cli in the config.',
  }
}

function withoutStatus(command: string | null, condition: Condition): CliAnswer {
  return { command, condition, self: null, peers: [], userspace: false }
}

function executable(place: string): string | null {
  try {
    fs.accessSync(place, fs.constants.X_OK)
    if (!fs.statSync(place).isFile()) return null
    // The macOS app's binary crashes when run through a link, while a snap's link must keep its name.
    const real = fs.realpathSync(place)
    return real.includes('.app/Contents/MacOS/') ? real : place
  } catch {
    return null
  }
}
