/** Calls one Gitea server's API. Its token is sent to no other address. */
import fs from 'node:fs'
import type { SecureContext } from 'node:tls'
import type { Agent } from 'undici'
import type { Secrets } from '../../shared/config.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { parseObject, stringOf } from '../../shared/json.ts'
import { baseOf, type ServerSettings } from './remotes.ts'

export class GiteaError extends Error {
  /** Null when the fault is with the whole server, and not with one request. */
  readonly status: number | null
  readonly fix: string
  /** A write went out, and no clear answer came. */
  mayHaveWritten = false

  constructor(status: number | null, message: string, fix: string) {
    super(excerpt(message, 300))
    this.status = status
    this.fix = fix
  }
}

export const tokenFix = 'Set a token with the scopes read:issue and read:repository.'
export const addressFix = 'Check the address in the config, with its scheme and any sub-path.'
const maxRedirects = 3

interface WriteOptions {
  /** What to do if Gitea does not let the token write. */
  fix: string
  timeout?: number
}

interface Write extends WriteOptions {
  method: 'POST' | 'PATCH'
  body: string
}

export class Client {
  readonly settings: ServerSettings
  readonly #secrets: Secrets
  readonly #timeout: number
  #agent: Promise<Agent> | null = null
  #closed = false

  constructor(settings: ServerSettings, secrets: Secrets, timeout: number) {
    this.settings = settings
    this.#secrets = secrets
    this.#timeout = timeout
  }

  async token(): Promise<string | null> {
    const token = await this.#secrets.get(`gitea:${this.settings.url}`).catch((error: unknown) => {
      throw new GiteaError(null, `The token could not be read: ${messageOf(error)}`, 'Unlock the keychain.')
    })
    return token?.trim() || null
  }

  /** The parsed reply. Rejects only with a `GiteaError`. */
  get(path: string): Promise<unknown> {
    return this.#call(path, null)
  }

  async write(method: Write['method'], path: string, body: object, options: WriteOptions): Promise<unknown> {
    if ((await this.token()) === null) throw new GiteaError(401, 'Gitea needs a token for this.', options.fix)
    return this.#call(path, { ...options, method, body: JSON.stringify(body) })
  }

  async #call(path: string, write: Write | null): Promise<unknown> {
    try {
      return await this.#follow(path, write)
    } catch (error) {
      if (error instanceof GiteaError) throw error
      const { host } = new URL(this.settings.url)
      if (/CERT|UNABLE_TO_VERIFY|SELF_SIGNED/.test(codeOf(error) ?? '')) {
        // The next try reads the CA file again.
        this.#agent = null
        const fix = 'If a private authority signed it, set caFile for this server.'
        throw new GiteaError(null, `The certificate of ${host} is not trusted: ${messageOf(error)}`, fix)
      }
      const fix = 'Check that it is running, and that the address in the config is right.'
      const barred = process.platform === 'darwin' && codeOf(error) === 'EHOSTUNREACH'
      const hint = barred ? '. Allow Vantage under Privacy & Security > Local Network.' : ''
      const silence = new GiteaError(
        null,
        `Gitea at ${host} did not answer: ${messageOf(error) || codeOf(error)}${hint}`,
        fix,
      )
      throw Object.assign(silence, { mayHaveWritten: write !== null && codeOf(error) !== 'ECONNREFUSED' })
    }
  }

  close(): void {
    this.#closed = true
    this.#agent?.then((agent) => agent.destroy()).catch(() => {})
  }

  async #follow(path: string, write: Write | null): Promise<unknown> {
    const token = await this.token()
    if (this.#closed) throw new Error('the connection was closed')
    const agent = await (this.#agent ??= this.#connect().catch((error: unknown) => {
      this.#agent = null
      throw error
    }))
    const api = `${baseOf(this.settings)}/api/v1/`
    const headers = {
      accept: 'application/json',
      ...(write && { 'content-type': 'application/json' }),
      ...(token !== null && { authorization: `token ${token}` }),
    }
    let url = new URL(path, api)
    for (let redirects = 0; ; redirects++) {
      const reply = await agent.request({
        method: 'GET',
        origin: url.origin,
        path: url.pathname + url.search,
        headers,
        ...(write && { method: write.method, body: write.body, headersTimeout: write.timeout }),
      })
      const text = await reply.body.text()
      const { location } = reply.headers
      if (reply.statusCode < 300 || reply.statusCode > 399 || typeof location !== 'string') {
        if (write && reply.statusCode === 403)
          throw new GiteaError(403, `Gitea refused to write: ${saidIn(text)}.`, write.fix)
        if (write && reply.statusCode >= 500) {
          const unsure = new GiteaError(
            reply.statusCode,
            `Gitea answered ${reply.statusCode}.`,
            "Look at the server's log.",
          )
          throw Object.assign(unsure, { mayHaveWritten: true })
        }
        if (write && (reply.statusCode === 405 || reply.statusCode === 409 || reply.statusCode === 422)) {
          const why = saidIn(text).replace(/\.$/, '') || `it answered ${reply.statusCode}`
          throw new GiteaError(reply.statusCode, `Gitea refused: ${why}.`, 'Nothing was changed.')
        }
        // A merge is answered with no body.
        if (write && reply.statusCode === 200 && text === '') return null
        return contentOf(reply.statusCode, text, token !== null)
      }
      // A renamed repository redirects.
      url = new URL(location, url)
      if (!url.href.startsWith(api) || redirects === maxRedirects) {
        throw new GiteaError(null, `Gitea's address redirects to ${url.origin}${url.pathname}.`, addressFix)
      }
    }
  }

  /** undici is loaded only now, since it is slow to load and many runs never need it. */
  async #connect(): Promise<Agent> {
    const { Agent } = await import('undici')
    const { url, caFile } = this.settings
    const timeout = this.#timeout
    return new Agent({
      connections: 4,
      headersTimeout: timeout,
      bodyTimeout: timeout,
      maxResponseSize: 16 * 1024 * 1024,
      connect: { timeout, ...(/^https:/i.test(url) && { secureContext: trusting(caFile) }) },
    })
  }
}

