/** Answers at once for the branches of one clone, and keeps the answers fresh for as long as they are asked for. */
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { HostAnswer } from '../../shared/work.ts'
import type { Fetch } from './branch-queries.ts'
import { type Branch, BranchReader, type Hosted, type Reading } from './branch-reader.ts'
import { GiteaError } from './client.ts'
import type { Place } from './remotes.ts'
import { Replies } from './replies.ts'

export interface BranchWatchOptions {
  places: [home: Place, ...others: Place[]]
  fetch: Fetch
  now: () => number
  onChange: () => void
  /** Is given each spell of requests. */
  onBusy: (until: Promise<void>) => void
}

interface Watched extends Branch {
  answer: HostAnswer
  askedAt: number
}

const forgetAfter = 5 * minute
const restAfterFailure = 30 * second
const settlingEvery = 1.5 * second
const unanswered: HostAnswer = { facts: null, unseen: 'Gitea has not answered yet.' }

export class BranchWatch {
  readonly server: Place['server']
  readonly #options: BranchWatchOptions
  readonly #replies: Replies
  readonly #reader: BranchReader
  readonly #watched = new Map<string, Watched>()
  /** Readings take turns, so that an older reply never replaces a newer one. */
  #turn: Promise<unknown> = Promise.resolve()
  /** What has to be forgotten at the start of the next reading. */
  readonly #stale = new Set<Parameters<BranchReader['expire']>[0]>()
  #readAt = 0
  #dueAt = 0
  #busy = false
  #again = false
  #closed = false

  constructor(options: BranchWatchOptions) {
    this.#options = options
    this.server = options.places[0].server
    // A request after the end would open a new connection, to a server that may have left the config.
    const fetch: Fetch = (apiQuery) =>
      this.#closed ? Promise.reject(new Error('The settings of Gitea have changed.')) : options.fetch(apiQuery)
    this.#replies = new Replies(fetch, options.now)
    this.#reader = new BranchReader(this.#replies, options.places)
  }

  answer({ branch, commit, workedAt }: Branch): HostAnswer {
    const [key, now] = [`${branch} ${commit}`, this.#options.now()]
    const known = this.#watched.get(key)
    const answer = known?.answer ?? unanswered
    this.#watched.set(key, Object.assign(known ?? { branch, commit, answer }, { askedAt: now, workedAt }))
    // A new commit may have been pushed since the lists were read.
    if (!known) this.lookAgain()
    else if (!this.#busy && (now >= this.#dueAt || now < this.#readAt)) this.#start()
    return answer
  }

  lookAgain(what: 'unfinished' | 'all' = 'unfinished'): void {
    this.#stale.add(what)
    this.#start()
  }

  /** Asks everything about one branch afresh, and rejects if Gitea does not answer. */
  readNow(branch: Branch): Promise<Reading> {
    this.#stale.add(branch)
    return this.#inTurn(() => this.#reader.read(branch))
  }

  /** Has the other pull requests into `base` looked at until Gitea has checked them again. */
  baseMoved(target: Hosted, base: string): void {
    this.#reader.baseMoved(target, base)
    this.lookAgain()
  }

  close(): void {
    this.#closed = true
  }

  #start(): void {
    this.#again = true
    if (this.#busy) return
    this.#busy = true
    this.#options.onBusy(this.#readUntilSettled())
  }

  async #readUntilSettled(): Promise<void> {
    while (this.#again && !this.#closed) {
      if (!(await this.#inTurn(() => this.#readAll())) || this.#again) continue
      await sleep(settlingEvery, null, { ref: false })
      this.#stale.add('open pulls')
      this.#again = true
    }
    this.#busy = false
  }

  #inTurn<Result>(read: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(() => {
      for (const what of this.#stale) this.#reader.expire(what)
      this.#stale.clear()
      this.#replies.begin()
      return read()
    })
    this.#turn = result.catch(() => {})
    return result
  }

  /** True if Gitea is still working out whether one of them can merge. */
  async #readAll(): Promise<boolean> {
    const { now, onChange } = this.#options
    this.#again = false
    const lastAsked = Math.max(...this.#watched.values().map(({ askedAt }) => askedAt))
    for (const [key, { askedAt }] of this.#watched) if (lastAsked - askedAt > forgetAfter) this.#watched.delete(key)
    const results = await Promise.all(
      this.#watched.values().map(async (watched) => {
        try {
          const { facts, settling } = await this.#reader.read(watched)
          return { watched, settling, answer: { facts, unseen: null } }
        } catch (error) {
          return { watched, settling: false, answer: { facts: watched.answer.facts, unseen: reasonOf(error) } }
        }
      }),
    )
    const failed = results.some(({ answer }) => answer.unseen !== null)
    this.#readAt = now()
    this.#dueAt = failed ? now() + restAfterFailure : this.#replies.dueAt
    const changed = results.filter(({ watched, answer }) => !isDeepStrictEqual(watched.answer, answer))
    for (const { watched, answer } of changed) watched.answer = answer
    if (changed.length > 0 && !this.#closed) onChange()
    return results.some(({ settling }) => settling)
  }
}

function reasonOf(error: unknown): string {
  if (!(error instanceof GiteaError)) return messageOf(error)
  const what = error.status === 404 ? 'Gitea does not show this repository’s branches or pull requests.' : error.message
  return `${what.replace(/[^.]$/, '$&.')} ${error.fix}`
}
