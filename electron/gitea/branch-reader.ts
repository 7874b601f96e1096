/** Reads what Gitea knows of the branches of one clone: from a few lists, and per branch only what may have changed. */
import { day, minute, second } from '../../shared/duration.ts'
import type { HostFacts } from '../../shared/work.ts'
import { branchQueries, type PullReply, type RepositoryReply } from './branch-queries.ts'
import { ciFactsOf } from './ci.ts'
import { GiteaError } from './client.ts'
import { discussionOf } from './discussion.ts'
import { Mergeability } from './mergeability.ts'
import { pageOf, type Place, placeNamed } from './remotes.ts'
import type { Replies } from './replies.ts'

export interface Branch {
  /** Null if no branch has the commit. */
  branch: string | null
  commit: string
  /** When a session last worked on it, which stands in for the time of a push that was not seen. */
  workedAt?: number
}

/** A repository on the server, under the name that it has now. */
export type Hosted = Place & RepositoryReply

export interface Reading {
  facts: HostFacts
  /** Where the pull request is, or would be opened. */
  target: Hosted
  /** Where the branch is. */
  source: Hosted | null
  /** Gitea's word on whether it can merge may be about to change. */
  settling: boolean
}

interface Found {
  target: Hosted
  pull: PullReply
}

const listsLast = minute
const detailsLast = 15 * minute
const closedLookedAt = 500
const ciStartsWithin = 3 * minute

/** A result that has stood for long is asked for less often, though a job can start late or be run again. */
function ciLasts(ci: HostFacts['ci'], steadyFor: number): number {
  const longest = ci?.state === 'pending' ? minute : !ci || ci.state === 'passed' ? detailsLast : 5 * minute
  return Math.min(Math.max(steadyFor, 10 * second), longest)
}

function unlessMissing(error: unknown): null {
  if (error instanceof GiteaError && error.status === 404) return null
  throw error
}

export class BranchReader {
  readonly #replies: Replies
  readonly #places: [home: Place, ...others: Place[]]
  /** By the repository's id. */
  readonly #mergeability = new Map<number, Mergeability>()
  /** When each commit was last seen to be missing from its branch on the server. */
  readonly #unpushedAt = new Map<string, number>()

  constructor(replies: Replies, places: [home: Place, ...others: Place[]]) {
    this.#replies = replies
    this.#places = places
  }

