import { GiteaError } from '../gitea/client.ts'
import { Refused, Unconfirmed } from './outcome.ts'

/** Throws a fault of Gitea's as the outcome of an action. */
export function giteaFellShort(error: unknown): never {
  if (!(error instanceof GiteaError)) throw error
  throw error.mayHaveWritten
    ? new Unconfirmed(`${error.message} It may have been written.`)
    : new Refused(`${error.message} ${error.fix}`)
}
