/** Red CI, once for each commit, whether a work item or a contradicted claim is first to show it. */
import { second } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { AgentView, Snapshot } from '../../shared/snapshot.ts'
import { someOf } from '../../shared/verify.ts'
import type { WorkItem } from '../../shared/work.ts'
import { commitCheckedBy } from '../gitea/ci.ts'
import { type Cause, words } from './cause.ts'

interface Failure extends Pick<Cause, 'subject' | 'issueUrl' | 'since'> {
  commit: string
  project: string
  machine: string
  /** Which work it is. */
  name: string | null
  jobs: string
}

function causeOf({ commit, project, machine, name, jobs, ...rest }: Failure): Cause {
  const place = `${project} on ${machine}`
  const short = commit.slice(0, 7)
  return {
    ...rest,
    key: `ci-failed:${short}`,
    kind: 'ci-failed',
    machine,
    occasion: short,
    dueAt: -Infinity,
    group: {
      key: 'ci-failed',
      joinFor: 0,
      member: `${project} ${name ?? short}`,
      title: (count) => `CI failed on ${count} pieces of work`,
    },
    words: () => words(`${place}: CI failed${name === null ? '' : ` for ${name}`}`, `Commit ${short}: ${jobs}.`),
  }
}

/** A failure from before `watchedSince` is no news. */
export function workCiCause(item: WorkItem, watchedSince: number): Cause | null {
  const { id, repository, machine, branch, issue, git, host } = item
  const ci = host?.ci
  // Work with no commit of its own is at the base's.
  if (ci?.state !== 'failed' || !git?.commits.some(({ sha }) => sha === ci.commit)) return null
  const cause = causeOf({
    subject: { type: 'work', id },
    issueUrl: issue?.url ?? null,
    since: ci.at,
    commit: ci.commit,
    project: repository,
    machine,
    name: issue ? `#${issue.number}` : branch && excerpt(branch, 60),
    jobs: `${someOf(ci.failed.map(({ name }) => name))} failed`,
  })
  // Gitea keeps whole seconds.
  return ci.at + second > watchedSince ? cause : { ...cause, dueAt: Infinity }
}

/** Takes the place of the alert about the agent's newest claim, if it is CI that contradicts it. */
export function claimCiCause(agent: AgentView, { work }: Snapshot): Cause | null {
  const { id, project, machine, issue, audit } = agent
  const check = audit?.claim?.verdict === 'contradicted' ? audit.claim.check : null
  const commit = check && commitCheckedBy(check)
  if (!check || commit === null) return null
  const item = work.find(({ sessions }) => sessions.some(({ agentId }) => agentId === id))
  return causeOf({
    subject: item ? { type: 'work', id: item.id } : { type: 'agent', id },
    issueUrl: issue?.certain ? issue.url : null,
    since: check.at,
    commit,
    project,
    machine,
    name: issue?.certain ? `#${issue.number}` : null,
    jobs: check.summary,
  })
}
