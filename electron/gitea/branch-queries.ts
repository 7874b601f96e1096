/** What is asked of Gitea about branches and their pull requests, and what is kept of each reply. */
import * as z from 'zod'
import { excerpt, passage } from '../../shared/excerpt.ts'
import { about, type ApiQuery, job, pageSize } from './queries.ts'
import type { Place } from './remotes.ts'

const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text))
const text = z.string().transform((body) => passage(body, 4000))
/** An account can be deleted, and a request for a review can name a team. */
const author = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => excerpt(user?.login ?? 'Ghost', 80))
/** Only the anchor of Gitea's own link is kept, for the reason given at `pageOf`. */
const anchor = z.string().transform((url) => /#[\w-]+$/.exec(url)?.[0] ?? '')

const repository = z.object({
  id: z.int(),
  full_name: z.string(),
  default_branch: z.string(),
  empty: z.boolean(),
  has_pull_requests: z.boolean(),
  default_merge_style: z.string(),
  parent: z.object({ full_name: z.string() }).nullish(),
})

const heads = z
  .array(z.object({ ref: z.string(), object: z.object({ sha: z.string() }) }))
  .transform((refs) => new Map(refs.map(({ ref, object }) => [ref.replace('refs/heads/', ''), object.sha])))

/** `label` is the branch's name, which `ref` loses once the branch is deleted. */
const end = z.object({ label: z.string(), sha: z.string(), repo_id: z.int() })

const pull = z.object({
  number: z.int().positive(),
  state: z.enum(['open', 'closed']),
  merged: z.boolean(),
  mergeable: z.boolean(),
  draft: z.boolean().default(false),
  head: end,
  base: end,
  comments: z.int(),
  review_comments: z.int().default(0),
  created_at: time,
  updated_at: time,
})

const review = z.object({
  id: z.int(),
  user: author,
  state: z.string(),
  body: text,
  commit_id: z.string(),
  stale: z.boolean(),
  dismissed: z.boolean(),
  comments_count: z.int(),
  submitted_at: time,
  html_url: anchor,
})

const comment = z.object({ user: author, body: text, created_at: time, html_url: anchor })

const lineComment = comment.extend({
  path: z.string().transform((path) => excerpt(path, 1000)),
  /** The line in the new file, or 0 for a comment on the old one. */
  position: z.int(),
  original_position: z.int(),
  resolver: z.object({}).nullish(),
})

const jobs = z.object({ statuses: z.array(job).nullable() }).transform(({ statuses }) => statuses ?? [])
const shas = z.array(z.object({ sha: z.string() }).transform(({ sha }) => sha))
const largestPage = z.object({ max_response_items: z.int().positive() }).transform((api) => api.max_response_items)

export type RepositoryReply = z.infer<typeof repository>
export type PullReply = z.infer<typeof pull>
export type ReviewReply = z.infer<typeof review>
export type Fetch = <Value>(apiQuery: ApiQuery<Value>) => Promise<Value>
export type Paged<Item> = (page: number) => ApiQuery<Item[]>

function paged<Item>(place: Place, path: string, reply: z.ZodType<Item[]>): Paged<Item> {
  return (page) => about(place, `${path}${path.includes('?') ? '&' : '?'}limit=${pageSize}&page=${page}`, reply)
}

export const branchQueries = {
  largestPage: (place: Place): ApiQuery<number> => ({ place, path: 'settings/api', reply: largestPage }),
  repository: (place: Place): ApiQuery<RepositoryReply> => ({ place, path: `repos/${place.name}`, reply: repository }),
  /** Unlike `branches`, this gives them all in one reply. */
  heads: (place: Place) => about(place, 'git/refs/heads/', heads),
  openPulls: (place: Place) => paged(place, 'pulls?state=open&sort=oldest', z.array(pull)),
  closedPulls: (place: Place) => paged(place, 'pulls?state=closed&sort=recentupdate', z.array(pull)),
  pull: (place: Place, number: number) => about(place, `pulls/${number}`, pull),
  commits: (place: Place, number: number) =>
    paged(place, `pulls/${number}/commits?verification=false&files=false`, shas),
  /** The newest few commits up to `sha`, but for those of the branch `not`. */
  history: (place: Place, sha: string, not: string) =>
    about(
      place,
      `commits?${new URLSearchParams({ sha, not })}&limit=4&stat=false&verification=false&files=false`,
      shas,
    ),
  reviews: (place: Place, number: number) => paged(place, `pulls/${number}/reviews`, z.array(review)),
  lineComments: (place: Place, number: number, id: number) =>
    about(place, `pulls/${number}/reviews/${id}/comments`, z.array(lineComment)),
  /** Gitea does not page these. */
  comments: (place: Place, number: number) => about(place, `issues/${number}/comments`, z.array(comment)),
  jobs: (place: Place, sha: string) => paged(place, `commits/${encodeURIComponent(sha)}/status`, jobs),
}
