/** Which machines there are, which of them are watched, and what Tailscale says about them. */
import os from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Config, Secrets } from '../../shared/config.ts'
import { second } from '../../shared/duration.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { Machine, TailscaleCondition } from '../../shared/machine.ts'
import type { Shelf } from '../../shared/storage.ts'
import { counted } from '../../shared/wording.ts'
import { localName } from './host-name.ts'
import { isChosen, listMachines, type Tailnet } from './machines.ts'
import { SshHabits } from './ssh-habits.ts'
import { TailscaleApi } from './tailscale-api.ts'
import { TailscaleCli, type CliAnswer } from './tailscale-cli.ts'
import type { Condition, TailnetNode } from './tailscale-status.ts'

export interface Fleet {
  /** The local machine is first. */
  machines: Machine[]
  tailscale: TailscaleCondition
}

export interface DiscoveryOptions {
  secrets: Secrets
  environment: NodeJS.ProcessEnv
  /** Keeps the watched peers for a start at which Tailscale can list none. */
  shelf?: Shelf<TailnetNode[]>
  now?: () => number
  /** How long the Tailscale command, and each request to the API, may take. */
  timeout?: number
}

const unasked: Condition = { state: 'starting', detail: 'Tailscale has not answered yet.', fix: null }
const disabled: Condition = { state: 'disabled', detail: 'Tailscale is switched off in the config.', fix: null }

export class Discovery {
  readonly #closing = new AbortController()
  readonly #cli: TailscaleCli
  readonly #api: TailscaleApi
  readonly #home: string
  readonly #now: () => number
  readonly #timeout: number
  #hostName = localName()
  readonly #shelf: DiscoveryOptions['shelf']
  readonly #peers = new Map<string, { node: TailnetNode; listedAt: number }>()
  #condition: Condition | null = null
  #self: TailnetNode | null = null
  #tunnel: string | null = null
  #turn: Promise<void> = Promise.resolve()
  #apiCall: Promise<void> | null = null

  constructor({ secrets, environment, shelf, now = Date.now, timeout = 8 * second }: DiscoveryOptions) {
    this.#cli = new TailscaleCli(environment, timeout, this.#closing.signal)
    this.#api = new TailscaleApi(secrets, timeout, this.#closing.signal)
    this.#home = environment.HOME ?? os.homedir()
    this.#shelf = shelf
    this.#now = now
    this.#timeout = timeout
  }

