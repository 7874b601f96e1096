/** What the commands that act have in common: finding the session, and the exit status of a refusal. */
import { messageOf } from '../../shared/errors.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Actor } from '../actions/act.ts'
import { Cancelled, Failed, Refused, Unconfirmed } from '../actions/outcome.ts'
import { type SeenSession, lastSeen, type Target } from '../actions/reach.ts'
import { type Pass, withOnePass } from '../engine/one-pass.ts'
import type { IndexedSession } from '../store/index/session-index.ts'
import { commandActor } from './command-actor.ts'
import { warn } from './output.ts'
import { listOfSessions, noSuchSession, onlySession, sessionsNamed } from './session-ids.ts'
import { sessionsOfWork } from './work-ids.ts'

export interface Acted extends Target, SeenSession {
  actor: Actor
  pass: Pass
}

/** An action that fell short says why, and exits 1. */
export function fellShort(error: unknown): void {
  if (![Refused, Unconfirmed, Cancelled, Failed].some((kind) => error instanceof kind)) throw error
  warn(messageOf(error))
  process.exitCode = 1
}

/** Reads again, from where it lies, a session that is no longer listed. */
async function recalled({ fleet }: Pass, { id, machine, kind, path }: IndexedSession): Promise<AgentView> {
  const instead = `For what the index kept, type: vantage audit ${id}`
  const member = fleet.members.find((each) => each.machine.name === machine)
  if (!member?.watch || member.obstacle)
    throw new Refused(`That session is on ${machine}, which can’t be seen.\n${instead}`)
  if (path !== null) await member.watch.sessions.recall(kind, path, member.watch.files).catch(() => {})
  await member.watch.refresh()
  const session = member.sessionOf(id)
  if (!session) throw new Refused(`That session’s transcript can no longer be read on ${machine}.\n${instead}`)
  return member.viewOf(session)
}

async function agentNamed(pass: Pass, named: string, machine: string | undefined): Promise<AgentView> {
  const { fleet, saved, snapshot } = pass
  const inScope = snapshot.agents.filter((agent) => machine === undefined || agent.machine === machine)
  const listed = onlySession(named, sessionsNamed(named, inScope))
  if (listed) return listed
  const { pastSessionsNamed } = await import('./past-sessions.ts')
  const past = onlySession(named, await pastSessionsNamed(named, machine))
  if (past) return recalled(pass, past)
  const ofWork = sessionsOfWork(named, saved.work)
  if (ofWork.length > 0)
    throw new Error(
      `“${named}” is a piece of work. Give one of its sessions (newest first):\n${listOfSessions(ofWork.toReversed())}`,
    )
  const unseen = fleet.members.filter(({ watch, obstacle }) => watch && obstacle).map((member) => member.machine.name)
  if (unseen.length > 0)
    throw new Refused(`No session that can be seen starts with “${named}”. Out of sight: ${unseen.join(', ')}.`)
  throw noSuchSession(named)
}

/** `named` is a session's id in any printed form, or the start of one. With `machine`, only that one is searched. */
export async function withSession(
  named: string,
  machine: string | undefined,
  work: (acted: Acted) => Promise<void>,
): Promise<void> {
  if (named === '') throw new Error('Name a session, by its id or the start of it.')
  await withOnePass(
    process.env,
    async (pass) => {
      const { fleet, config, store, saved } = pass
      const agent = await agentNamed(pass, named, machine)
      const target = { member: fleet.member(agent.machine), agentId: agent.id, saved }
      const actor = commandActor(config, store)
      return work({ ...target, ...lastSeen(target), actor, pass })
    },
    machine,
  ).catch(fellShort)
}
