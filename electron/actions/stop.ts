/** Interrupts a working agent: by its own route, by the key in its pane, or by a signal to a run with no terminal. */
import { text as readAll } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ActionResult, homeOf } from '../../shared/actions.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Acting } from '../agents/acting.ts'
import { descendantsOf } from '../agents/launch.ts'
import { routesOf } from '../fleet/actable.ts'
import { isHeadless } from '../status/observed-session.ts'
import { act, type Actor } from './act.ts'
import { once } from './once.ts'
import { Refused } from './outcome.ts'
import type { Pane } from './pane.ts'
import stamp from './process-stamp.sh?raw'
import {
  isPaneInDoubt,
  lastSeen,
  lookAgain,
  type Reach,
  reaching,
  requireOwnProcess,
  type SeenSession,
  type Target,
} from './reach.ts'
import { pauseOf } from './reply.ts'

/**
 * Each argument is a pid and its stamp: first the agent's, then `--`, then those of its commands. A run that a script put
 * in the background may ignore SIGINT, and some agents leave their commands running.
 */
const signalScript = `${stamp}
signal() {
  name=$1 found=1; shift
  for each; do
    [ "$each" != -- ] || [ "$name" = TERM ] || break
    if [ "$each" = "\${each%% *} $(stamp "\${each%% *}")" ] && kill "-$name" "\${each%% *}"; then found=0; fi
  done
  return $found
}
signal INT "$@" || { echo gone; exit; }
for second in 1 2 3 4 5; do sleep 1; signal 0 "$@" || break; done
signal TERM "$@"`

const isWorking = ({ state }: AgentView): boolean => state === 'working' || state === 'stalled'

/** As process-stamp.sh prints it. */
function stampOf({ pid, startTicks, startedAt }: ProcessInfo): string {
  const [weekday, day, month, year, time] = new Date(startedAt ?? 0).toUTCString().replace(',', '').split(' ')
  return `${pid} ${startTicks ?? [weekday, month, Number(day), time, year].join(' ')}`
}

async function signal({ start }: Reach, { session, watch }: SeenSession, owner: ProcessInfo): Promise<void> {
  const below = descendantsOf(owner, watch.seen?.processes ?? [])
  // Some agents start themselves again as a child, and the parent passes no signal on.
  const relaunched = below.filter((each) => each.parentPid === owner.pid && session.agent.isAgent(each))
  const { stdout } = await start(signalScript, [...[owner, ...relaunched].map(stampOf), '--', ...below.map(stampOf)])
  if ((await readAll(stdout)) === 'gone\n') throw new Refused('Its process has just ended.')
}

/** A working agent's screen keeps changing, so the key is tied to a line that stands still. */
async function press(pane: Pane, { readDialog }: Acting, key: string): Promise<void> {
  for (let tries = 0; tries < 5; tries++) {
    const before = await pane.look()
    await sleep(150)
    const screen = await pane.look()
    if (readDialog?.(screen)) throw new Refused('A dialog is open in its terminal. Answer that first.')
    const still = screen.lines.findLastIndex((line, index) => line.trim() !== '' && line === before.lines[index])
    if (still >= 0 && (await pane.press([still, still], [key]))) return
  }
  throw new Refused('Its terminal keeps changing, so no key was pressed.')
}

async function stepFor(reach: Reach, seen: SeenSession): Promise<() => Promise<void>> {
  const { session, view, watch } = seen
  requireOwnProcess(seen)
  const owner = session.presence?.owner
  if (!owner) throw new Refused(session.doubt ? `${session.doubt}, so it can’t be stopped.` : 'It has already ended.')
  if (!isWorking(view))
    throw new Refused(view.state === 'needs-you' ? 'It is waiting for you, and not working.' : 'It is not working now.')
  const routes = routesOf(session)
  if (routes.interrupt) return routes.interrupt.bind(routes, reach.start)
  const { acting } = session.agent
  if (isHeadless(session)) {
    const { process, fact } = owner
    const isShared = watch.found.some(
      (other) =>
        other !== session && other.presence?.owner?.process.pid === process.pid && !other.root?.situation.foremanId,
    )
    const isRival = (other: ProcessInfo): boolean =>
      other.cwd === process.cwd &&
      ![other.pid, other.parentPid].includes(process.pid) &&
      other.pid !== process.parentPid &&
      session.agent.isAgent(other)
    if (isShared || acting.isServer?.(process))
      throw new Refused(`Process ${process.pid} also runs other sessions, so it is not stopped.`)
    if (fact.basis === 'inferred' && watch.seen?.processes.some(isRival))
      throw new Refused(`Several ${view.label} processes run in its folder, and it is not certain which is this one.`)
    return () => signal(reach, seen, process)
  }
  const pane = await reach.pane(session)
  if (!pane) throw new Refused(`${view.label} can be interrupted only in ${homeOf(routes)}, or in tmux.`)
  if (isPaneInDoubt(seen)) throw new Refused('Its terminal may be showing another session.')
  return async () => {
    for (const key of acting.interruptKeys) await press(pane, acting, key)
  }
}

export function stop(actor: Actor, target: Target): Promise<ActionResult> {
  const { member, agentId, saved } = target
  return act(actor, member.machine, { kind: 'stop', agentId, subject: '' }, (host, describe) =>
    reaching(host, async (reach) => {
      const seen = await lookAgain(target)
      const step = await stepFor(reach, seen)
      describe(`Process ${seen.session.presence?.owner?.process.pid}`)
      const { stopping } = seen.session.agent.acting
      const pane = stopping && !isHeadless(seen.session) ? await reach.pane(seen.session) : null
      async function isStopping(): Promise<boolean> {
        const last = (await pane?.look())?.lines.findLast((line) => line.trim() !== '')
        return stopping?.test(last ?? '') ?? false
      }
      async function hasStopped(): Promise<boolean> {
        const { session, view } = await lookAgain(target)
        return !isWorking(view) && !(isHeadless(session) && session.presence?.owner)
      }
      // A second Ctrl-C or Escape means something else, such as to quit.
      await once(actor.dataFolder, `${agentId} stop ${pauseOf(seen)}`, 'It has just been told to stop.', () =>
        reach.send(step, async () => (await hasStopped()) || isStopping()),
      )
      if (isWorking(lastSeen(target).view)) return { note: 'It stops once the step that it is in has ended.' }
      // The user ended it, so its end is no news.
      const { attention } = lastSeen(target).view
      if (attention?.cause === 'died') saved.dismiss(agentId, attention.key)
      return { note: 'Stopped.' }
    }),
  )
}
