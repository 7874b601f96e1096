/** A simulated fleet, watched through the real status and alert code. Only the probes and the clocks are made up. */
import { emptySituation, updateSituation } from '../../../electron/agents/situation.ts'
import { Alerts } from '../../../electron/alerts/alerts.ts'
import { agentView, unseenAgent } from '../../../electron/status/agent-view.ts'
import { heartbeatView } from '../../../electron/status/heartbeat.ts'
import { clockJumped, observerOf } from '../../../electron/status/observer.ts'
import { connecting, visibilityOf } from '../../../electron/status/visibility.ts'
import { configSchema } from '../../../shared/config.ts'
import { minute, second } from '../../../shared/duration.ts'
import type { Notice } from '../../../shared/notice.ts'
import { memoryStorage } from '../../support/memory-storage.ts'

const position = { source: 'session.jsonl', line: 1, offset: 0 }
const fact = { text: 'Its process', basis: 'observed', origin: { type: 'command', command: 'ps' }, at: 0 }
const noAnswer = { reason: 'no-answer', detail: 'ssh timed out', fix: 'Check the machine.', needsPerson: false }
/** A dead link gives no sign until a ping goes unanswered. */
const noticedAfter = 30 * second

export class Session {
  situation = emptySituation()
  alive = true
  /** A busy session writes on every step. */
  busy = false
  children = []
  issue = null
  /** Fields of its row that the machine's other rows decide. */
  row = null
  audit = { claim: null, turns: 0, claims: 0, cycles: 0, lastCycleAt: null, commits: [] }
  host: Host
  name: string

  constructor(host: Host, name: string) {
    this.host = host
    this.name = name
    this.write({ type: 'details', details: { cwd: `/work/${name}` } })
    this.write({ type: 'limit', limitTokens: 100_000, source: 'recorded', why: '' })
    this.prompt()
  }

  get id() {
    return `${this.host.name}/claude-code/${this.name}`
  }

  write(event) {
    updateSituation(this.situation, { ...event, at: this.host.clock(), position })
  }

  prompt() {
    const { claim, turns } = this.audit
    this.audit = { ...this.audit, turns: turns + 1, claim: claim && { ...claim, answered: true } }
    this.write({ type: 'prompt', text: 'Go on', id: null })
    this.alive = this.busy = true
  }

  ask(request = 'rm -r build') {
    this.busy = false
    this.write({ type: 'asked', about: 'approval', request })
  }

  fail(kind = 'quota', resetsAt = null) {
    this.busy = false
    this.write({ type: 'turn-end', reason: 'error', error: { kind, message: 'The provider said no', resetsAt } })
  }

  kill() {
    this.alive = this.busy = false
  }

  use(usedTokens: number) {
    this.write({ type: 'usage', usedTokens })
  }

  finish(verdict = null) {
    this.busy = false
    this.write({ type: 'turn-end', reason: 'finished' })
    if (!verdict) return
    const claim = { at: this.host.clock(), turn: this.audit.turns, sentence: 'It works now.', verdict, answered: false }
    const unproven = verdict === 'unclear' ? this.audit.unproven : verdict === 'verified' ? null : claim
    this.audit = { ...this.audit, claim, unproven, claims: this.audit.claims + 1 }
  }

  push(verdict: string) {
    const commit = {
      at: this.host.clock(),
      turn: this.audit.turns,
      command: 'git commit -am x && git push',
      pushed: true,
      verdict,
    }
    this.audit = { ...this.audit, commits: [...this.audit.commits, commit] }
  }

  observed() {
    const source = { changedAt: this.situation.last.at, file: { path: position.source } }
    const presence = { sessionId: this.name, owner: this.alive ? { process: {}, fact } : null }
    const root = { situation: { ...this.situation }, source }
    return {
      kind: 'claude-code',
      label: 'Claude Code',
      sessionId: this.name,
      root,
      children: this.children,
      presence,
      problem: null,
      doubt: null,
    }
  }
}

