/** What is known to fail in a session's work, to offer as its Done when. It is read on demand and never stored. */
import type { SessionAudit } from '../../shared/audit.ts'
import type { Position } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { KnownFailure } from '../../shared/known-failure.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { WorkItem } from '../../shared/work.ts'
import { isKnownCheck, rerunOf } from '../audit/read/commands/rerun.ts'
import { failuresIn } from '../audit/read/known-failures.ts'
import { commitCheckedBy } from '../gitea/ci.ts'
import type { FailedJob } from '../gitea/failed-steps.ts'
import type { Gitea } from '../gitea/gitea.ts'
import { auditOf } from '../sessions/open.ts'
import { promptsAndEnd } from '../sessions/transcript.ts'
import { lastSeen, type Target } from './reach.ts'

const most = { prompts: 6, failures: 3 }

export async function knownFailures(
  target: Target,
  item: WorkItem | undefined,
  gitea: Gitea,
  checks: string[],
): Promise<KnownFailure[]> {
  const { session, view, watch } = lastSeen(target)
  const loaded = session.loaded()
  const claim = view.audit?.unproven
  const check = claim?.verdict === 'contradicted' && claim.check.strength !== 'delivery' ? claim.check : null
  const judgedCommit = check && commitCheckedBy(check)
  const ci = item?.host?.ci
  const commit = ci ? ci.state === 'failed' && ci.commit : judgedCommit
  const remotes = target.member.issueQuestion(session).repository?.remotes ?? []
  const transcript = session.root && { agent: session.agent, files: watch.files, source: session.root.source }
  const [events, jobs] = await Promise.all([
    transcript ? promptsAndEnd(transcript, loaded ? openPrompts(auditOf(loaded)) : []) : [],
    // The item's page says why Gitea can't be read, and the session's own failures are still worth offering.
    commit ? gitea.failedJobs(remotes, commit).catch(() => []) : [],
  ])
  const all = [
    ...failuresIn(events, judgedCommit ? null : check, checks),
    ...jobs.flatMap((job) => ciFailureOf(job, checks) ?? []),
  ]
  return all
    .filter(({ command }, index) => index === all.findIndex((each) => each.command === command))
    .slice(0, most.failures)
}

/** The prompts of the task in hand: the last one, and before it the attempts that the user has turned down in a row. */
function openPrompts({ turns, claims, cycles }: SessionAudit): Position[] {
  const claim = claims.at(-1)
  const isOpen = claim && (claim.turn === turns.at(-1)?.turn || claim.refutedInTurn !== null)
  const rejected = isOpen ? claim.attempt - (claim.refutedInTurn === null ? 1 : 0) : 0
  const first = rejected > 0 ? cycles.at(-rejected)?.claimTurn : undefined
  const open = first === undefined ? turns.slice(-1) : turns.filter(({ turn }) => turn >= first)
  return open.slice(-most.prompts).map(({ position }) => position)
}

/** The checks of a job, without its set-up. Null where one needs a value that only CI has. */
export function ciFailureOf({ name, steps }: FailedJob, checks: string[]): KnownFailure | null {
  const parts = steps.flatMap(({ script, folder }) => {
    const lines = script.replace(/[ \t]*\\\n\s*/g, ' ').split('\n')
    const isPlain = lines.every((line) => !/^\s|^(?:cd|export|if|for|while|case)\b|^\w+=\S*$|<</.test(line))
    return (isPlain ? lines : [script])
      .filter((line) => isKnownCheck(line, checks))
      .map((line) => ({ command: rerunOf(line, checks), folder }))
  })
  const placed = parts.map(({ command, folder }) => {
    const moved = folder === null || folder === '.' ? command : `${shellCommand(['cd', folder])} && ${command}`
    return parts.length > 1 && moved?.startsWith('cd ') ? `(${moved})` : moved
  })
  const command = parts.every((part) => part.command) ? rerunOf(placed.join(' && '), checks) : null
  return command && !command.includes('${{') ? { command, from: 'ci', job: excerpt(name, 80) } : null
}
