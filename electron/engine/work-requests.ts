/** Answers the requests about work items. */
import type { Handlers, workRequests } from '../../shared/ipc.ts'

function noSuchWork(): never {
  throw new Error('This work is no longer there.')
}

export function workHandlers(): Handlers<keyof typeof workRequests> {
  return { dropWork: noSuchWork, lookAtWork: () => {}, workDiff: noSuchWork, fetchBase: noSuchWork }
}
