/** Merges the commit that the user saw through Gitea, or opens the pull request for it. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { ActionResult } from '../../shared/actions.ts'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Repository } from '../../shared/observation.ts'
import { shortCommit } from '../../shared/wording.ts'
import { awaitsCi, type GitFacts, type HostFacts, type WorkItem } from '../../shared/work.ts'
import type { WorkTracker } from '../fleet/work/tracker.ts'
import type { Reading } from '../gitea/branch-reader.ts'
import type { Gitea } from '../gitea/gitea.ts'
import type { PullWriter } from '../gitea/pull-writer.ts'
import { act, type ActedOn, type Actor } from './act.ts'
import { giteaFellShort } from './gitea-fault.ts'
import { once } from './once.ts'
import { Refused } from './outcome.ts'

interface WorkTarget {
  /** As it was shown. */
  item: WorkItem
  machine: ActedOn
  remotes: Repository['remotes']
}

type Pull = NonNullable<HostFacts['pullRequest']>

const waitForCheck = 30 * second

export function workTarget(work: WorkTracker, id: string): WorkTarget {
  const { member, remotes } = work.placeOf(id)
  return { item: work.item(id), machine: member.machine, remotes }
}

function gitOf({ git }: WorkItem): GitFacts {
  if (!git) throw new Refused('Git has not said yet what this work holds.')
  return git
}

function writerOf(gitea: Gitea, { item, remotes }: WorkTarget): PullWriter {
  return gitea.pullWriterFor({ remotes, branch: item.branch, commit: gitOf(item).head })
}

function read(writer: PullWriter): Promise<Reading> {
  return writer.read().catch((error: unknown) => {
    throw new Refused(messageOf(error))
  })
}

/** The pull request through which the item's head can be merged. A blocker does not refuse, as the user may overrule it. */
export function pullToMerge(item: WorkItem, host: HostFacts | null): Pull {
  const { head: commit } = gitOf(item)
  if (!host) throw new Refused(item.unseen ?? 'None of this work’s git remotes is on a configured Gitea server.')
  if (!host.pullRequest) throw new Refused('It has no pull request.')
  const { number, state, head, base, draft, mergeable } = host.pullRequest
  if (state !== 'open') throw new Refused(`Pull request #${number} is already ${state}.`)
  if (head !== commit)
    throw new Refused(
      `Pull request #${number} is at ${shortCommit(head)}, but what was judged is ${shortCommit(commit)}.`,
    )
  if (draft) throw new Refused(`Pull request #${number} is marked as work in progress.`)
  if (mergeable === false) throw new Refused(`Pull request #${number} conflicts with ${excerpt(base)}.`)
  return host.pullRequest
}

/** The confirmation could not name what Gitea has come to say since. */
function requireNoNews(shown: HostFacts | null, { pullRequest, ci, reviews }: HostFacts): void {
  const isNew = ({ url }: HostFacts['reviews'][number]): boolean => !shown?.reviews.some((known) => known.url === url)
  const refusal = reviews.find((review) => review.state === 'changes-requested' && isNew(review))
  const isOther = pullRequest?.number !== shown?.pullRequest?.number || pullRequest?.base !== shown?.pullRequest?.base
  const news =
    (isOther && 'Its pull request has changed') ||
    (ci?.state === 'failed' && shown?.ci?.state !== 'failed' && 'CI has failed') ||
    (ci?.state === 'pending' && !awaitsCi(shown?.ci) && 'CI has started') ||
    (refusal && `${refusal.by} has asked for changes`)
  if (news) throw new Refused(`${news} since this work was shown. Look at it again.`)
}

function logged({ item }: WorkTarget, commit: string): { agentId: string | null; subject: string } {
  const subject = `${item.repository} ${item.branch ?? ''} at ${shortCommit(commit)}`
  return { agentId: item.sessions.at(-1)?.agentId ?? null, subject }
}

export function mergeWork(actor: Actor, gitea: Gitea, work: WorkTarget, commit: string): Promise<ActionResult> {
  const { item, machine } = work
  return act(actor, machine, { kind: 'merge', ...logged(work, commit) }, async () => {
    const { head } = gitOf(item)
    if (head !== commit) throw new Refused(`The work has moved on to ${shortCommit(head)}. Look at it again.`)
    const writer = writerOf(gitea, work)
    async function merge(): Promise<ActionResult> {
      const giveUpAt = Date.now() + waitForCheck
      do {
        const { facts, target } = await read(writer)
        const pull = pullToMerge(item, facts)
        requireNoNews(item.host, facts)
        const overruled = item.blockers.map(({ code }) => code).join(', ')
        if (await writer.merge(target, pull).catch(giteaFellShort))
          return { note: `Merged #${pull.number} into ${excerpt(pull.base)}${overruled && `, despite: ${overruled}`}.` }
        await sleep(1.5 * second)
      } while (Date.now() < giveUpAt)
      throw new Refused('Gitea is still checking whether it can merge. Try again in a moment.')
    }
    return once(actor.dataFolder, `${item.id} merge ${commit}`, 'It is already being merged, or has been.', merge, true)
  })
}

export function openPullRequest(actor: Actor, gitea: Gitea, work: WorkTarget): Promise<ActionResult & { url: string }> {
  const { item, machine } = work
  return act(actor, machine, { kind: 'open-pull-request', ...logged(work, item.git?.head ?? '') }, async () => {
    const { head, base, commits } = gitOf(item)
    const { branch, issue } = item
    if (branch === base.name) throw new Refused(`This work is on ${excerpt(branch)} itself.`)
    const writer = writerOf(gitea, work)
    async function open(): Promise<ActionResult & { url: string }> {
      const { facts, source, target } = await read(writer)
      const existing = facts.pullRequest
      if (existing && existing.state !== 'closed')
        throw new Refused(`Pull request #${existing.number} is already ${existing.state}.`)
      if (!source || branch === null) throw new Refused('Its branch is not on the server. Push it first.')
      if (commits.length === 0) throw new Refused('It has no commits.')
      // The item's own title may be from a prompt, which is private. A commit's subject is not.
      const otherwise = commits.at(-1)?.subject || branch
      const { number, url } = await writer
        .open(source, target, { base: base.name, issue, otherwise })
        .catch(giteaFellShort)
      return { note: `Opened pull request #${number}.`, url }
    }
    return once(actor.dataFolder, `${item.id} pull ${head}`, 'Its pull request has just been opened.', open, true)
  })
}