export class Host {
  skew = 0
  reachable = true
  /** The link drops packets, for too short a time to be given up. Afterwards it answers before its heartbeat is read. */
  cut = false
  wasCut = false
  rebootedAt = null
  sessions: Session[] = []
  beat = null
  /** The observer's side: its latest look, and the views made from it. */
  link = null
  view = null
  agents = []
  heartbeat = null
  world: World
  name: string

  constructor(world: World, name: string) {
    this.world = world
    this.name = name
  }

  get local() {
    return this.name === 'mac'
  }

  clock() {
    return this.world.time + this.skew
  }

  start(name: string) {
    const session = new Session(this, name)
    this.sessions.push(session)
    return session
  }

  /** Adds a heartbeat file with the machine's name, written every minute. */
  addHeartbeat() {
    const entry = { name: this.name, file: '~/beat', every: minute, grace: 30 * second }
    this.beat = { entry, beating: true, content: '', modifiedAt: this.clock(), nextAt: this.world.time + minute }
    return this.beat
  }

  live() {
    const { beat, world } = this
    for (const session of this.sessions) if (session.busy) session.write({ type: 'model-call' })
    if (!beat?.beating || world.time < beat.nextAt) return
    const sinceBeat = (world.time - beat.nextAt) % minute
    Object.assign(beat, { modifiedAt: this.clock() - sinceBeat, nextAt: world.time - sinceBeat + minute })
  }
}

export class World {
  work = []
  time = new Date(2030, 0, 7, 9).getTime()
  hosts: Host[] = []
  notices: Notice[] = []
  online = true
  tailscale = { state: 'running', detail: 'Tailscale is running', fix: null, apiProblem: null }
  power: 'awake' | 'asleep' | 'dark-wake' | 'quit' = 'awake'
  networkChanged = false
  /** Throws once after the next delivery, as a crash before it was recorded would. */
  crashInDelivery = false
  mac = this.add('mac')
  quotas = []
  snapshot = null
  config
  storage
  alerts: Alerts
  #receiver: string
  #observer = null
  #lastTickAt = null
  #crashed = false
  #slept = 0
  /** The sleep and the clock's steps that earlier ticks have counted. */
  #skipped = 0

  constructor(config = {}, storage = memoryStorage(), receiver = 'app') {
    this.config = configSchema.parse(config)
    this.storage = storage
    this.#receiver = receiver
    this.restart()
  }

  add(name: string) {
    const host = new Host(this, name)
    this.hosts.push(host)
    return host
  }

