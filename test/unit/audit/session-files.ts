import { readToEnd } from '../../../electron/agents/identify.ts'
import { locateSessions } from '../../../electron/agents/locate.ts'
import { agents } from '../../../electron/agents/registry.ts'
import { emptyLedger, recordEvent } from '../../../electron/audit/ledger.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { SessionEvent } from '../../../shared/events.ts'

/** The ledgers of each root session at or below a path. */
export async function ledgersAt(path: string) {
  const files = localFiles('/')
  const sessions = []
  for (const { agent, root, children } of (await locateSessions(agents, files, [path])).found) {
    const ledgers = []
    for (const { source } of [root, ...children]) {
      const ledger = emptyLedger()
      const sink = { event: (event: SessionEvent) => recordEvent(ledger, event, { checks: [] }), restart() {} }
      await readToEnd(agent.open({ from: 'start' }), files, source, sink)
      ledgers.push(ledger)
    }
    sessions.push({ kind: agent.kind, root: ledgers[0]!, children: ledgers.slice(1) })
  }
  return sessions
}
