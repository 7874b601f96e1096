/** What the commands that act have in common: finding the session, and the exit status of a refusal. */
import { messageOf } from '../../shared/errors.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Actor } from '../actions/act.ts'
import { Cancelled, Failed, Refused, Unconfirmed } from '../actions/outcome.ts'
import { type SeenSession, lastSeen, type Target } from '../actions/reach.ts'
import { type Pass, withOnePass } from '../engine/one-pass.ts'
import { commandActor } from './command-actor.ts'
import { warn } from './output.ts'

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

/** The sessions that history has under this id, read again from where they lie. */
async function recalled({ fleet }: Pass, named: string, machine: string | undefined): Promise<AgentView[]> {
  const { withCurrentIndex } = await import('./history-index.ts')
  const places = await withCurrentIndex(({ index }) =>
    index.idsStarting(named).flatMap((id) => {
      const place = index.whereIs(id)
      return place && (machine === undefined || place.machine === machine) ? { ...place, id } : []
    }),
  )
  const views: AgentView[] = []
  for (const place of places) {
    const member = fleet.members.find((each) => each.machine.name === place.machine)
    if (!member?.watch || member.obstacle) continue
    await member.watch.sessions.recall(place.kind, place.path, member.watch.files)
    await member.watch.refresh()
    const session = member.sessionOf(place.id)
    if (session) views.push(member.viewOf(session))
  }
  return views
}

/** `named` is a session's id or the start of it. With `machine`, no other is connected to. With `past`, it may be one that is no longer listed. */
export async function withSession(
  named: string,
  machine: string | undefined,
  work: (acted: Acted) => Promise<void>,
  { past = false } = {},
): Promise<void> {
  if (named === '') throw new Error('Name a session, by its id or the start of it.')
  await withOnePass(
    process.env,
    async (pass) => {
      const { fleet, config, store, saved, snapshot } = pass
      const listed = snapshot.agents.filter(
        (agent) => agent.sessionId.startsWith(named) && (machine === undefined || agent.machine === machine),
      )
      const like = listed.length === 0 && past ? await recalled(pass, named, machine) : listed
      const [agent, ...others] = like
      if (others.length > 0)
        throw new Error(
          `“${named}” is the start of ${like.length} sessions. Give more of the id, or --machine:\n${like.map(({ id }) => id).join('\n')}`,
        )
      if (!agent) {
        const unseen = fleet.members
          .filter(({ watch, obstacle }) => watch && obstacle)
          .map((member) => member.machine.name)
        if (unseen.length > 0)
          throw new Refused(`No session that can be seen starts with “${named}”. Out of sight: ${unseen.join(', ')}.`)
        throw new Error(`No session starts with “${named}”. “vantage status --json” lists them.`)
      }
      const target = { member: fleet.member(agent.machine), agentId: agent.id, saved }
      const actor = commandActor(config, store)
      return work({ ...target, ...lastSeen(target), actor, pass })
    },
    machine,
  ).catch(fellShort)
}
