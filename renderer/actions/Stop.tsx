/** Interrupts a working agent. */
import './actions.css'
import { CircleStop } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentView } from '../../shared/snapshot.ts'
import { request } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { useSending } from './sending.ts'

export function canStop({ state, inApp }: AgentView): boolean {
  return (state === 'working' || state === 'stalled') && !inApp
}

export function Stop({ agent, onStopped }: { agent: AgentView; onStopped?: () => void }): ReactNode {
  const sending = useSending(agent.machine, (succeeded) => succeeded && onStopped?.())
  if (!canStop(agent)) return null
  return (
    <div className="request">
      <div className="action-buttons">
        <output>
          {sending.busy
            ? 'Waiting for the agent…'
            : `Stop interrupts ${agent.label}. Its edits and its session are kept.`}
        </output>
        <Button
          icon={CircleStop}
          busy={sending.busy}
          onPress={() => sending.send(() => request('stop', { agentId: agent.id }))}
        >
          Stop
        </Button>
      </div>
      {sending.firstUse}
    </div>
  )
}
