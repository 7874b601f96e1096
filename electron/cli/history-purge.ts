/** `vantage history --purge` */
import { hiddenWords } from '../../shared/left-out.ts'
import { counted } from '../../shared/wording.ts'
import { confirmed } from './gate-confirm.ts'
import { withCurrentIndex } from './history-index.ts'
import { print, warn } from './output.ts'

export function purge({ yes }: { yes?: boolean }): Promise<void> {
  return withCurrentIndex(async ({ index, config }) => {
    const { hidden } = index.leftOut({}, config)
    if (hidden.total === 0) return print('No session is hidden, so nothing was deleted.')
    const sessions = counted(hidden.total, 'hidden session')
    print(hiddenWords(hidden).join('\n'))
    if (!yes && !process.stdin.isTTY) {
      process.exitCode = 1
      return warn(`Nothing was deleted. Add --yes to delete ${sessions} for good.`)
    }
    if (!yes && !(await confirmed(`Delete ${sessions} for good?`))) return print('Nothing was deleted.')
    index.purge(hidden.total, config)
    print(`Deleted ${sessions}.`)
  })
}
