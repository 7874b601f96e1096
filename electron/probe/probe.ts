/** One connection's life: it keeps a machine's `Observation` current until it is closed or lost. */
import os from 'node:os'
import { messageOf } from '../../shared/errors.ts'
import type { Obstacle, SshTarget } from '../../shared/machine.ts'
import {
  FileError,
  type Files,
  type HostInfo,
  type Observation,
  type Repository,
  type TmuxPane,
  type WatchPlan,
} from '../../shared/observation.ts'
import { type Channel, ChannelClosed, type Command, openChannel } from './channel.ts'
import { fileChanges } from './file-changes.ts'
import { recordSeparator, unitSeparator } from './frames.ts'
import { type GitReader, gitReader } from './git/reader.ts'
import { nextReadingIn, readHeartbeat } from './heartbeats.ts'
import { knownHostFlags } from './host-keys.ts'
import { limits } from './limits.ts'
import { localFiles } from './local-files.ts'
import { promptForLocalNetwork } from './local-network.ts'
import { obstacle } from './obstacles.ts'
import { pacedRequests, pacedThread, throttled } from './pace.ts'
import { expandHome, namePattern } from './patterns.ts'
import { emptyMachineState } from './machine-state.ts'
import { kept } from '../unchanged.ts'
import { listingArguments, remoteFiles } from './remote-files.ts'
import { parseRepository } from './repository.ts'
import { parseHost } from './sections.ts'
import { type SshAccess, sshCommand } from './ssh.ts'

export interface ProbeOptions extends Omit<SshAccess, 'ssh'> {
  /** Null for this machine. */
  ssh: SshTarget | null
  plan: WatchPlan
  /** See `localFiles`. */
  blocking?: boolean
  onObservation(observation: Observation): void
  /** The login waits for the user to sign in. Without this, the probe gives up at once. */
  onSignIn?(obstacle: Obstacle): void
  /** Called at most once, and never after `close`. */
  onLost(obstacle: Obstacle): void
}

/** Calls wait for the connection. Once it has ended they reject with `ChannelClosed`, but for `ping`. */
export interface Probe {
  files: Files
  /** For reading the past: at the lowest priority, and resting between requests. A command reads this machine at full speed. */
  background: Files
  setPlan(plan: WatchPlan): void
  /** A full look under the newest plan, heartbeats included. `onObservation` gets it too. */
  refresh(): Promise<Observation>
  /** Brings `checkedAt` and `clockOffset` up to date. */
  ping(): Promise<void>
  setPace(pace: 'normal' | 'slow'): void
  /** Rejects with a `FileError` if git was refused the folder. */
  repository(cwd: string): Promise<Repository | null>
  git: GitReader
  /** The text that a pane shows, or null if it can't be read. */
  screen(pane: TmuxPane): Promise<string | null>
  close(): void
}

/** macOS guards Documents, Desktop and Downloads. */
const folderAdvice = {
  local: 'Allow Vantage under Privacy & Security > Files & Folders',
  remote: 'Allow full disk access for remote users, under Sharing > Remote Login',
}

const secondsPerTick = { normal: 1, slow: 4 }

/** One timer pings every machine, so that an idle app wakes once for all of them. */
const pings = new Set<() => Promise<void>>()
let pingTimer: NodeJS.Timeout | undefined

function keepPinging(ping: () => Promise<void>): () => void {
  pings.add(ping)
  pingTimer ??= setInterval(() => pings.forEach((each) => void each()), 15_000).unref()
  return () => {
    pings.delete(ping)
    if (pings.size > 0) return
    clearInterval(pingTimer)
    pingTimer = undefined
  }
}

async function commandFor({ ssh, ...access }: ProbeOptions, home: string): Promise<Command> {
  if (!ssh) {
    const PATH = [access.environment.PATH, '/usr/bin', '/bin'].filter(Boolean).join(':')
    return { program: 'sh', args: ['-s'], environment: { ...access.environment, PATH, HOME: home } }
  }
  // On a full disk, the keys that ssh already knows may still do.
  const flags = await knownHostFlags({ ...access, ssh }).catch(() => [])
  // ssh applies this limit to a login that waits for a sign-in too. The channel's own pings notice a dead link.
  return sshCommand({ ...access, ssh }, [...flags, '-o', 'ServerAliveCountMax=100'], ['sh', '-s'])
}