  restart() {
    const deliver = (notice) => {
      if (this.#crashed) throw new Error('killed')
      this.notices.push(notice)
      if (!this.crashInDelivery) return
      this.crashInDelivery = false
      this.#crashed = true
      throw new Error('killed')
    }
    this.alerts = new Alerts({ receiver: this.#receiver, storage: this.storage, deliver })
    this.#observer = null
    this.#lastTickAt = this.alerts.lastAliveAt
    for (const host of this.hosts) Object.assign(host, { link: null, view: null })
  }

  get banners() {
    return this.notices.filter(({ announce }) => announce).map(({ title }) => title)
  }

  run(duration: number, step = 5 * second) {
    for (let left = duration; left > 0; left -= step) this.step(Math.min(step, left))
    return this
  }

  /** However long the step, the engine is taken to have ticked throughout unless it was asleep or not running. */
  step(duration: number) {
    this.time += duration
    const sleeps = this.power === 'asleep' || this.power === 'dark-wake'
    if (sleeps) this.#slept += duration
    if (sleeps && this.mac.beat) this.mac.beat.nextAt += duration
    for (const host of this.hosts) if (!(host.local && sleeps)) host.live()
    if (this.power === 'asleep' || this.power === 'quit') return
    if (this.#lastTickAt !== null && this.#observer) this.#lastTickAt += Math.max(0, duration - second)
    this.#tick()
    if (this.#crashed) this.restart()
    this.#crashed = false
  }

  #tick() {
    const now = this.mac.clock()
    const jumped = this.#lastTickAt !== null && clockJumped(this.#lastTickAt, now)
    // The first tick after a jump still has the picture from before it.
    if (!jumped) for (const host of this.hosts) this.#probe(host, now)
    const machines = this.hosts.map((host) => this.#machineView(host, now))
    const { tailscale, config } = this
    const suspended = this.power === 'dark-wake'
    const skipped = this.#slept + this.mac.skew
    const sleptFor = Math.max(0, Math.min(skipped - this.#skipped, now - (this.#lastTickAt ?? now)))
    this.#skipped = skipped
    const { networkChanged } = this
    this.networkChanged = false
    const input = {
      machines,
      tailscale,
      watchesTailnet: false,
      disturbed: false,
      networkChanged,
      sleptFor,
      suspended,
      now,
    }
    const observer = observerOf({ ...input, previous: this.#observer, lastAliveAt: this.#lastTickAt })
    this.#observer = observer
    this.#lastTickAt = now
    for (const host of this.hosts) this.#judge(host, now)
    const agents = this.hosts.flatMap((host) => host.agents)
    const heartbeats = this.hosts.flatMap((host) => host.heartbeat ?? [])
    this.snapshot = {
      at: now,
      here: 'this Mac',
      observer,
      tailscale,
      machines,
      agents,
      work: this.work,
      heartbeats,
      quotas: this.quotas,
      ...this.alerts.view(now),
    }
    this.alerts.update(this.snapshot, config)
    if (jumped) for (const host of this.hosts) host.link = null
  }

  #probe(host: Host, now: number) {
    const online = this.online && this.power === 'awake' && this.tailscale.state === 'running'
    const answers = online && host.reachable && !host.cut
    const pingOnly = answers && host.wasCut && host.link
    host.wasCut = host.cut
    if (host.local || answers) {
      const { beat } = host
      const unread = pingOnly ? { reading: host.link.reading } : {}
      host.link = {
        checkedAt: now,
        clockOffset: host.skew - this.mac.skew,
        sessions: host.sessions.map((session) => ({ observed: session.observed(), audit: session.audit, session })),
        reading: beat && {
          result: 'file',
          modifiedAt: beat.modifiedAt,
          content: beat.content,
          checkedAt: host.clock(),
          clockOffset: host.skew - this.mac.skew,
        },
        ...unread,
      }
    } else if (host.link && now - host.link.checkedAt > noticedAfter) host.link = null
  }

  #machineView(host: Host, now: number) {
    const { name, local, link, view, rebootedAt } = host
    const visibility = visibilityOf(
      { watched: true },
      link ? [] : view ? noAnswer : connecting,
      view?.visibility ?? null,
      now,
    )
    const checkedAt = link?.checkedAt ?? view?.checkedAt ?? null
    host.view = {
      name,
      local,
      visibility,
      tailnet: local ? null : {},
      checkedAt,
      rebootedAt,
      clockOffset: link?.clockOffset,
    }
    return host.view
  }

  #judge(host: Host, now: number) {
    const { name: machine, link } = host
    const clockOffset = link?.clockOffset ?? 0
    host.agents = link
      ? link.sessions.map(({ observed, audit, session: { issue, row } }) =>
          Object.assign(agentView(observed, { machine, now, clockOffset, config: this.config }, { audit, issue }), row),
        )
      : host.agents.map((agent) => unseenAgent(agent, now))
    if (!host.beat) return
    host.heartbeat = heartbeatView({
      entry: host.beat.entry,
      machine,
      reading: link?.reading ?? null,
      clockOffset,
      visible: link !== null,
      previous: host.heartbeat,
      finishedAt: this.alerts.finishedAt(machine),
      local: host.local,
      slept: this.#observer.asleep,
      now,
    })
  }

  /** Shuts the lid, and opens it again. */
  sleep(duration: number) {
    this.power = 'asleep'
    this.run(duration, minute)
    this.power = 'awake'
    return this
  }
}
