/** The runs that the app has started, one at a time on each machine. A window asks how one stands, so a run outlasts its sheet. */
import { messageOf } from '../../../shared/errors.ts'
import { isUnderWay, type VerifyProgress } from '../../../shared/verify.ts'
import { Cancelled, Refused } from '../outcome.ts'
import { type Verifier, verifyNow } from './verify.ts'

const mostOutput = 64_000
const mostKept = 20

export class VerifyRuns {
  readonly #runs = new Map<string, { progress: VerifyProgress; cancel: AbortController }>()
  /** The end of each machine's last run. Checks that ran side by side would contend for ports and processors. */
  readonly #turns = new WeakMap<Verifier['member'], Promise<void>>()
  readonly #verify: typeof verifyNow

  constructor(verify = verifyNow) {
    this.#verify = verify
  }

  progress(agentId: string): VerifyProgress | null {
    return this.#runs.get(agentId)?.progress ?? null
  }

  cancel(agentId: string): void {
    const entry = this.#runs.get(agentId)
    entry?.cancel.abort()
    if (entry?.progress.state === 'queued') entry.progress = { state: 'cancelled', output: '' }
  }

  /** Resolves when the run has ended, however it did. */
  start(verifier: Verifier, id: string, withoutChange = false): Promise<void> {
    if (isUnderWay(this.progress(verifier.agentId))) throw new Refused('This session is being verified already.')
    const ended = [...this.#runs].filter(([, { progress }]) => !isUnderWay(progress))
    for (const [agentId] of ended.slice(0, -mostKept)) this.#runs.delete(agentId)
    const entry = { progress: { state: 'queued', output: '' } as VerifyProgress, cancel: new AbortController() }
    const { signal } = entry.cancel
    const onOutput = (text: string): void => {
      entry.progress.output = (entry.progress.output + text).slice(-mostOutput)
    }
    const run = async (): Promise<void> => {
      if (signal.aborted) return
      entry.progress = { state: 'running', output: '' }
      try {
        const { proof } = await this.#verify(verifier, { id, timeout: null, withoutChange, signal, onOutput })
        entry.progress = { state: 'ended', output: entry.progress.output, proof }
      } catch (error) {
        const { output } = entry.progress
        entry.progress =
          error instanceof Cancelled
            ? { state: 'cancelled', output }
            : { state: 'fell-short', output, error: messageOf(error) }
      }
    }
    this.#runs.set(verifier.agentId, entry)
    const turn = (this.#turns.get(verifier.member) ?? Promise.resolve()).then(run)
    this.#turns.set(verifier.member, turn)
    return turn
  }
}
