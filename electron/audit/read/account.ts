/** Keeps what an agent says of a fault that was reported to it, as its messages in the turn come in. */
import { accountIn } from './language/account.ts'
import type { LastWords } from './last-words.ts'
import type { Mark, Step } from './steps.ts'

export type Said = Mark & { text: string }

export interface Account {
  /** The first cause that it named before it changed anything. Later ones are often about its own slips. */
  cause?: Said
  opening?: Said
  /** From its latest message. */
  closingCause?: Said
  change?: Said
}

export function addToAccount(account: Account, { at, order, line, offset, text }: LastWords, steps: Step[]): Account {
  const { cause, change, opening } = accountIn(text)
  const said = (name: keyof Account, words: string | undefined): Account =>
    words === undefined ? {} : { [name]: { at, order, line, offset, text: words } }
  if (!steps.some(({ kind }) => kind === 'edit' || kind === 'spawn'))
    return { ...said('cause', cause), ...said('opening', opening), ...account }
  return {
    ...(account.cause && { cause: account.cause }),
    ...(account.opening && { opening: account.opening }),
    ...said('closingCause', cause),
    ...said('change', change ?? opening),
  }
}
