import type { WorkItem } from '../../shared/work.ts'
import { perform, request } from '../bridge/requests.ts'
import { offerUndo } from '../window/Undo.tsx'

/** Takes work off the queue, and offers it back. Nothing changes in its repository. */
export function dropWork({ id, branch, repository }: WorkItem): void {
  perform(async () => {
    await request('dropWork', { id, on: true })
    offerUndo(`Dropped ${branch ?? repository}`, () => request('dropWork', { id, on: false }))
  })
}
