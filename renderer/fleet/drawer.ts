/** Which row of the popover has its answer box open. */
import { useState } from 'react'
import { takesMessage } from '../actions/SendBack.tsx'
import { canStop } from '../actions/Stop.tsx'
import type { Drawer } from './AgentRow.tsx'
import type { Entry } from './entries.ts'

/** A longer request would fill the popover, so it waits for a click. */
const briefRequest = 160

/** Names one pause of one agent, so that a choice made for it covers no later one. */
function occasionOf(entry: Entry): string | null {
  if (entry.type !== 'agent') return null
  const { id, state, attention, since } = entry.agent
  return state === 'needs-you' || takesMessage(entry.agent) || canStop(entry.agent)
    ? `${id} ${attention?.key ?? since}`
    : null
}

/** One at a time, as reading a whole request can cost an ssh login. Unless the user chooses, it is the longest wait's. */
export function useDrawer(entries: Entry[]): { drawerOf: (entry: Entry) => Drawer | undefined; openAt: number } {
  const [choice, setChoice] = useState<{ occasion: string; open: boolean } | null>(null)
  const chosenAt = choice ? entries.findIndex((entry) => occasionOf(entry) === choice.occasion) : -1
  const longestWait = entries.findIndex(
    (entry) => entry.type === 'agent' && entry.place === 'needs-you' && entry.agent.state === 'needs-you',
  )
  const first = entries[longestWait]
  const brief = first?.type === 'agent' && (first.agent.attention?.detail.length ?? 0) <= briefRequest
  const openAt = chosenAt < 0 ? (brief ? longestWait : -1) : choice?.open ? chosenAt : -1
  return {
    openAt,
    drawerOf(entry) {
      const occasion = entries.length > 0 && occasionOf(entry)
      const open = entry === entries[openAt]
      return occasion ? { open, toggle: () => setChoice({ occasion, open: !open }) } : undefined
    },
  }
}
