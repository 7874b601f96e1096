/** `vantage review` */
import { messageOf } from '../../shared/errors.ts'
import { withWork } from '../engine/one-pass.ts'
import { jsonText, print } from './output.ts'
import { publicReview } from './public-review.ts'
import { fileText, itemText, queueText } from './review-text.ts'
import { workOfSession } from './work-ids.ts'

export function review(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  return withWork(process.env, async ({ snapshot, fleet }) => {
    if (id === undefined) return print(json ? jsonText(publicReview(snapshot.work), 2) : queueText(snapshot))
    const ofSession = workOfSession(id, snapshot.work)
    // A session that went from one branch to another has several pieces of work.
    if (ofSession && ofSession.length > 1)
      return print(json ? jsonText(publicReview(ofSession), 2) : queueText({ ...snapshot, work: ofSession }))
    const item = fleet.work.item(ofSession?.[0]?.id ?? id)
    if (json) return print(jsonText(publicReview([item]), 2))
    print(itemText(item, snapshot))
    for (const file of item.git?.files ?? []) {
      const { path } = file
      const diff = await fleet.work
        .diff(item.id, path)
        .catch((error: unknown) => ({ path, withheld: messageOf(error) }))
      print(fileText(file, diff))
    }
  })
}
