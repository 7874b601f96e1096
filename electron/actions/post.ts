/** Tells the team: a session's newest claim and its evidence, as one comment on its issue. */
import { randomUUID } from 'node:crypto'
import type { ActionResult, EvidencePost } from '../../shared/actions.ts'
import type { Shelf } from '../../shared/storage.ts'
import { evidenceComment } from '../gitea/evidence-comment.ts'
import type { Gitea } from '../gitea/gitea.ts'
import type { IssueWriter } from '../gitea/issue-writer.ts'
import { act, type Actor } from './act.ts'
import { giteaFellShort } from './gitea-fault.ts'
import { once } from './once.ts'
import { Refused } from './outcome.ts'
import { lastSeen, type Target } from './reach.ts'

/** By agent. A comment is found again by its mark, even if the link was cut before Gitea could say where it is. */
function marks({ storage }: Actor): Shelf<string> {
  return storage.shelf('actions/comment-marks')
}

function postOf(gitea: Gitea, target: Target): Omit<EvidencePost, 'editsUrl'> & { writer: IssueWriter; url: string } {
  const { view } = lastSeen(target)
  const [issue, claim] = [view.issue, view.audit?.claim]
  if (!issue) throw new Refused('This session is linked to no issue.')
  if (!claim) throw new Refused('It has made no claim.')
  return {
    issue: issue.number,
    guessedFrom: issue.certain ? null : issue.why,
    url: issue.url,
    body: evidenceComment(view, claim),
    reopenable: issue.state === 'closed' && claim.verdict === 'contradicted',
    writer: gitea.writerFor(issue),
  }
}

function requireCertain({ issue, guessedFrom }: Pick<EvidencePost, 'issue' | 'guessedFrom'>, confirmed: boolean): void {
  if (guessedFrom !== null && !confirmed)
    throw new Refused(
      `#${issue} is only a guess, from ${guessedFrom}. If it is the right issue, confirm it in the app or add --issue ${issue}.`,
    )
}

export async function previewPost(actor: Actor, gitea: Gitea, target: Target): Promise<EvidencePost> {
  const { issue, guessedFrom, body, reopenable, writer } = postOf(gitea, target)
  const mark = marks(actor).get(target.agentId)
  return {
    issue,
    guessedFrom,
    body,
    reopenable,
    editsUrl: mark === null ? null : await writer.commentUrl(mark).catch(giteaFellShort),
  }
}

export function postEvidence(
  actor: Actor,
  gitea: Gitea,
  target: Target,
  seen: Pick<EvidencePost, 'issue' | 'body'> & { confirmed: boolean },
): Promise<ActionResult & { url: string }> {
  const { member, agentId } = target
  return act(actor, member.machine, { kind: 'post', agentId, subject: `#${seen.issue}` }, async (_host, describe) => {
    const { issue, guessedFrom, body, url: issueUrl, writer } = postOf(gitea, target)
    describe(issueUrl)
    if (issue !== seen.issue || body !== seen.body)
      throw new Refused('The evidence has changed since the preview. Look at it again.')
    requireCertain({ issue, guessedFrom }, seen.confirmed)
    const mark = marks(actor).get(agentId) ?? randomUUID()
    marks(actor).set(agentId, mark)
    const put = (): ReturnType<IssueWriter['put']> => writer.put(mark, body).catch(giteaFellShort)
    // An edit can be repeated, and a first post can't.
    const exists = (await writer.commentUrl(mark).catch(giteaFellShort)) !== null
    const { url, edited } = await (exists
      ? put()
      : once(actor.dataFolder, `${agentId} post ${issueUrl} ${body}`, 'It has just been posted.', put))
    return { url, note: `${edited ? 'Updated the comment on' : 'Posted to'} #${issue}.` }
  })
}

export function reopenIssue(
  actor: Actor,
  gitea: Gitea,
  target: Target,
  seenIssue: number,
  confirmed = false,
): Promise<ActionResult> {
  const { member, agentId } = target
  return act(actor, member.machine, { kind: 'reopen', agentId, subject: `#${seenIssue}` }, async (_host, describe) => {
    const { issue, guessedFrom, url, reopenable, writer } = postOf(gitea, target)
    describe(url)
    if (issue !== seenIssue || !reopenable)
      throw new Refused(`#${seenIssue} is not closed on a contradicted claim of this session.`)
    requireCertain({ issue, guessedFrom }, confirmed)
    await writer.reopen().catch(giteaFellShort)
    return { note: `Reopened #${issue}.` }
  })
}
