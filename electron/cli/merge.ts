/** `vantage merge` */
import { oneLine } from '../../shared/excerpt.ts'
import { shortCommit, waitingWords, workWords } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { requireActions } from '../actions/act.ts'
import { mergeWork, pullToMerge, workTarget } from '../actions/merge.ts'
import { Cancelled, Refused } from '../actions/outcome.ts'
import { giteaPatienceForWork, withWork } from '../engine/one-pass.ts'
import { fellShort } from './acting.ts'
import { commandActor } from './command-actor.ts'
import { confirmed } from './gate-confirm.ts'
import { print } from './output.ts'
import { workOfSession } from './work-ids.ts'

function standing(item: WorkItem): string[] {
  const { state, unseen, blockers, caveats } = item
  return [
    state === 'waiting' ? waitingWords(item) : workWords[state],
    ...blockers.map(({ why }) => `✗ ${why}`),
    ...[unseen ?? [], caveats.map(({ why }) => why)].flat().map((note) => `· ${note}`),
  ]
}

function conflicts({ blockers }: WorkItem): boolean {
  return blockers.some(({ code }) => code === 'conflicts')
}

export function merge(id: string, { yes }: { yes?: boolean }): Promise<void> {
  return withWork(process.env, async ({ fleet, config, store }) => {
    const { work, gitea } = fleet
    const commands = workOfSession(id, work.items)?.map((item) => `vantage merge ${item.id}`)
    if (commands) throw new Error(`“${id}” is a session. To merge its work, type:\n${commands.join('\n')}`)
    const [actor, target] = [commandActor(config, store), workTarget(work, id)]
    const { item } = target
    const commit = item.git?.head ?? ''
    const name = `${item.repository} ${item.branch ?? '(no branch)'} at ${shortCommit(commit)}`
    print([item.title ? `${item.title} (${name})` : name, ...standing(item)].map(oneLine).join('\n'))
    if (!yes) {
      requireActions(actor, target.machine)
      const { number, base } = pullToMerge(item, item.host)
      const what = `pull request #${number} into ${oneLine(base)}${item.state === 'ready' ? '' : ' all the same'}`
      if (!process.stdin.isTTY) throw new Refused(`Nothing was merged. Add --yes to merge ${what}.`)
      if (!(await confirmed(`Merge ${what}?`))) throw new Cancelled('Nothing was merged.')
    }
    const known = new Set(work.items.filter(conflicts).map((each) => each.id))
    print((await mergeWork(actor, gitea, target, commit)).note)
    await work.settled(giteaPatienceForWork)
    for (const other of work.items.filter((each) => conflicts(each) && !known.has(each.id)))
      print(oneLine(`${other.id} (${other.title ?? other.branch}) now conflicts.`))
  }).catch(fellShort)
}
