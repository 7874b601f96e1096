/** What is asked of Gitea, and the little that is kept of each reply. */
import * as z from 'zod'
import { excerpt } from '../../shared/excerpt.ts'
import type { PullRequest } from '../../shared/issue.ts'
import { mentionsInMessage, type Mention } from './mentions.ts'
import type { Place } from './remotes.ts'

export interface ApiQuery<Value> {
  place: Place
  path: string
  reply: z.ZodType<Value>
}

export interface Answer<Value> {
  /** The latest good reply. It outlasts a failure. */
  value: Value | null
  /** Gitea answered 404. */
  missing: boolean
  problem: string | null
}

/** Answers from what is already known. */
export type Ask = <Value>(apiQuery: ApiQuery<Value>) => Answer<Value>

export interface Issue {
  number: number
  title: string
  state: 'open' | 'closed'
  /** Pull requests share the numbering of issues. */
  isPull: boolean
}

export interface Pull {
  number: number
  state: PullRequest['state']
  branch: string
  sha: string
  mentions: Mention[]
}

export interface Job {
  name: string
  /** Gitea's `pending`, `success`, `failure`, `error`, `warning` or `skipped`, or else `cancelled`. */
  status: string
  at: number
  /** Its page, as CI gave it. Gitea Actions gives only a path. */
  link: string
}

interface Checks {
  state: PullRequest['checks']
  /** The newest status of each. */
  jobs: Job[]
}

/** Gitea's default cap on a page. */
export const pageSize = 50

const common = { number: z.int().positive(), title: z.string(), state: z.enum(['open', 'closed']) }

const issue = z
  .object({ ...common, pull_request: z.object({}).nullish() })
  .transform(({ number, title, state, pull_request }): Issue => {
    return { number, title: excerpt(title), state, isPull: !!pull_request }
  })

const pull = z
  .object({
    ...common,
    body: z.string().nullish(),
    merged: z.boolean(),
    head: z.object({ label: z.string(), sha: z.string() }),
  })
  .transform(({ number, title, body, state, merged, head }): Pull => {
    const mentions = mentionsInMessage(`${title}\n${body ?? ''}`).filter(({ strength }) => strength !== 'passing')
    // `head.ref` loses the branch's name once the branch is deleted.
    return { number, state: merged ? 'merged' : state, branch: head.label, sha: head.sha, mentions }
  })

export const job = z
  .object({
    context: z.string(),
    status: z.string(),
    description: z.string(),
    target_url: z.string().default(''),
    updated_at: z.iso.datetime({ offset: true }),
  })
  .transform(({ context, status, description, target_url, updated_at }): Job => {
    // Gitea Actions reports a cancelled job as a failure, and older versions a skipped one as a success.
    const real = /^Has been (cancelled|skipped)/.exec(description)?.[1] ?? status
    return { name: excerpt(context, 80), status: real, at: Date.parse(updated_at), link: target_url }
  })

const checks = z
  .object({ state: z.string(), statuses: z.array(job).nullable() })
  .transform(({ state, statuses }): Checks => {
    if (!statuses?.length) return { state: null, jobs: [] }
    const ended = state === 'failure' || state === 'error' ? 'failure' : 'success'
    return { state: state === 'pending' ? state : ended, jobs: statuses }
  })

const issues = z.array(issue)
const pulls = z.array(pull)

export function about<Value>(place: Place, path: string, reply: z.ZodType<Value>): ApiQuery<Value> {
  return { place, path: `repos/${place.name}/${path}`, reply }
}

export const queries = {
  issue: (place: Place, number: number) => about(place, `issues/${number}`, issue),
  /** Tells a missing issue from a repository that can't be read. */
  anyIssue: (place: Place) => about(place, 'issues?type=issues&limit=1', issues),
  openIssues: (place: Place, page: number) =>
    about(place, `issues?type=issues&state=open&limit=${pageSize}&page=${page}`, issues),
  pull: (place: Place, number: number) => about(place, `pulls/${number}`, pull),
  /** Gitea's lookup by branch can give an old closed pull request while a newer one is open. */
  recentPulls: (place: Place) => about(place, `pulls?state=all&sort=recentupdate&limit=${pageSize}`, pulls),
  checks: (place: Place, sha: string) =>
    about(place, `commits/${encodeURIComponent(sha)}/status?limit=${pageSize}`, checks),
}