  /** The local and configured machines, with what Tailscale last said. It waits for nothing. */
  known(config: Config): Fleet {
    const { enabled, user } = config.tailscale
    const tailnet: Tailnet = enabled
      ? { condition: this.#condition, self: this.#self, nodes: this.#nodes() }
      : { condition: disabled, self: null, nodes: [] }
    const routing = { habits: new SshHabits(this.#home, config.ssh.configFile), user, tunnel: this.#tunnel }
    return {
      machines: listMachines(config, this.#hostName, tailnet, routing),
      tailscale: { ...(tailnet.condition ?? unasked), apiProblem: enabled ? this.#api.problem : null },
    }
  }

  /** Asks Tailscale again. Its faults come back as its condition. */
  async refresh(config: Config): Promise<Fleet> {
    // A command that starts now would take the new name, and the two must file their records alike.
    this.#hostName = localName()
    if (config.tailscale.enabled) {
      this.#turn = this.#turn.then(() => this.#askCli(config))
      await Promise.all([this.#turn, this.#askApi(config)])
    }
    return this.known(config)
  }

  async diagnose(config: Config): Promise<Diagnosis> {
    this.#cli.forgetFailures()
    this.#api.askAgain()
    const { machines, tailscale } = await this.refresh(config)
    const { state, detail, fix, apiProblem } = tailscale
    const { watch, cli } = config.tailscale
    const subject = 'Tailscale'
    if (state === 'disabled' || (state === 'missing' && watch.length === 0 && cli === undefined)) {
      return { subject, result: 'skipped', detail, fix }
    }
    if (state !== 'running') {
      const harmless = state === 'starting' || (watch.length === 0 && cli === undefined)
      return { subject, result: harmless ? 'warning' : 'failed', detail, fix }
    }
    const others = machines.filter(({ local, tailnet }) => !local && tailnet)
    const watched = others.filter((machine) => machine.watched).length
    const found = `${detail} It lists ${counted(others.length, 'other machine')}, ${watched} watched.`
    if (apiProblem !== null) {
      return { subject, result: 'warning', detail: `${found} ${apiProblem}`, fix: 'Check or remove the API secret.' }
    }
    const nodes = [...this.#nodes(), ...(this.#self ? [this.#self] : [])]
    const idle = watch.filter(
      (entry) => !nodes.some((node) => isChosen(node, [entry])) && !others.some(({ name }) => name === entry),
    )
    if (idle.length > 0) {
      const unmatched = `${found} Nothing matches ${idle.join(', ')}.`
      return { subject, result: 'warning', detail: unmatched, fix: 'Correct tailscale.watch in the config.' }
    }
    return { subject, result: 'ok', detail: this.#api.inUse ? `${found} The API accepts the secret.` : found, fix }
  }

  close(): void {
    this.#closing.abort()
  }

  async #askCli(config: Config): Promise<void> {
    const now = this.#now()
    try {
      this.#remember(await this.#cli.status(config.tailscale.cli, now), config, now)
    } catch (error) {
      this.#condition = { state: 'failed', detail: `Tailscale could not be run: ${String(error)}`, fix: null }
    }
  }

  /** The keychain may be waiting on a dialog, and must not hold up the command's answer for long. */
  async #askApi(config: Config): Promise<void> {
    if (this.#apiCall) return
    this.#apiCall = this.#api.refresh(config.tailscale.api, this.#now()).finally(() => (this.#apiCall = null))
    await Promise.race([this.#apiCall, sleep(this.#timeout + second, null, { ref: false })])
  }

  #remember({ condition, self, peers, userspace, command }: CliAnswer, config: Config, now: number): void {
    this.#condition = condition
    const running = condition.state === 'running'
    // A stopped Tailscale repeats an old list of peers, which is only better than none.
    if (!running && this.#peers.size > 0) return
    this.#self = self ?? this.#self
    this.#tunnel = userspace ? command : null
    // A watched machine that leaves the list stays, so that its agents read unknown instead of vanishing.
    const labels = new Set(peers.map(({ label }) => label))
    for (const [id, { node, listedAt }] of this.#peers) {
      const stays = isChosen(node, config.tailscale.watch) && !labels.has(node.label) && now - listedAt < config.recent
      if (stays) this.#peers.set(id, { node: { ...node, online: false, barred: 'hidden-by-policy' }, listedAt })
      else this.#peers.delete(id)
    }
    const listed = running || peers.length > 0 ? peers : (this.#shelf?.get('watched') ?? [])
    for (const node of listed) this.#peers.set(node.id, { node, listedAt: now })
    const watched = peers.filter((node) => isChosen(node, config.tailscale.watch))
    if (running && !isDeepStrictEqual(watched, this.#shelf?.get('watched') ?? [])) this.#shelf?.set('watched', watched)
  }

  #nodes(): TailnetNode[] {
    const self = this.#self
    const peers = [...this.#peers.values()].map(({ node }) => node)
    // Until the command has said which machine this is, the API's list would show it a second time.
    if (!self) return peers
    const shown = new Set([self, ...peers].flatMap(({ id, addresses }) => [id, ...addresses]))
    const hidden = this.#api.devices
      .filter(({ id, addresses }) => ![id, ...addresses].some((name) => shown.has(name)))
      .map((node) => ({ ...node, mine: node.owner !== null && node.owner === self.owner && node.tags.length === 0 }))
    return [...peers, ...hidden]
  }
}
