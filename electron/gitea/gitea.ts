/** Links sessions to issues, and work to pull requests, at once from what is cached, and asks Gitea behind. */
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Refused } from '../../shared/actions.ts'
import type { Secrets } from '../../shared/config.ts'
import { hour, minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { IssueChoice, IssueLink } from '../../shared/issue.ts'
import { objectOf, stringOf } from '../../shared/json.ts'
import type { Repository } from '../../shared/observation.ts'
import type { Proof } from '../../shared/proof.ts'
import type { HostAnswer } from '../../shared/work.ts'
import type { Branch } from './branch-reader.ts'
import { BranchWatch } from './branch-watch.ts'
import { ciProofsOf } from './ci.ts'
import { addressFix, Client, GiteaError, tokenFix } from './client.ts'
import type { Clues } from './clues.ts'
import { type FailedJob, failedJobs } from './failed-steps.ts'
import { type IssueWriter, issueWriter } from './issue-writer.ts'
import { homeFor, linkOf, type Link, type LinkQuery } from './link.ts'
import { type PullWriter, pullWriter } from './pull-writer.ts'
import { pageSize, queries, type Answer, type ApiQuery, type Ask } from './queries.ts'
import { baseOf, pageOf, type Place, placeOf, placesOf, type ServerSettings } from './remotes.ts'

export interface GiteaOptions {
  servers: ServerSettings[]
  secrets: Secrets
  /** Called when `link` may give a new result. */
  onChange: () => void
  now?: () => number
  /** How long Gitea may stay silent. */
  timeout?: number
}

export interface BranchQuery extends Branch {
  remotes: Repository['remotes']
}

interface Entry {
  answer: Answer<unknown>
  /** Null before the first reply. */
  answeredAt: number | null
  pending: boolean
}

export interface SessionAnswer {
  link: Link
  /** What CI has found of the session's own commits. */
  proofs: Proof[]
  /** Whether the same query would get the same answer. Like asking again, it keeps the answer fresh. */
  holds(): boolean
}

const freshFor = { live: minute, ended: 15 * minute }
const restAfterOutage = 30 * second
const maxChoicePages = 4

function keyOf({ place, path }: ApiQuery<unknown>): string {
  return `${baseOf(place.server)} ${path.toLowerCase()}`
}

export class Gitea {
  readonly #options: Required<GiteaOptions>
  readonly #clients = new Map<string, Client>()
  readonly #entries = new Map<string, Entry>()
  readonly #outages = new Map<string, { until: number; problem: string }>()
  readonly #requests = new Set<Promise<void>>()
  /** Sessions that wait for a reply, which may lead to a further query. */
  readonly #waiting = new Map<Clues, LinkQuery>()
  /** By the repositories that a clone's remotes name. */
  readonly #watches = new Map<string, BranchWatch>()
  #servers: ServerSettings[]

  constructor(options: GiteaOptions) {
    this.#options = { now: Date.now, timeout: 8 * second, ...options }
    this.#servers = options.servers
  }

  /** Takes new settings or tokens, and asks everything again. What is under way at an unchanged server goes on. */
  configure(servers: ServerSettings[]): void {
    for (const [url, client] of this.#clients) {
      if (servers.some((server) => isDeepStrictEqual(server, client.settings))) continue
      client.close()
      this.#clients.delete(url)
    }
    this.#outages.clear()
    this.#waiting.clear()
    this.#servers = servers
    for (const [key, watch] of this.#watches) {
      if (servers.some((server) => isDeepStrictEqual(server, watch.server))) watch.lookAgain('all')
      else {
        watch.close()
        this.#watches.delete(key)
      }
    }
    for (const [key, { answer }] of this.#entries) this.#entries.set(key, { answer, answeredAt: null, pending: false })
  }

  /** Never waits. Calling it is what keeps a session's answers fresh. */
  link(query: LinkQuery): Link {
    this.#waiting.delete(query.clues)
    if (this.#servers.length === 0) return { issue: null, repository: null }
    return linkOf(query, this.#servers, this.#askFor(query))
  }

  /** Like `link`, it never waits. */
  session(query: LinkQuery): SessionAnswer {
    const servers = this.#servers
    const ask = this.#askFor(query)
    const asked: [ApiQuery<unknown>, Answer<unknown>][] = []
    const noting: Ask = (apiQuery) => {
      const answer = ask(apiQuery)
      asked.push([apiQuery, answer])
      return answer
    }
    this.#waiting.delete(query.clues)
    return {
      proofs: ciProofsOf(query, servers, noting),
      link: servers.length === 0 ? { issue: null, repository: null } : linkOf(query, servers, noting),
      holds: () => servers === this.#servers && asked.every(([apiQuery, answer]) => ask(apiQuery) === answer),
    }
  }

  /** What Gitea says of a piece of work. Like `link`, it never waits, and calling it keeps the answer fresh. */
  branch(query: BranchQuery): HostAnswer {
    return this.#watchOf(query.remotes)?.answer(query) ?? { facts: null, unseen: null }
  }

  /** Asks again about the branches of one clone, or of all. */
  lookAgain(remotes?: Repository['remotes']): void {
    for (const watch of remotes ? [this.#watchOf(remotes)] : this.#watches.values()) watch?.lookAgain()
  }

  /** A fork and its upstream can each run CI. */
  async failedJobs(remotes: Repository['remotes'], commit: string): Promise<FailedJob[]> {
    const places = placesOf(remotes, this.#servers)
    return (await Promise.all(places.map((place) => failedJobs(place, commit, (query) => this.#fetch(query))))).flat()
  }

  pullWriterFor(query: BranchQuery): PullWriter {
    const [home, watch] = [placesOf(query.remotes, this.#servers)[0], this.#watchOf(query.remotes)]
    if (!home || !watch) throw new Refused('None of this work’s git remotes is on a configured Gitea server.')
    return pullWriter(this.#clientOf(home.server), watch, query)
  }

  /** Resolves once all that `link` and `branch` asked has been answered, or after `maxWait` milliseconds. */
  async settled(maxWait: number): Promise<void> {
    const done = new AbortController()
    const drain = async (): Promise<void> => {
      while (this.#requests.size > 0) await Promise.all(this.#requests)
    }
    await Promise.race([drain(), sleep(Math.max(0, maxWait), null, { signal: done.signal })])
    done.abort()
  }

  /** The newest open issues of the session's repository. */
  async choices(query: LinkQuery): Promise<IssueChoice[]> {
    const home = this.#homeOf(query)
    const choices: IssueChoice[] = []
    for (let page = 1; page <= maxChoicePages && choices.length === (page - 1) * pageSize; page++) {
      const issues = await this.#fetch(queries.openIssues(home, page))
      choices.push(...issues.map(({ number, title }) => ({ number, title, url: pageOf(home, `issues/${number}`) })))
    }
    return choices
  }

  /** Null if the session's repository has no such issue. */
  async find(query: LinkQuery, number: number): Promise<IssueChoice | null> {
    const home = this.#homeOf(query)
    try {
      const { title } = await this.#fetch(queries.issue(home, number))
      return { number, title, url: pageOf(home, `issues/${number}`) }
    } catch (error) {
      if (!(error instanceof GiteaError && error.status === 404)) throw error
      // A repository that can't be read gives 404 too.
      await this.#fetch(queries.anyIssue(home))
      return null
    }
  }

  writerFor({ number, url }: Pick<IssueLink, 'number' | 'url'>): IssueWriter {
    const place = placeOf(url.replace(/\/issues\/\d+$/, ''), this.#servers)
    if (!place) throw new Refused(`${url} is not on a configured Gitea server.`)
    return issueWriter(this.#clientOf(place.server), place, number, () => {
      const entry = this.#entries.get(keyOf(queries.issue(place, number)))
      if (entry) entry.answeredAt = null
    })
  }

  /** `url` may be an address that is not in the config yet. */
  async diagnose(url: string): Promise<Diagnosis> {
    const subject = `Gitea at ${url}`
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      return { subject, result: 'failed', detail: 'That is not a web address.', fix: addressFix }
    }
    const settings = this.#servers.find((server) => server.url === url) ?? { url, sshHosts: [] }
    const client = new Client(settings, this.#options.secrets, this.#options.timeout)
    try {
      const version = stringOf(objectOf(await client.get('version')).version)?.match(/^[\w.+-]{1,60}/)?.[0]
      if (version === undefined) throw new GiteaError(404, 'It gave no version.', addressFix)
      if ((await client.token()) === null) {
        const detail = `Gitea ${version} answers. With no token, only public issues show their titles.`
        return { subject, result: 'warning', detail, fix: tokenFix }
      }
      // One request for each scope. `/user` would need a third.
      await Promise.all([client.get('repos/issues/search?limit=1'), client.get('repos/search?limit=1')])
      return { subject, result: 'ok', detail: `Gitea ${version} accepts the token.`, fix: null }
    } catch (error) {
      if (error instanceof GiteaError && error.status !== 404) {
        return { subject, result: 'failed', detail: error.message, fix: error.fix }
      }
      return { subject, result: 'failed', detail: 'There is no Gitea API at this address.', fix: addressFix }
    } finally {
      client.close()
    }
  }

  close(): void {
    this.configure([])
  }

  #watchOf(remotes: Repository['remotes']): BranchWatch | null {
    const [home, ...rest] = placesOf(remotes, this.#servers)
    if (!home) return null
    const others = rest.filter(({ server }) => server === home.server)
    const key = [home.server.url, ...[home, ...others].map(({ name }) => name.toLowerCase())].join(' ')
    const { now, onChange } = this.#options
    const watch =
      this.#watches.get(key) ??
      new BranchWatch({
        places: [home, ...others],
        fetch: (apiQuery) => this.#fetch(apiQuery),
        now,
        onChange,
        onBusy: (until) => this.#track(until),
      })
    this.#watches.set(key, watch)
    return watch
  }

  #track(work: Promise<void>): void {
    const request = work.finally(() => this.#requests.delete(request))
    this.#requests.add(request)
  }

  #askFor(query: LinkQuery): Ask {
    return <Value>(apiQuery: ApiQuery<Value>) => {
      const entry = this.#entryFor(apiQuery, query.live ? freshFor.live : freshFor.ended)
      if (entry.pending) this.#waiting.set(query.clues, query)
      return entry.answer as Answer<Value>
    }
  }

  #homeOf(query: LinkQuery): Place {
    const home = homeFor(query, this.#servers)
    if (!home) throw new Error("None of this session's git remotes is on a configured Gitea server.")
    return home
  }

  #entryFor(apiQuery: ApiQuery<unknown>, maxAge: number): Entry {
    const { server } = apiQuery.place
    const key = keyOf(apiQuery)
    const now = this.#options.now()
    const entry = this.#entries.get(key) ?? {
      answer: { value: null, missing: false, problem: null },
      answeredAt: null,
      pending: false,
    }
    const age = entry.answer.problem !== null && !entry.answer.missing ? Math.min(maxAge, minute) : maxAge
    if (entry.pending || (entry.answeredAt !== null && Math.abs(now - entry.answeredAt) < age)) return entry
    const outage = this.#outages.get(server.url)
    if (outage && now < outage.until) return { ...entry, answer: { ...entry.answer, problem: outage.problem } }
    for (const [other, { answeredAt }] of this.#entries) {
      if (answeredAt !== null && now - answeredAt > 24 * hour) this.#entries.delete(other)
    }
    this.#entries.set(key, entry)
    entry.pending = true
    this.#track(this.#refresh(key, entry, apiQuery))
    return entry
  }

  async #refresh(key: string, entry: Entry, apiQuery: ApiQuery<unknown>): Promise<void> {
    let answer: Answer<unknown>
    let outage = false
    try {
      answer = { value: await this.#fetch(apiQuery), missing: false, problem: null }
    } catch (error) {
      const missing = error instanceof GiteaError && error.status === 404
      outage = error instanceof GiteaError && error.status === null
      answer = { value: missing ? null : entry.answer.value, missing, problem: messageOf(error) }
    }
    if (this.#entries.get(key) !== entry || this.#servers.length === 0) return
    const now = this.#options.now()
    if (outage) {
      this.#outages.set(apiQuery.place.server.url, { until: now + restAfterOutage, problem: answer.problem ?? '' })
    }
    const changed = !isDeepStrictEqual(answer, entry.answer)
    Object.assign(entry, { answer, answeredAt: now, pending: false })
    for (const query of Array.from(this.#waiting.values())) this.link(query)
    if (changed) this.#options.onChange()
  }

  #clientOf(server: ServerSettings): Client {
    const client = this.#clients.get(server.url) ?? new Client(server, this.#options.secrets, this.#options.timeout)
    this.#clients.set(server.url, client)
    return client
  }

  async #fetch<Value>({ place: { server }, path, reply }: ApiQuery<Value>): Promise<Value> {
    const result = reply.safeParse(await this.#clientOf(server).get(path))
    if (!result.success) throw new GiteaError(200, "Gitea's reply was not understood.", addressFix)
    return result.data
  }
}