export function openProbe(options: ProbeOptions): Probe {
  const remote = options.ssh !== null
  const localHome = options.environment.HOME ?? os.homedir()
  const connected = Promise.withResolvers<{ channel: Channel; host: HostInfo }>()
  const state = emptyMachineState()
  const heartbeatTimers = new Map<string, NodeJS.Timeout>()
  const changes = remote ? null : fileChanges(() => inBackground(ask('look', ['live'], settle)))
  const stopPinging = keepPinging(ping)
  const ask: Channel['ask'] = async (...request) => (await connected.promise).channel.ask(...request)
  const remoteHome = async (): Promise<string> => (await connected.promise).host.home
  const files = remote ? remoteFiles(ask, remoteHome) : localFiles(localHome, options)
  let roundTrip = Infinity
  const closing = new AbortController()
  const background = remote
    ? remoteFiles(
        pacedRequests(ask, () => roundTrip, closing.signal),
        remoteHome,
      )
    : options.blocking
      ? files
      : throttled(files, pacedThread())
  const git = gitReader(ask, files, () => Date.now() + clockOffset)
  let { plan } = options
  let opened: Channel | undefined
  let closed = false
  let sent = { plan: '', live: '', heartbeats: '' }
  let watched = { paths: [] as string[], heartbeatsOnly: new Set<string>() }
  let view = state.settle([], new Set())
  let host = parseHost('')
  let readings: Observation['heartbeats'] = {}
  let clockOffset = 0
  let checkedAt = 0
  /** Nothing is told until the first look is whole. */
  let complete = false

  function close(why = 'The connection was closed'): void {
    closed = true
    closing.abort()
    opened?.close()
    changes?.close()
    stopPinging()
    heartbeatTimers.forEach(clearInterval)
    connected.reject(new ChannelClosed(why))
  }

  function lose(reason: Obstacle): void {
    if (closed) return
    close(reason.detail)
    const { ssh } = options
    if (ssh && reason.reason === 'no-route' && process.platform === 'darwin')
      void promptForLocalNetwork({ ...options, ssh })
    options.onLost(reason)
  }

  function inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => lose(obstacle('probe-failed', messageOf(error))))
  }

  function tell(): Observation {
    host = kept(host, { ...host, environment: view.environment })
    const observation = {
      host,
      checkedAt,
      clockOffset,
      processes: view.processes,
      files: view.files,
      heartbeats: readings,
      gaps: view.gaps,
    }
    if (complete && !closed) options.onObservation(observation)
    return observation
  }

  function settle(): void {
    const before = view
    view = state.settle(watched.paths, watched.heartbeatsOnly)
    checkedAt = Date.now()
    if (!complete) return
    for (const heartbeat of plan.heartbeats) {
      const path = heartbeat.target.type === 'file' ? expandHome(heartbeat.target.path, host.home) : ''
      if (before.live.get(path)?.modifiedAt !== view.live.get(path)?.modifiedAt)
        inBackground(takeReading(heartbeat).then(tell))
    }
    tell()
  }

  async function takeReading({ name, target }: WatchPlan['heartbeats'][number]): Promise<void> {
    const { channel } = await connected.promise
    const offset = clockOffset
    const now = (): number => Date.now() + offset
    const reading = await readHeartbeat(target, { files, channel, home: host.home, previous: readings[name], now })
    if (remote) checkedAt = Date.now()
    const current = plan.heartbeats.find((heartbeat) => heartbeat.name === name)
    if (closed || !current || JSON.stringify(current.target) !== JSON.stringify(target)) return
    readings = { ...readings, [name]: { ...reading, clockOffset: offset } }
    clearTimeout(heartbeatTimers.get(name))
    const again = (): void => inBackground(takeReading(current).then(tell))
    heartbeatTimers.set(name, setTimeout(again, nextReadingIn(current, reading, now())))
  }

  function scheduleHeartbeats(): void {
    heartbeatTimers.forEach(clearInterval)
    heartbeatTimers.clear()
    readings = Object.fromEntries(
      Object.entries(readings).filter(([name]) => plan.heartbeats.some((each) => each.name === name)),
    )
    if (complete) for (const heartbeat of plan.heartbeats) inBackground(takeReading(heartbeat).then(tell))
  }

  /** Sends the parts of the plan that the script does not have yet, and looks as far as they need. */
  async function follow(thorough: boolean): Promise<void> {
    const { channel } = await connected.promise
    if (closed) throw new ChannelClosed('The connection was closed')
    const sendable = (text: string): boolean =>
      ![recordSeparator, unitSeparator, '\0'].some((mark) => text.includes(mark))
    const full = (paths: string[]): string[] =>
      paths.map((path) => expandHome(path, host.home)).filter((path) => path.startsWith('/') && sendable(path))
    const listings = plan.listings
      .filter(({ folder, names }) => names.length > 0 && full([folder]).length > 0)
      .map((listing) => listingArguments(listing, host.home).join(unitSeparator))
    const parts = [plan.programs, plan.variables, [namePattern(plan.openFiles)], [...new Set(listings)]].map((list) =>
      list.join(recordSeparator),
    )
    const own = new Set(full(plan.liveFiles).slice(0, limits.liveFiles))
    const beats = full(plan.heartbeats.flatMap(({ target }) => (target.type === 'file' ? [target.path] : [])))
    const paths = [...new Set([...own, ...beats])].sort()
    const before = sent
    sent = {
      plan: JSON.stringify(parts),
      live: paths.join(recordSeparator),
      heartbeats: JSON.stringify(plan.heartbeats),
    }

    if (sent.heartbeats !== before.heartbeats) scheduleHeartbeats()
    const replanned = sent.plan !== before.plan
    if (replanned) inBackground(channel.ask('plan', parts))
    if (!thorough && !replanned && sent.live === before.live) return
    changes?.watch(paths)
    await channel.ask('live', [sent.live, thorough || replanned ? 'all' : 'live'], () => {
      watched = { paths, heartbeatsOnly: new Set(beats.filter((path) => !own.has(path))) }
      settle()
    })
  }

  async function readClock(): Promise<void> {
    const { channel } = await connected.promise
    const askedAt = Date.now()
    const [, seconds, fraction] = /^(\d+)(?:\.(\d{3}))?/.exec((await channel.ask('ping')).body?.toString() ?? '') ?? []
    checkedAt = Date.now()
    roundTrip = Math.min(roundTrip, checkedAt - askedAt)
    if (!remote || seconds === undefined) return
    // The clock was read somewhere within the round trip, and perhaps only to the second.
    const time = Number(seconds) * 1000 + Number(fraction ?? 0)
    const [least, most] = [time - checkedAt, time + (fraction ? 1 : 1000) - askedAt]
    if (clockOffset < least || clockOffset > most) clockOffset = Math.round((least + most) / 2)
  }

  async function ping(): Promise<void> {
    const work = readClock().then(tell)
    inBackground(work)
    await Promise.allSettled([work])
  }

  async function refresh(): Promise<Observation> {
    await readClock()
    await Promise.all([follow(true), ...plan.heartbeats.map(takeReading)])
    complete = true
    return tell()
  }

  async function connect(): Promise<void> {
    const command = await commandFor(options, localHome)
    if (closed) return
    const channel = openChannel(command, remote, {
      onReady(greeting) {
        host = parseHost(greeting)
        connected.resolve({ channel, host })
      },
      onSection: (name, difference) => (name === 'refs' ? git.onRefs(difference) : state.update(name, difference)),
      onLook: settle,
      onSignIn: (signIn) => (options.onSignIn ? options.onSignIn(signIn) : lose(signIn)),
      onLost: lose,
    })
    opened = channel
  }

  inBackground(Promise.all([connect(), refresh()]))

  return {
    files,
    background,
    setPlan(next) {
      plan = next
      inBackground(follow(false))
    },
    refresh,
    ping,
    setPace: (pace) => inBackground(ask('pace', [secondsPerTick[pace]])),
    async repository(cwd) {
      if (!cwd.startsWith('/') || cwd.includes('\0')) return null
      const { status, body } = await ask('repository', [cwd])
      const advice = host.os === 'Darwin' ? `. ${folderAdvice[remote ? 'remote' : 'local']}` : ''
      if (status === 3)
        throw new FileError('denied', `git may not read ${cwd}, so its branch and issue are missing${advice}`)
      return status === 0 && body ? parseRepository(body.toString()) : null
    },
    git,
    async screen({ socket, id }) {
      if (id === '') return null
      const { status, body } = await ask('screen', [socket ?? '', id])
      return status === 0 && body?.length ? body.toString() : null
    },
    close: () => close(),
  }
}
