import type { WorkItem } from '../../shared/work.ts'
import { perform, request } from '../bridge/requests.ts'
import { offerUndo } from '../window/Undo.tsx'

/** Undoing a drop offers the one before it, so a key that was pressed too often loses nothing. */
const dropped: WorkItem[] = []

/** Takes work off the queue, and offers it back. Nothing changes in its repository. */
export function dropWork(item: WorkItem): void {
  perform(async () => {
    await request('dropWork', { id: item.id, on: true })
    if (dropped.at(-1)?.id !== item.id) dropped.push(item)
    offerLast()
  })
}

function offerLast(): void {
  const item = dropped.at(-1)
  if (!item) return
  offerUndo(`Dropped ${item.branch ?? item.repository}`, async () => {
    await request('dropWork', { id: item.id, on: false })
    dropped.splice(dropped.lastIndexOf(item), 1)
    offerLast()
  })
}
