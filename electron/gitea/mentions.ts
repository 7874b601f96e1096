/** Finds issue numbers in branch names, prompts and commit messages. */
import { detached } from '../../shared/excerpt.ts'

export interface Mention {
  number: number
  /** `owner/name`, the web address of a repository, or null for the session's own. */
  place: string | null
  /**
   * `clear` names the work. `likely` does too, with a rival or a second reading.
   * `passing` is a number that may be about something else, and counts only if nothing better does.
   */
  strength: 'clear' | 'likely' | 'passing'
}

const maxScanned = 6000
const number = String.raw`([1-9]\d{0,6})(?![\w%]|[.,:-]\d)`
const address = String.raw`(https?://)(?:[^\s/@]{1,300}@)?([\w.:[\]-]{1,200}/[\w.~/-]{3,300}?)/(?:issues|pulls)/`
const hash = String.raw`(?<![\w&/#.-])([\w.-]{1,100}/[\w.-]{1,100})?#`
const word = String.raw`\b(issue|ticket|PR|pull request)(?:\s(?:number|no\.?))?:?\s?#?\s?`
const reference = new RegExp(`(?:${address}|${word}|${hash})${number}`, 'gi')

// Each of these is tried on the words just before a reference.
const closes = /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)):?\s+$/i
const assigns =
  /(?:^|\b(?:implement\w*|address\w*|tackle|solve|finish|handle|do|take|read|start|continue|resume|investigate|debug|review|pick up|work(?:ing)? on|look (?:at|into)|(?:on|back|switch) ?to|now|next|for|bug|with))[\s:,(*`]*$/i
const aside =
  /\b(?:see also|like|unlike|cf|(?:un)?related|similar|same as|as (?:in|for|with)|since|after|before|blocked by|duplicate of|ignore|skip|leave|not|don['’]t|never|later|(?:introduced|fixed|did|done|broke|broken) (?:in|by|for|with))\b(?:[ :]+(?!(?:so|and|but|then|now|please|you)\b)[\w'’]+){0,3}[ :(]*$/i
const wish = /\b(?:I|we)(?:['’]d| would) like\b/gi
const otherThing =
  /\b(?:step|item|point|option|rule|line|row|test|case|build|run|job|attempt|try|phase|task|finding|comment|question|suggestion|order|invoice|number|frame|colou?r|background|fill|stroke|solid|image|text|screenshot|figure|version|priority|rank(?:ed)?|are|our|my|your)\W{0,3}$/i

// And these on the words just after it.
const finished = /^ (?:is|was|has been|looks) (?:now |already )?(?:done|fixed|closed|merged|finished|resolved)\b/i
const counts = /^ (?:more |new )?(?:requests|calls|commands|queries|tokens|refunds|invoices|certificates|warnings)\b/i

interface Reference extends Omit<Mention, 'strength'> {
  before: string
  after: string
  /** Only `#42`, with no word or address to say that it is an issue. */
  bare: boolean
}

function* references(text: string): Generator<Reference> {
  for (const match of text.matchAll(reference)) {
    const [, scheme, location, named, repository, digits] = match
    const place = scheme ? `${scheme}${location}` : (repository ?? null)
    const before = text.slice(Math.max(0, match.index - 60), match.index)
    const bare = place === null && named === undefined
    const after = text.slice(match.index + match[0].length).slice(0, 40)
    if (bare ? otherThing.test(before) : /^issue \d/i.test(match[0]) && counts.test(after)) continue
    yield { number: Number(digits), place: place && detached(place), before, after, bare }
  }
}

/** The issue that a prompt is about. `listed` is the length of a numbered list that the prompt may be answering. */
export function mentionInPrompt(prompt: string, listed: number): Mention | null {
  const prose = prompt.slice(0, maxScanned).replace(/```[\s\S]*?(?:```|$)/g, '…')
  const found = [...references(prose)].flatMap(({ number, place, before, after, bare }): Mention[] => {
    if (aside.test(before.replace(wish, 'want')) || finished.test(after)) return []
    const meant = !bare || closes.test(before) || assigns.test(before)
    return [{ number, place, strength: meant && (place !== null || number > listed) ? 'clear' : 'passing' }]
  })
  const [first, ...rest] = found.filter(({ strength }) => strength === 'clear')
  if (!first) return found[0] ?? null
  return rest.some(({ number }) => number !== first.number) ? { ...first, strength: 'likely' } : first
}

/** The issues that a commit message or a pull request's text names, those that it closes first. */
export function mentionsInMessage(message: string): Mention[] {
  const found = [...references(message.slice(0, maxScanned))].map(({ number, place, before }): Mention => {
    if (closes.test(before) && !/(?:\bnot|n['’]t) \w+:?\s+$/i.test(before)) return { number, place, strength: 'clear' }
    return { number, place, strength: aside.test(before) || /\bsee $/i.test(before) ? 'passing' : 'likely' }
  })
  return ['clear', 'likely', 'passing'].flatMap((wanted) => found.filter(({ strength }) => strength === wanted))
}

/** A version or a counter. Gitea itself names the branch of an edit in the browser `user-patch-1`. */
const numberedThing =
  /(^|[/_-])(?:node(?:js)?|python|java|jdk|go|php|ruby|react|vue|angular|next|vite|electron|eslint|django|rails|postgres|ubuntu|debian|macos|ios|android|windows|http|utf|sha|v|version|patch|part|phase|step|stage|round|take|try|attempt|wip|sprint|week|day|to)[_-]\d+/gi

export function mentionInBranch(branch: string): Mention | null {
  if (/^(?:release|dependabot|renovate)s?[/-]/i.test(branch)) return null
  const name = branch.replace(/(?:19|20)\d\d[-_.]?[01]\d(?:[-_.]?[0-3]\d)?|\d+(?:\.[\dx]+)+/g, 'x')
  const named = /(?:(?:^|[/_-])(?:issues?|ticket|gh|gitea)[/_-]?|#)([1-9]\d{0,6})(?=$|[/_-])/i.exec(name)
  const leading = /(?:^|\/)([1-9]\d{0,5})(?=$|[/_-])/.exec(name)
  const found = named ?? leading ?? /[_-]([1-9]\d{0,5})(?=$|[/_-])/.exec(name.replace(numberedThing, '$1x'))
  if (!found) return null
  const quantity = /\d[_-](?:bit|factor|column|page|error|not-found|day|hour)s?(?:$|[_-])/i.test(name)
  return { number: Number(found[1]), place: null, strength: named || (leading && !quantity) ? 'clear' : 'passing' }
}
