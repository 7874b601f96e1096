/** A request as the user sees it. What can't be seen whole can't be allowed. */
import type { RequestView, WholeRequest } from '../../shared/actions.ts'
import { maskSecrets } from '../../shared/secrets.ts'
import { shortHash } from '../fleet/actable.ts'

const longest = 200_000

/** Escapes and direction marks could hide a part of a command, so they are spelled out. */
function legible(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u200b\u202a-\u202e\u2066-\u2069]/gu,
    (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`,
  )
}

/** How a request could be answered, were all of it in sight. */
export type Offer = Pick<RequestView, 'id' | 'answers' | 'hindrance'>

/** Only one who has been shown the unmasked text has this id. */
export function revealedId(id: string, { heading, body }: WholeRequest): string {
  return `${id}-${shortHash('revealed', heading, body)}`
}

/** A mask can hide what a command does as well as a secret, so Allow waits until the user has asked to `reveal` it. */
export function viewOf(whole: WholeRequest, { id, answers, hindrance }: Offer, reveal = false): RequestView {
  const plain = (text: string): string => legible(text.slice(0, longest))
  const tooLong = whole.body.length > longest
  const hasMask = [whole.heading, whole.body, whole.reason ?? ''].map(plain).some((text) => maskSecrets(text) !== text)
  const revealable = hasMask && !tooLong && answers.includes('allow')
  const [revealed, masked] = [revealable && reveal, revealable && !reveal]
  const shown = (text: string): string => (revealed ? plain(text) : maskSecrets(plain(text)))
  const hidden = tooLong
    ? 'It is too long to show whole, so it can’t be allowed from here.'
    : masked
      ? 'A part of it is masked. Reveal that before you allow it.'
      : null
  return {
    id: id !== null && revealed ? revealedId(id, whole) : id,
    answers: answers.filter((answer) => answer !== 'allow' || hidden === null),
    hindrance: hindrance ?? hidden,
    masked,
    heading: shown(whole.heading),
    body: shown(whole.body),
    format: whole.format,
    reason: whole.reason && whole.reason !== whole.heading ? shown(whole.reason) : null,
    questions: whole.questions.map(({ text, multiple, options }) => ({
      text: shown(text),
      multiple,
      options: options.map(({ label, detail }) => ({ label: shown(label), detail: shown(detail) })),
    })),
  }
}
