/** Another round for a session: a reply if it is live, and a resumed run if it has ended. */
import type { ActionResult } from '../../shared/actions.ts'
import { messageOf } from '../../shared/errors.ts'
import { isRetriable, type Retried, type RoundDraft, type RoundRoute } from '../../shared/round.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { counted } from '../../shared/wording.ts'
import type { Actor } from './act.ts'
import { Refused } from './outcome.ts'
import { lastSeen, type SeenSession, type Target } from './reach.ts'
import { isQueued, pauseOf, requireTakesMessage, sendReply } from './reply.ts'
import { folderIsGone, requireEnded, resume, type Round } from './resume.ts'

const retryMessage =
  'Your last run stopped before the task was finished. Check what state the work is in, then go on with the task.'

async function routeOf({ saved }: Target, seen: SeenSession): Promise<RoundRoute> {
  const { session, view, watch } = seen
  if (session.presence?.owner) {
    requireTakesMessage(seen, true)
    if (!view.can?.reply) throw new Refused(`${view.label} now takes a message only where it runs.`)
    return { type: 'reply', queued: isQueued(seen) }
  }
  requireEnded(seen)
  // The probe can't tell an empty folder from none, but a linked worktree always has this file.
  if (view.worktree !== null && !(await watch.files.stat(`${view.cwd}/.git`))) {
    const others = await watch.files.list({ folder: view.cwd, depth: 2, names: ['*'] })
    if (others.length === 0) throw new Refused(folderIsGone(seen))
  }
  const route = { type: 'resume', folder: view.cwd } as const
  if (session.presence?.keeper) return { ...route, permissions: 'those that it had', choices: [] }
  const permissions = saved.launches.permissionsOf(session)
  return 'flags' in permissions
    ? { ...route, permissions: shellCommand(permissions.flags) || 'those of its settings', choices: [] }
    : {
        ...route,
        permissions: null,
        choices: permissions.choices.map(({ id, label, detail }) => ({ id, label, detail })),
      }
}

export async function roundDraft(target: Target, text: string): Promise<RoundDraft> {
  const seen = lastSeen(target)
  const route = await routeOf(target, seen).catch((error: unknown): RoundRoute => {
    if (error instanceof Refused) return { type: 'none', why: error.message }
    throw error
  })
  const { id: agentId, label, machine } = seen.view
  return { agentId, label, machine, text, pause: pauseOf(seen), route }
}

export function sendRound(actor: Actor, target: Target, round: Round): Promise<ActionResult> {
  return lastSeen(target).session.presence?.owner
    ? sendReply(actor, target, { ...round, proof: false, queue: true })
    : resume(actor, target, round)
}

/** Resumes the runs that the user was shown, and no other. `permissions` is for those whose own were not seen. */
export async function retryFailed(
  actor: Actor,
  agentIds: string[],
  targetOf: (agentId: string) => Target,
  permissions: string | undefined,
): Promise<ActionResult & { runs: Retried[] }> {
  async function retry(target: Target): Promise<ActionResult> {
    const seen = lastSeen(target)
    if (!isRetriable(seen.view)) throw new Refused('It is no longer a failed run.')
    return resume(actor, target, { text: retryMessage, pause: pauseOf(seen), permissions })
  }
  const waiting = agentIds.values()
  const runs: Retried[] = []
  async function takeTurns(): Promise<void> {
    for (const agentId of waiting) {
      try {
        const { note } = await retry(targetOf(agentId))
        runs.push({ agentId, resumed: true, note })
      } catch (error) {
        runs.push({ agentId, resumed: false, note: messageOf(error) })
      }
    }
  }
  // sshd drops logins when more than ten are under way.
  await Promise.all(Array.from({ length: 4 }, takeTurns))
  const reasons = new Set(runs.flatMap(({ resumed, note }) => (resumed ? [] : note)))
  const count = runs.filter(({ resumed }) => resumed).length
  return { note: [`Resumed ${count} of ${counted(runs.length, 'run')}.`, ...reasons].join(' '), runs }
}
