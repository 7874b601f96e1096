import type { ReactNode } from 'react'
import type { AgentView } from '../../shared/snapshot.ts'
import { counted } from '../../shared/wording.ts'
import { perform, request } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { offerUndo } from '../window/Undo.tsx'

/** Takes these sessions off To review, and offers them back. No verdict changes. */
export function DismissAll({ agents }: { agents: AgentView[] }): ReactNode {
  const open = agents.filter(({ review }) => review.length > 0)
  if (open.length === 0) return null
  const items = open.flatMap(({ id: agentId, review }) => review.map(({ key }) => ({ agentId, key })))
  const dismiss = async (): Promise<void> => {
    await request('dismissAll', { items, on: true })
    offerUndo(`Dismissed ${counted(open.length, 'session')}`, () => request('dismissAll', { items, on: false }))
  }
  return (
    <Button look="link" onPress={() => perform(dismiss)}>
      Dismiss all
    </Button>
  )
}
