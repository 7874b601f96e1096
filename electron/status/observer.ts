/** Whether Vantage itself can see: the question to settle before any machine is blamed. */
import { minute, second } from '../../shared/duration.ts'
import { isNetworkObstacle, type TailscaleCondition } from '../../shared/machine.ts'
import type { MachineView, Observer } from '../../shared/snapshot.ts'

export interface ObserverInput {
  previous: Observer | null
  machines: MachineView[]
  tailscale: TailscaleCondition
  /** The config opts in to tailnet machines, even if none can be listed now. */
  watchesTailnet: boolean
  /** The previous tick, or at the start the last one that an earlier run recorded. */
  lastAliveAt: number | null
  /** A wake or a network change has happened since the previous tick. */
  disturbed: boolean
  /** Between the system's suspend and resume, which includes dark wakes. */
  suspended: boolean
  now: number
}

const longestTick = 30 * second
const longestSettling = 30 * second

/** True if two ticks are so far apart that the machine slept or its clock was set. Every connection is then suspect. */
export function clockJumped(lastTickAt: number, now: number): boolean {
  return now - lastTickAt > longestTick || lastTickAt - now > 2 * second
}

export function observerOf(input: ObserverInput): Observer {
  const { previous, machines, lastAliveAt, disturbed, suspended, now } = input
  const away = awayOf(input)
  const restarts = !previous || disturbed || suspended || (lastAliveAt !== null && clockJumped(lastAliveAt, now))
  if (restarts) return { state: 'settling', since: now, reason: null, away }
  if (previous.state === 'settling' && now - previous.since < longestSettling)
    if (!machines.every((machine) => lookedAt(machine, previous.since))) return previous
  const reason = blindness(input)
  const state = reason === null ? 'seeing' : 'blind'
  return state === previous.state && reason === previous.reason
    ? previous
    : { state, since: state === previous.state ? previous.since : now, reason, away }
}

function lookedAt({ visibility, checkedAt }: MachineView, since: number): boolean {
  if (visibility.state === 'not-watched') return true
  if (visibility.state !== 'not-visible') return checkedAt !== null && checkedAt >= since
  // The network takes some seconds to come back, so a failure to reach a machine proves nothing yet.
  return !isNetworkObstacle(visibility.reason)
}

function awayOf({ previous, lastAliveAt, suspended, now }: ObserverInput): Observer['away'] {
  const setBack = Math.max(0, (lastAliveAt ?? now) - now)
  const known = previous?.away ?? null
  const earlier = known && setBack > 0 ? { from: known.from - setBack, to: known.to - setBack } : known
  if (lastAliveAt === null || setBack > 0 || !(suspended || now - lastAliveAt > longestTick)) return earlier
  // Short wakes between two sleeps are part of one absence.
  const continues = earlier !== null && Math.abs(lastAliveAt - earlier.to) < longestSettling
  return { from: continues ? earlier.from : lastAliveAt, to: now }
}

function blindness({ previous, machines, tailscale, watchesTailnet }: ObserverInput): string | null {
  const remote = machines.filter(({ local, visibility }) => !local && visibility.state !== 'not-watched')
  const tailnet = remote.filter((machine) => machine.tailnet !== null)
  const unseen = ({ visibility }: MachineView): boolean => visibility.state === 'not-visible'
  const tailscaleDown = tailscale.state !== 'running' && tailscale.state !== 'disabled'
  if (tailscaleDown && (watchesTailnet || tailnet.length > 0) && tailnet.every(unseen)) return tailscale.detail

  const unreachable = remote.filter(
    ({ visibility }) => visibility.state === 'not-visible' && isNetworkObstacle(visibility.reason),
  )
  const refuses = remote.some(({ visibility }) => visibility.state === 'not-visible' && visibility.reason === 'refused')
  // A refusal is an answer, and so shows that the network works.
  if (!remote.every(unseen) || refuses || unreachable.length < 2) return null
  // Machines that went one by one have faults of their own.
  const [latest = 0, next = 0] = unreachable.map(({ visibility }) => visibility.since).sort((one, other) => other - one)
  const together = latest - next < 2 * minute || previous?.state === 'blind'
  return together ? `None of the ${remote.length} other machines can be reached, so the network here may be down` : null
}
