/** The runs that the app has started. A window asks how one stands, so a run outlasts its sheet. */
import { messageOf } from '../../../shared/errors.ts'
import type { VerifyProgress } from '../../../shared/verify.ts'
import { Cancelled, Refused } from '../outcome.ts'
import { type Verifier, verifyNow } from './verify.ts'

const mostOutput = 64_000
const mostKept = 20

export class VerifyRuns {
  readonly #runs = new Map<string, { progress: VerifyProgress; cancel: AbortController }>()

  progress(agentId: string): VerifyProgress | null {
    return this.#runs.get(agentId)?.progress ?? null
  }

  cancel(agentId: string): void {
    this.#runs.get(agentId)?.cancel.abort()
  }

  /** Resolves when the run has ended, however it did. */
  start(verifier: Verifier, id: string): Promise<void> {
    if (this.progress(verifier.agentId)?.state === 'running')
      throw new Refused('This session is being verified already.')
    const ended = [...this.#runs].filter(([, { progress }]) => progress.state !== 'running')
    for (const [agentId] of ended.slice(0, -mostKept)) this.#runs.delete(agentId)
    const entry = { progress: { state: 'running', output: '' } as VerifyProgress, cancel: new AbortController() }
    const onOutput = (text: string): void => {
      entry.progress.output = (entry.progress.output + text).slice(-mostOutput)
    }
    const running = verifyNow(verifier, { id, timeout: null, signal: entry.cancel.signal, onOutput })
    this.#runs.set(verifier.agentId, entry)
    return running.then(
      ({ proof }) => {
        entry.progress = { state: 'ended', output: entry.progress.output, proof }
      },
      (error: unknown) => {
        const { output } = entry.progress
        entry.progress =
          error instanceof Cancelled
            ? { state: 'cancelled', output }
            : { state: 'fell-short', output, error: messageOf(error) }
      },
    )
  }
}
