/** A session that is acted on, and the scripts that reach it for the length of one action. */
import { minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { DirectRoutes, StartScript } from '../agents/acting.ts'
import { squashed } from '../agents/dialog.ts'
import { routesOf } from '../fleet/actable.ts'
import type { FleetMember } from '../fleet/fleet-member.ts'
import type { MachineWatch } from '../fleet/machine-watch.ts'
import type { SavedState } from '../fleet/saved-state.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { Refused, Unconfirmed } from './outcome.ts'
import { openPane, type Pane } from './pane.ts'
import { type Host, type RunningScript, startScript } from './shell.ts'
import { until } from './until.ts'

/** Codex looks at its queue only every ten seconds or so. */
const timeToMove = 30 * second

export interface Target {
  member: FleetMember
  agentId: string
  saved: SavedState
}

export interface SeenSession {
  session: Session
  view: AgentView
  watch: MachineWatch
}

/** As last seen. */
export function lastSeen({ member, agentId }: Target): SeenSession {
  if (member.obstacle) throw new Refused(`${member.machine.name} can’t be seen. ${member.obstacle.detail}`)
  const session = member.sessionOf(agentId)
  const { watch } = member
  if (!session || !watch) throw new Refused('This session is no longer there.')
  return { session, view: member.viewOf(session), watch }
}

/** After a new look at its machine. */
export async function lookAgain(target: Target): Promise<SeenSession> {
  await target.member.watch?.refresh()
  return lastSeen(target)
}

export function requireOwnProcess({ session }: SeenSession): void {
  if (session.root?.situation.foremanId)
    throw new Refused(
      'It is a worker that runs inside its foreman’s process, so it can’t be stopped or resumed by itself. Ask its foreman, or stop that.',
    )
}

/** Whether its pane may be showing another session. Some agents are matched to a process only by their folder. */
export function isPaneInDoubt({ session: { agent, presence, root }, view, watch }: SeenSession): boolean {
  // A worker's pane is its foreman's.
  if (!presence?.owner || root?.situation.foremanId) return true
  const { process, fact } = presence.owner
  if (agent.acting.sessionInTitle && process.pane?.title === null) return true
  const named = agent.acting.sessionInTitle?.(process.pane?.title ?? '') ?? null
  if (named !== null) return !squashed(view.title ?? '').startsWith(squashed(named))
  const isRival = (other: ProcessInfo): boolean =>
    other.cwd === process.cwd && other.tty !== null && other.tty !== process.tty && agent.isAgent(other)
  return fact.basis === 'inferred' && (watch.seen?.processes.some(isRival) ?? false)
}

export interface Reach {
  start: StartScript
  /** Null outside tmux. */
  pane(session: Session): Promise<Pane | null>
  /** Runs the step that sends something, and waits until the agent has `moved`. Anything less is `Unconfirmed`. */
  send(step: () => Promise<void>, moved: () => Promise<boolean>): Promise<void>
}

/** Those of its routes that its process turns out to have. */
export async function routesOffered(session: Session, { start }: Reach): Promise<DirectRoutes> {
  const routes = routesOf(session)
  return ((await routes.offered?.(start)) ?? true) ? routes : {}
}

/** Whatever goes wrong in `work` becomes `Refused` or `Unconfirmed`, by whether anything may have been sent. */
export async function reaching<Result>(host: Host, work: (reach: Reach) => Promise<Result>): Promise<Result> {
  const scripts: RunningScript[] = []
  let opened: Pane | undefined
  let lost: unknown

  const start: StartScript = async (script, args) => {
    const running = await startScript(host, script, { args, timeout: 2 * minute })
    scripts.push(running)
    running.stderr.resume()
    running.ended.catch((error: unknown) => (lost ??= error))
    return running
  }
  const end = (): Promise<unknown> => Promise.allSettled(scripts.map(({ stdin, ended }) => (stdin.end(), ended)))
  /** A script's output ends before its ssh says why. */
  async function causeOf(error: unknown): Promise<unknown> {
    if (error instanceof Refused) return error
    await end()
    return lost ?? error
  }
  const reach: Reach = {
    start,
    async pane({ presence }) {
      const process = presence?.terminal ?? presence?.owner?.process
      if (process?.pane) opened ??= await openPane(start, process, process.pane)
      return opened ?? null
    },
    async send(step, moved) {
      let sent = false
      try {
        await step()
        sent = true
        if (!(await until(moved, timeToMove))) throw new Error('The agent has not moved.')
      } catch (error) {
        const cause = await causeOf(error)
        if (cause instanceof Refused && !sent && !opened?.touched) throw cause
        throw new Unconfirmed(`${messageOf(cause)} It may have arrived, so look at the agent before you try again.`)
      }
    },
  }
  try {
    return await work(reach)
  } catch (error) {
    throw error instanceof Unconfirmed ? error : new Refused(messageOf(await causeOf(error)))
  } finally {
    void end()
  }
}
