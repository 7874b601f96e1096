/** How each batch of headless runs stands. Rows hold no tally, since one more run would change every one of them. */
import type { AgentView, Batch } from './snapshot.ts'

/** By id. */
export function batchesIn(agents: AgentView[]): Map<string, Batch> {
  const batches = new Map<string, Batch>()
  for (const { batch: own, outcome, retriedBy } of agents) {
    if (!own) continue
    const batch = batches.get(own.id) ?? {
      ...own,
      runs: 0,
      running: 0,
      retried: 0,
      outcomes: { succeeded: 0, blocked: 0, 'gave-up': 0, failed: 0 },
    }
    batches.set(own.id, batch)
    batch.runs++
    if (retriedBy) batch.retried++
    else if (outcome) batch.outcomes[outcome]++
    else batch.running++
  }
  return batches
}