  /** What the next reading asks again: the lists, also CI that has not passed, or all that is known of one commit too. */
  expire(what: 'open pulls' | 'unfinished' | 'all' | Branch): void {
    this.#replies.expire((key, value) => {
      if (what === 'open pulls') return key.startsWith('list open')
      if (what === 'all' || key.startsWith('list')) return true
      if (what !== 'unfinished') return key.startsWith('repository') || key.includes(what.commit)
      return key.startsWith('ci') && value !== null && (value as HostFacts['ci'])?.state !== 'passed'
    })
  }

  baseMoved(target: Hosted, base: string): void {
    this.#mergeabilityOf(target).doubt(base)
  }

  async read(wanted: Branch): Promise<Reading> {
    const { branch, commit } = wanted
    const { own, targets } = await this.#repositories()
    // The branch is likelier to be in a fork than in its upstream, which comes first.
    const copies = await Promise.all(
      own.toReversed().map(async (source) => ({ source, head: (await this.#heads(source)).get(branch ?? '') })),
    )
    const copy = copies.find(({ head }) => head === commit) ?? copies.find(({ head }) => head !== undefined)
    const found = (await this.#open(wanted, own, targets)) ?? (await this.#closed(wanted, own, targets))
    const open = found?.pull.state === 'open' ? found : null
    // The list of pull requests may be the newer of the two.
    const head = open?.pull.head.sha ?? copy?.head ?? null
    const places = found && !own.includes(found.target) ? [...own, found.target] : own
    const [reported, discussion] = await Promise.all([
      // A push starts CI, and so can a new pull request.
      this.#ci(commit, places, `${head} ${open?.pull.number}`),
      open ? this.#discussion(open) : { reviews: [], comments: [] },
    ])
    if (head !== commit) this.#unpushedAt.set(commit, this.#replies.now())
    const ci = reported ?? (copy && head === commit ? await this.#expectedCi(wanted, copy.source, open, places) : null)
    const settling = open !== null && this.#mergeabilityOf(open.target).isSettling(open.pull.number)
    if (open && settling) await this.#startCheck(open)
    return {
      facts: { head, pullRequest: found && this.#describe(found), ci, ...discussion },
      target: found?.target ?? own[0],
      source: copy?.source ?? null,
      settling,
    }
  }

  /** A clone of a fork need not have its upstream as a remote. Only the home repository has to be readable. */
  async #repositories(): Promise<{ own: [Hosted, ...Hosted[]]; targets: Hosted[] }> {
    const [first, ...others] = this.#places
    const home = await this.#repository(first)
    if (!home) throw new Error(`Gitea does not show ${first.name}: it is gone, or private and no token may read it.`)
    const readable = async (places: Place[]): Promise<Hosted[]> =>
      (await Promise.all(places.map((place) => this.#repository(place)))).filter((each) => each !== null)
    const own: [Hosted, ...Hosted[]] = [home, ...(await readable(others))]
    const parents = await readable(
      own.flatMap(({ server, parent }) => (parent && placeNamed(server, parent.full_name)) ?? []),
    )
    const all = [...own, ...parents.filter(({ id }) => !own.some((other) => other.id === id))]
    return { own, targets: all.filter(({ has_pull_requests, empty }) => has_pull_requests && !empty) }
  }

  #repository(place: Place): Promise<Hosted | null> {
    const lasts = (hosted: Hosted | null): number => (hosted && !hosted.empty ? detailsLast : listsLast)
    return this.#replies.keep(`repository ${place.name}`, lasts, async () => {
      const reply = await this.#replies.fetch(branchQueries.repository(place)).catch(unlessMissing)
      return reply && { ...reply, ...(placeNamed(place.server, reply.full_name) ?? place) }
    })
  }

  async #heads(place: Hosted): Promise<Map<string, string>> {
    if (place.empty) return new Map()
    return this.#replies.keep(`list heads ${place.id}`, listsLast, () =>
      this.#replies.fetch(branchQueries.heads(place)),
    )
  }

  async #open(wanted: Branch, own: Hosted[], targets: Hosted[]): Promise<Found | null> {
    for (const target of targets) {
      const its = (await this.#openPulls(target)).filter((pull) => isOf(wanted, pull, own, target))
      const pull = its.find(({ base }) => base.label === target.default_branch) ?? its.at(-1)
      if (pull) return { target, pull }
    }
    return null
  }

  /** Oldest first. */
  #openPulls(target: Hosted): Promise<PullReply[]> {
    const replies = this.#replies
    return replies.keep(`list open ${target.id}`, listsLast, async () => {
      const listed = await replies.pages(branchQueries.openPulls(target))
      this.#mergeabilityOf(target).note(listed, replies.now())
      return listed
    })
  }

  /** A branch's name can be used again, so a closed pull request counts only if it holds the commit. */
  async #closed(wanted: Branch, own: Hosted[], targets: Hosted[]): Promise<Found | null> {
    const replies = this.#replies
    for (const target of targets) {
      const its = (await this.#closedPulls(target)).filter((pull) => isOf(wanted, pull, own, target))
      for (const pull of its.toSorted((a, b) => Number(b.merged) - Number(a.merged))) {
        // `head.sha` can follow the branch past the merge.
        const commits = await replies.keep(`commits ${target.id} ${pull.number} ${pull.updated_at}`, day, () =>
          replies.pages(branchQueries.commits(target, pull.number)),
        )
        if (commits.includes(wanted.commit)) return { target, pull }
      }
    }
    return null
  }

  /** Newest first. After the first time, it reads only as far as what it already has. */
  #closedPulls(target: Hosted): Promise<PullReply[]> {
    return this.#replies.keep<PullReply[]>(`list closed ${target.id}`, listsLast, async (last) => {
      const knownUpTo = last?.[0]?.updated_at ?? -Infinity
      let count = 0
      const newer = await this.#replies.pages(
        branchQueries.closedPulls(target),
        (page) => (count += page.length) >= closedLookedAt || page.some(({ updated_at }) => updated_at < knownUpTo),
      )
      const numbers = new Set(newer.map(({ number }) => number))
      return [...newer, ...(last ?? []).filter(({ number }) => !numbers.has(number))].slice(0, closedLookedAt)
    })
  }

  /** A fork and its upstream can each run CI. Gitea answers 404 for a commit that it does not have. */
  #ci(commit: string, places: Hosted[], occasion = ''): Promise<HostFacts['ci']> {
    const replies = this.#replies
    return replies.keep(`ci ${commit} ${occasion} ${places.length}`, ciLasts, async () => {
      const jobs = places.map((place) => replies.pages(branchQueries.jobs(place, commit)).catch(unlessMissing))
      const all = (await Promise.all(jobs)).flatMap((each) => each ?? [])
      return ciFactsOf(commit, all, this.#places[0].server)
    })
  }

  /** CI posts its first status some time after the push, and Gitea does not say whether one will come. */
  async #expectedCi(wanted: Branch, source: Hosted, open: Found | null, places: Hosted[]): Promise<HostFacts['ci']> {
    const { commit, workedAt = -Infinity } = wanted
    const at = Math.max(workedAt, this.#unpushedAt.get(commit) ?? -Infinity, open?.pull.created_at ?? -Infinity)
    if (Math.abs(this.#replies.now() - at) >= ciStartsWithin) return null
    for (const other of await this.#commitsLike(wanted, source, open))
      if (other !== commit && (await this.#ci(other, places)))
        return { commit, state: 'expected', proves: false, failed: [], at }
    return null
  }

  /** CI may run only on the default branch, or only for pull requests, so each kind is compared with its own. */
  async #commitsLike({ branch, commit }: Branch, source: Hosted, open: Found | null): Promise<string[]> {
    const replies = this.#replies
    const main = source.default_branch
    const earlier = await replies.keep(`history ${commit} ${branch}`, day, () =>
      replies.fetch(branchQueries.history(source, commit, branch === main ? '' : main)),
    )
    if (branch === main) return earlier
    const target = open?.target ?? source
    const [opened, closed] = target.has_pull_requests
      ? [await this.#openPulls(target), await this.#closedPulls(target)]
      : [[], []]
    if (open) return [...earlier, ...[...opened.slice(-4), ...closed.slice(0, 3)].map(({ head }) => head.sha)]
    const proposed = new Set([...opened, ...closed].map(({ head }) => head.label))
    const plain = [...(await this.#heads(source))].filter(([name]) => name !== main && !proposed.has(name))
    return [...earlier, ...plain.slice(-4).map(([, sha]) => sha)]
  }

  /** Whatever is said or dismissed moves `updated_at`, which has whole seconds. */
  #discussion({ target, pull }: Found): ReturnType<typeof discussionOf> {
    const version = [pull.head.sha, pull.updated_at, pull.comments, pull.review_comments].join(' ')
    return this.#replies.keep(`discussion ${target.id} ${pull.number} ${version}`, detailsLast, () =>
      discussionOf(this.#replies, target, pull),
    )
  }

  /** Gitea puts off checking a pull request that has been idle for a week until someone asks for that very one. */
  async #startCheck({ target, pull }: Found): Promise<void> {
    if (pull.mergeable) return
    await this.#replies.keep(`check ${target.id} ${pull.number} ${pull.head.sha} ${pull.base.sha}`, day, () =>
      this.#replies.fetch(branchQueries.pull(target, pull.number)),
    )
  }

  #describe({ target, pull }: Found): HostFacts['pullRequest'] {
    const { number, state, merged, draft, head, base } = pull
    return {
      number,
      url: pageOf(target, `pulls/${number}`),
      state: merged ? 'merged' : state,
      head: head.sha,
      base: base.label,
      draft,
      mergeable: this.#mergeabilityOf(target).of(number),
    }
  }

  #mergeabilityOf({ id }: Hosted): Mergeability {
    const mergeability = this.#mergeability.get(id) ?? new Mergeability()
    this.#mergeability.set(id, mergeability)
    return mergeability
  }
}

/** Someone else's fork can have a branch of the same name. A request to release the default branch is nobody's work. */
function isOf({ branch, commit }: Branch, { head }: PullReply, own: Hosted[], target: Hosted): boolean {
  if (branch === null) return head.sha === commit
  if (head.label !== branch || (head.repo_id === target.id && branch === target.default_branch)) return false
  return head.sha === commit || own.some(({ id }) => id === head.repo_id)
}
