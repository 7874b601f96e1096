/** The offer to check a claim instead of believing it. */
import { type ReactNode, useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react'
import type { Claim } from '../../shared/audit.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { cell } from '../bridge/cell.ts'
import { Button } from '../controls/Button.tsx'
import { Row } from '../page/Rows.tsx'
import { RunResult, WithoutChangeResult } from './RunResult.tsx'
import { VerifySheet } from './VerifySheet.tsx'

/** The popover has no room for the sheet, so it opens the agent's page with this set. */
const asked = cell<string | null>(null)
window.vantage.on('page', (page) => asked.set('verify' in page ? page.id : null))

export function VerifyNow({ agent, claim }: { agent: AgentView; claim: Claim }): ReactNode {
  const guard = useActionsGuard(agent.machine)
  const [open, setOpen] = useState(false)
  const start = (): void => guard.run(() => setOpen(true))
  const isAsked = useSyncExternalStore(asked.subscribe, asked.get) === agent.id
  const take = useEffectEvent(() => {
    asked.set(null)
    start()
  })
  useEffect(() => (isAsked ? take() : undefined), [isAsked])
  const { verifyNow, check } = claim
  return (
    <div className="cards">
      {verifyNow && verifyNow.at !== check?.at ? (
        <RunResult proof={verifyNow} />
      ) : (
        verifyNow?.withoutChange && <WithoutChangeResult {...verifyNow.withoutChange} />
      )}
      <div className="card padded">
        <Row
          title="Don’t take its word"
          end={<Button onPress={start}>{verifyNow ? 'Verify again…' : 'Verify now…'}</Button>}
        >
          Runs the project’s checks{claim.doneWhen?.standing && ' and your Done when'} on {oneLine(agent.machine)}, in a
          clean checkout. You see the commands first.
        </Row>
      </div>
      {guard.sheet}
      {open && <VerifySheet agent={agent} onClose={() => setOpen(false)} />}
    </div>
  )
}
