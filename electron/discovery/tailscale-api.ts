/** Lists the whole tailnet, which may be more than this machine is allowed to see. */
import type { RequestInit } from 'undici'
import type { Config, Secrets } from '../../shared/config.ts'
import { hour, minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt, oneLine } from '../../shared/excerpt.ts'
import { numberOf, objectOf, parseObject, stringOf, type JsonObject } from '../../shared/json.ts'
import { namingOf, setTime, wordsOf, type TailnetNode } from './tailscale-status.ts'

type Settings = Config['tailscale']['api']

const askEvery = 5 * minute

export class TailscaleApi {
  /** The latest list, as the machines would be if the CLI didn't show them. It outlasts a failed request. */
  devices: TailnetNode[] = []
  problem: string | null = null
  inUse = false

  readonly #secrets: Secrets
  readonly #timeout: number
  readonly #signal: AbortSignal
  #account = ''
  #nextAt = 0
  #access: { token: string; until: number } | null = null

  constructor(secrets: Secrets, timeout: number, signal: AbortSignal) {
    this.#secrets = secrets
    this.#timeout = timeout
    this.#signal = signal
  }

  askAgain(): void {
    this.#nextAt = 0
  }

  async refresh(settings: Settings, now: number): Promise<void> {
    try {
      const secret = (await this.#secrets.get('tailscale'))?.trim()
      const account = JSON.stringify([secret, settings])
      if (account !== this.#account) {
        this.#account = account
        this.#access = null
        this.#nextAt = 0
        this.devices = []
      }
      this.inUse = !!secret
      if (secret && now < this.#nextAt) return
      this.#nextAt = now + askEvery
      this.devices = secret ? await this.#list(secret, settings, now) : []
      this.problem = null
    } catch (error) {
      this.#access = null
      this.problem = excerpt(messageOf(error), 300)
    }
  }

  async #list(secret: string, settings: Settings, now: number): Promise<TailnetNode[]> {
    if (secret.startsWith('tskey-auth-')) {
      throw new Error('That is an auth key, which only adds machines. Use an API access token or an OAuth secret.')
    }
    if (!/^[!-~]+$/.test(secret)) throw new Error('The Tailscale secret has spaces or other stray characters in it.')
    const base = `${(settings.url ?? 'https://api.tailscale.com').replace(/(\/api\/v2)?\/*$/, '')}/api/v2`
    const clientId = settings.oauthClientId ?? /^tskey-client-([^-]+)-/.exec(secret)?.[1]
    if (clientId !== undefined && !secret.startsWith('tskey-api-') && (this.#access?.until ?? 0) <= now) {
      const body = new URLSearchParams({ grant_type: 'client_credentials', client_id: clientId, client_secret: secret })
      const reply = await this.#call(`${base}/oauth/token`, { method: 'POST', body }, now)
      const token = stringOf(reply.access_token)
      if (token === null) throw new Error('The Tailscale API gave no access token.')
      this.#access = { token, until: now + (numberOf(reply.expires_in) ?? 3600) * second - minute }
    }
    const headers = { authorization: `Bearer ${this.#access?.token ?? secret}` }
    const { devices } = await this.#call(`${base}/tailnet/-/devices`, { headers }, now)
    if (!Array.isArray(devices)) throw new Error('The Tailscale API gave no list of devices.')
    return devices.flatMap((device) => nodeOf(objectOf(device), now) ?? [])
  }

  async #call(url: string, init: RequestInit, now: number): Promise<JsonObject> {
    const { fetch } = await import('undici')
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(this.#timeout)])
    // Following a redirect could take the secret to another host.
    const response = await fetch(url, { ...init, signal, redirect: 'manual' }).catch((error: unknown) => {
      throw new Error(`The Tailscale API did not answer: ${messageOf(objectOf(error).cause ?? error)}`)
    })
    const reply = parseObject(await response.text()) ?? {}
    if (response.ok) return reply
    const wait = Number(response.headers.get('retry-after')) * second
    if (wait > askEvery) this.#nextAt = now + Math.min(wait, hour)
    if (response.status === 401) throw new Error('Tailscale rejected the secret. API keys expire within 90 days.')
    if (response.status === 403) throw new Error('The Tailscale secret lacks the scope devices:core:read.')
    throw new Error(`The Tailscale API answered ${response.status}. ${stringOf(reply.message) ?? ''}`)
  }
}

function nodeOf(device: JsonObject, now: number): TailnetNode | null {
  const naming = namingOf(device.nodeId ?? device.id, device.name, device.hostname, device.addresses)
  if (!naming) return null
  const lastSeen = setTime(device.lastSeen)
  // Headscale doesn't say whether a device is connected.
  const online = (device.connectedToControl ?? (lastSeen !== null && now - lastSeen < askEvery)) === true
  const expired = device.keyExpiryDisabled !== true && (setTime(device.expires) ?? Infinity) < now
  return {
    ...naming,
    os: oneLine(stringOf(device.os) ?? ''),
    tags: wordsOf(device.tags),
    owner: oneLine(stringOf(device.user) ?? '') || null,
    mine: false,
    online,
    lastSeen: online ? null : lastSeen,
    foreign: device.isExternal === true,
    hostKeys: [],
    barred: device.authorized === false ? 'not-authorized' : expired ? 'key-expired' : 'hidden-by-policy',
  }
}
