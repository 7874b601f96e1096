/** `vantage review` */
import { messageOf } from '../../shared/errors.ts'
import { withWork } from '../engine/one-pass.ts'
import { jsonText, print } from './output.ts'
import { publicReview } from './public-review.ts'
import { fileText, itemText, queueText } from './review-text.ts'

export function review(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  return withWork(process.env, async ({ snapshot, fleet }) => {
    if (id === undefined) return print(json ? jsonText(publicReview(snapshot.work), 2) : queueText(snapshot))
    const item = fleet.work.item(id)
    if (json) return print(jsonText(publicReview([item]), 2))
    print(itemText(item))
    for (const file of item.git?.files ?? []) {
      const { path } = file
      const diff = await fleet.work
        .diff(item.id, path)
        .catch((error: unknown) => ({ path, withheld: messageOf(error) }))
      print(fileText(file, diff))
    }
  })
}