/** Giving any authority replaces Node's own, which leave out those in the system's keychain. */
function trusting(caFile: string | undefined): SecureContext {
  // Slow to load, and most runs have no server to ask.
  const tls = process.getBuiltinModule('node:tls')
  const ca = [...tls.getCACertificates('default'), ...tls.getCACertificates('system')]
  try {
    if (caFile !== undefined) ca.push(fs.readFileSync(caFile, 'utf8'))
  } catch (error) {
    throw new GiteaError(null, `The CA file could not be read: ${messageOf(error)}`, 'Correct caFile in the config.')
  }
  return tls.createSecureContext({ ca })
}

function saidIn(reply: string): string {
  return stringOf(parseObject(reply)?.message) ?? ''
}

function contentOf(status: number, text: string, hasToken: boolean): unknown {
  const said = saidIn(text)
  if (status === 401 && hasToken) throw new GiteaError(null, 'Gitea rejected the token.', tokenFix)
  if (status === 401 || status === 403) {
    throw new GiteaError(status, hasToken ? `Gitea refused the token: ${said}` : 'Gitea needs a token.', tokenFix)
  }
  // Gitea answers alike for what is private and what doesn't exist.
  if (status === 404) {
    const why = hasToken ? 'the token may not read them' : 'they are private and no token is set'
    throw new GiteaError(status, `Gitea shows no issues for this repository: there are none, or ${why}.`, tokenFix)
  }
  if (status !== 200 && status !== 201)
    throw new GiteaError(status, `Gitea answered ${status}. ${said}`, "Look at the server's log.")
  try {
    return JSON.parse(text)
  } catch {
    throw new GiteaError(null, 'The address answers, but not as Gitea does.', addressFix)
  }
}
