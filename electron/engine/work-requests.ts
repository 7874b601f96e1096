/** Answers the requests about work items. */
import type { Handlers, workRequests } from '../../shared/ipc.ts'
import { fetchBase } from '../actions/fetch-base.ts'
import { mergeWork, openPullRequest, workTarget } from '../actions/merge.ts'
import { actorOf } from './action-requests.ts'
import type { Parts } from './parts.ts'

export function workHandlers(parts: Parts): Handlers<keyof typeof workRequests> {
  const { work, gitea } = parts.fleet
  return {
    dropWork: ({ id, on }) => work.drop(id, on),
    lookAtWork: ({ id }) => work.look(id),
    workItem: ({ id }) => work.item(id),
    workDiff({ id, path }) {
      if (parts.config().app.privacy) throw new Error('Privacy mode hides the changes. Switch that off first.')
      return work.diff(id, path)
    },
    fetchBase: ({ id }) => fetchBase(actorOf(parts), work, id),
    mergeWork: ({ id, commit }) => mergeWork(actorOf(parts), gitea, workTarget(work, id), commit),
    openPullRequest: ({ id }) => openPullRequest(actorOf(parts), gitea, workTarget(work, id)),
  }
}
