/** Ties what an agent says is pending to its recorded calls. A screen alone seldom has the whole request, or its folder. */
import type { WholeRequest } from '../../shared/actions.ts'
import type { Pending } from '../agents/acting.ts'
import { type Shown, squashed } from '../agents/dialog.ts'
import { outsideSandbox } from '../agents/whole-request.ts'
import type { Recorded } from './recorded-calls.ts'

export type Asked = Shown & Pick<Pending, 'complete' | 'paths'>

export interface Tie {
  whole: WholeRequest
  /** Why it can't be allowed. */
  doubt: string | null
  /** It is the very call that the agent's row describes. */
  described: boolean
}

export function couldBe(shown: Asked, call: Recorded): boolean {
  const [text, recorded] = [squashed(shown.body), squashed(call.body)]
  if (shown.subject !== call.subject) return shown.subject === 'plan' && call.subject === 'other' && recorded === ''
  if (shown.subject === 'plan') return true
  if (shown.paths) return shown.paths.toSorted().join('\n') === call.paths.toSorted().join('\n')
  if (text !== '' && text === recorded) return true
  if (shown.subject === 'command') return shown.cut && text !== '' && recorded.includes(text)
  if (shown.subject === 'question')
    return call.questions.some((question) =>
      squashed(shown.questions[0]?.text ?? '').startsWith(squashed(question.text)),
    )
  if (shown.format === 'diff') return false
  return (
    text === '' ||
    call.paths.some((path) => text.includes(squashed(shown.subject === 'edit' ? path.replace(/.*\//, '') : path)))
  )
}

const placeOf = ({ subject, heading, paths }: Recorded): string => (subject === 'command' ? heading : paths.join('\n'))
const allAlike = (calls: Recorded[], keyOf: (call: Recorded) => string): boolean => new Set(calls.map(keyOf)).size === 1

/** `named` is the id of the call that the row describes. */
export function tie(asked: Asked, calls: Recorded[], named: string | undefined): Tie {
  const matches = calls.filter((call) => couldBe(asked, call))
  const first = matches.find(({ ended }) => !ended)
  const certain = asked.subject === 'question' || !calls.some(({ guessed }) => guessed)
  const agreed = certain && allAlike(matches, (call) => `${placeOf(call)}\n${call.body}`)
  const tied = agreed && first && (first.body !== '' || first.questions.length > 0) ? first : null
  const found = asked.complete ? inOwnWords(asked, matches) : tied ? fromRecord(asked, tied) : onScreen(asked, calls)

  if (!first) {
    const isOnly = asked.subject === 'other' && calls.length === 1 && calls[0]?.subject === 'other'
    return { ...found, described: isOnly && certain }
  }
  // Of calls that look alike, the first is asked first.
  const isNext = matches.length === 1 || (!asked.later && tied !== null)
  const samePlace = asked.subject !== 'command' || found.whole.heading === first.heading
  return { ...found, described: certain && first.callId === named && isNext && samePlace }
}

type Told = Omit<Tie, 'described'>

/** The record can only add a warning. */
function inOwnWords(asked: Asked, matches: Recorded[]): Told {
  const warns = ({ heading }: WholeRequest): boolean => heading.endsWith(outsideSandbox)
  const heading = matches.some(warns) && !warns(asked) ? asked.heading + outsideSandbox : asked.heading
  return { whole: { ...asked, heading }, doubt: asked.cut ? 'Only a part of it can be seen' : null }
}

function fromRecord(asked: Asked, call: Recorded): Told {
  return { whole: { ...call, reason: asked.reason ?? call.reason }, doubt: null }
}

/** No one call is known to be it. What the screen shows whole will do, if it is known where that takes effect. */
function onScreen(asked: Asked, calls: Recorded[]): Told {
  if (asked.cut) return { whole: asked, doubt: 'Only a part of it can be seen' }
  if (asked.subject !== 'command' && asked.subject !== 'edit') return { whole: asked, doubt: null }
  const matches = calls.filter((call) => couldBe(asked, call))
  // A hook of the user's own may have rewritten a command since it was recorded.
  const rewritten = asked.subject === 'command' && matches.length === 0
  const candidates = rewritten ? calls.filter(({ subject }) => subject === 'command') : matches
  const [call] = candidates
  // Where the terminal wraps a command, two that differ only in their spaces look the same.
  const placed = allAlike(candidates, placeOf) && (rewritten || asked.subject === 'edit')
  if (!call || !placed || calls.some(({ guessed }) => guessed)) {
    const what = asked.subject === 'command' ? 'folder this runs in' : 'file this changes'
    return { whole: asked, doubt: `Its terminal does not say which ${what}` }
  }
  return { whole: { ...asked, heading: rewritten ? call.heading : `Edit ${call.paths.join(', ')}` }, doubt: null }
}
