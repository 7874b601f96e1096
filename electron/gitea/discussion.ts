/** The reviews and comments of a pull request. */
import type { HostFacts } from '../../shared/work.ts'
import { branchQueries, type PullReply, type ReviewReply } from './branch-queries.ts'
import { pageOf, type Place } from './remotes.ts'
import type { Replies } from './replies.ts'

export type Discussion = Pick<HostFacts, 'reviews' | 'comments'>

const commentsKept = 100
const verdicts: Partial<Record<string, HostFacts['reviews'][number]['state']>> = {
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes-requested',
}

export async function discussionOf(replies: Replies, place: Place, pull: PullReply): Promise<Discussion> {
  const { number } = pull
  const page = pageOf(place, `pulls/${number}`)
  const all = await replies.pages(branchQueries.reviews(place, number))
  // A pending review is its author's draft. Gitea also dismisses a review when its author gives a new verdict.
  const given = all.filter(({ state }) => state !== 'PENDING')
  const onLines = await Promise.all(
    given
      .filter(({ comments_count }) => comments_count > 0)
      .map(({ id }) => replies.fetch(branchQueries.lineComments(place, number, id))),
  )
  const general = pull.comments > 0 ? await replies.fetch(branchQueries.comments(place, number)) : []
  const remarks = given
    .filter(({ state, body, dismissed }) => state === 'COMMENT' && body !== '' && !dismissed)
    .map((review) => ({ ...review, created_at: review.submitted_at }))
  const commentOf = ({
    user,
    body,
    html_url,
    created_at,
  }: (typeof general)[number]): HostFacts['comments'][number] => ({
    by: user,
    text: body,
    url: page + html_url,
    at: created_at,
  })
  const unresolved = onLines
    .flat()
    .filter(({ resolver }) => !resolver)
    .map((each) => ({ ...commentOf(each), path: each.path, line: each.position || each.original_position }))
  return {
    reviews: standing(given, page),
    comments: [...[...general, ...remarks].map(commentOf), ...unresolved]
      .sort((a, b) => a.at - b.at)
      .slice(-commentsKept),
  }
}

/** A reviewer's verdict stands until they give another or it is dismissed. A later comment does not withdraw it. */
function standing(reviews: ReviewReply[], page: string): HostFacts['reviews'] {
  const inOrder = reviews.toSorted((a, b) => a.submitted_at - b.submitted_at || a.id - b.id)
  const newest = new Map(inOrder.filter(({ state }) => verdicts[state]).map((review) => [review.user, review]))
  return [...newest.values()].flatMap(({ user, state: said, dismissed, stale, commit_id, body, html_url }) => {
    const state = verdicts[said]
    return state && !dismissed ? [{ by: user, state, commit: commit_id, stale, text: body, url: page + html_url }] : []
  })
}
