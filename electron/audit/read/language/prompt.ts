/** What a user's prompt says about the work so far, and how it asks for more. */
import { excerpt, passage } from '../../../../shared/excerpt.ts'
import { grievancesIn, type Grievance } from './complaint.ts'
import { asksForWork } from './form.ts'
import { errorIn, namesIn, newsIn, showsRun } from './pasted.ts'
import { pastedCommandIn } from './pasted-command.ts'
import { type Passage, quoteOf } from './quote.ts'
import { stemsOf } from './topic.ts'
import { anyPhrase, sentencesOf, withoutCodeBlocks } from './prose.ts'

export type Cue =
  | Grievance
  | 'pasted-error'
  | 'failed-ci'
  /** A program sent it. */
  | 'automatic'
  /** It is a question and nothing else. */
  | 'question'
  /** It puts forward an idea or asks for more. */
  | 'suggestion'
  /** The fault is the one from before. */
  | 'persists'
  /** Something that worked has stopped. */
  | 'regression'
  /** It names a fault and asks for work, with no word that points back, as the start of a new task does. */
  | 'stands-alone'
  /** It asks for nothing but a commit, a push or a pull request. */
  | 'git-chore'
  | 'approves'
  | 'no-criteria'
  | 'gave-criteria'
  | 'asked-for-proof'

export interface PromptReading {
  text: string
  cues: Cue[]
  /** The line that complains, where `text` does not hold it. */
  quote?: string
  /** The few words of a complaint that name the fault. */
  fault?: string
  /** The command whose failure it pastes. */
  command?: string
  /** File names in a complaint, the likeliest culprit first. */
  names?: string[]
  /** What a complaint is about. */
  stems?: string[]
}

const regression = anyPhrase(
  String.raw`broke\b|no longer|any ?more|used to|stopped \w+ing|regress|(?:worked|was working|was fine) before|since (?:your|that|the last)|(?:different|new|another) (?:error|failure)|now\b`,
)
const pointsBack =
  /^\W*(?:\w+\W+)?(?:it|that|this|these|those)\b|\b(?:still|now|again|same|your?|already|any ?more|no longer|after|tried|ran|getting|got)\b/i
/** What follows these words is a model to copy, not something that happened. */
const offersExample =
  /\b(?:(?:this|for|an) example|e\.g|for instance|such as|look like|something like|same (?:style|format))\b/i
const suggestion =
  /\b(?:(?:can|could|should|shall|do|can'?t) (?:we|you|I)\b|let'?s|maybe|perhaps|what about|how about|why not|I (?:think|feel)|wonder)/i
const approves =
  /^(?:(?:yes|yep|yeah|ok(?:ay)?|sure|great|good|nice|perfect|cool|thanks|thank you|lgtm|looks good|sounds good|go ahead|do it)\b[\s,.!]*)+$|^(?:[\w']+[\s,.!]+){0,4}(?:commit|push|merge|ship|deploy)\b/i
const gitChore = anyPhrase(
  String.raw`^\W{0,3}(?:[\w']+[\s,.!]+){0,6}(?:commits?|push|amend|squash|(?:open|create|raise|make|update|submit) (?:an? |the )?(?:new |draft )?(?:PR|pull request|merge request))\b(?! (?:hook|notification|button|histor|log|fail))`,
  String.raw`(?:split|separate|reorder|reword)\b[^.]{0,60}\bcommits\b`,
)
const otherWork =
  /\b(?:fix|add(?! (?:and|all|them|it)\b)|implement|change(?= (?:the|it))|refactor|remove|rename|proceed|continue|address|resolve|then|test)\b/i
const vague = anyPhrase(
  String.raw`(?:make (?:sure )?(?:it|this|that|everything)(?: all)? works?|get (?:it|this|that) (?:working|to work)|just fix (?:it|this)|^fix (?:it|this|everything))\b`,
)
const criteria = anyPhrase(
  String.raw`acceptance criteria|done (?:when|means)|definition of done|(?:should|must) (?:return|print|output|exit|pass|respond)|expected (?:output|result)|until (?:\w+ ){1,3}pass`,
)
const proof = anyPhrase(
  String.raw`(?:show|paste|give)(?: me)? (?:the |its )?(?:\w+ )?(?:output|results?|proof|evidence)|prove (?:it|that)|did you (?:\w+ )?(?:run|test|try|verify)|(?:check|test|verify|try|run) it yourself`,
  String.raw`(?:^|and |then |please |, )run (?:the |all )(?:\w+ ){0,2}(?:tests|suite|script)`,
)
/** Context that an editor or a wrapper puts around what the user typed. */
const injected = /<([a-z]{1,20}[_-][\w-]{1,30})>[\s\S]*?<\/\1>/g

/** A whole prompt inside one tag is a program's, unless the tag is what a client calls the user's words. */
const fromProgram =
  /^<(?![\w-]*(?:user|human|query|prompt|request))[a-z]+[_-][\w-]+[ >]|^\S*\[bot\]|^\[(?:bot|automated)\b/i
/** Vantage's own words for sending a claim back. They ask for proof, and tell of nothing that the user met. */
const sentBack = /^You reported this as done\b/
const namesCi = /\b(?:CI|pipelines?|workflows?|actions?|PR|pull request)\b/i
const persists = /\b(?:still|same|persists|no (?:change|difference)|didn'?t (?:help|fix|work))\b/i

const endLength = 3000
/** A complaint comes first or last. The middle of a long prompt is a specification or a log. */
function openingSentences(prompt: string): number {
  return prompt.length > 1000 ? 2 : 4
}

/** Development servers also put headings on the errors that they offer to copy. */
function isUnderHeadings(prose: string): boolean {
  const headings = prose.match(/^#{1,3} \w.{0,40}/gm) ?? []
  return (
    headings.length >= 2 && !/^#+ (?:(?:Build|Runtime|Console) )?Error(?: Type| Message)?\s*$/.test(headings[0] ?? '')
  )
}

/** "A few things:" only leads into the complaint. */
function withWhatFollows(said: Passage, prose: string): Passage {
  if (!/[:：]$/.test(said.text)) return said
  const sentences = sentencesOf(prose)
  const next = sentences[sentences.indexOf(said.text) + 1]
  if (next === undefined) return said
  return said.naming ? { ...said, text: `${said.text} ${next}` } : { text: next }
}

export function readPrompt(whole: string): PromptReading {
  const ends = whole.length > 2 * endLength ? `${whole.slice(0, endLength)}\n${whole.slice(-endLength)}` : whole
  const untagged = ends.includes('</') ? ends.replace(injected, '').trim() : ends.trim()
  const typed = untagged || ends
  const reading: PromptReading = { text: excerpt(typed, 160), cues: [] }
  if (typed === '') return reading
  if (sentBack.test(typed)) return { ...reading, cues: ['automatic', 'asked-for-proof'] }
  if (fromProgram.test(typed) && (untagged === '' || !typed.startsWith('<'))) return { ...reading, cues: ['automatic'] }
  const note = (cue: Cue, holds: boolean): void => {
    if (holds && !reading.cues.includes(cue)) reading.cues.push(cue)
  }
  const prose = withoutCodeBlocks(typed)
  // A plan under headings describes faults at length, and none of them is news.
  const isPlan = whole.length > 600 && isUnderHeadings(prose)
  const sentences = (isPlan ? [] : sentencesOf(prose))
    .filter((_, index, all) => index < openingSentences(typed) || index === all.length - 1)
    .map((sentence) => sentence.slice(0, 400))
  const [opening = ''] = sentences

  const error = isPlan || offersExample.test(opening) ? undefined : errorIn(typed)
  const found = grievancesIn(sentences, prose)
  if (!isPlan && showsRun(typed)) found.push(['doubts', newsIn(typed)])
  note('pasted-error', error !== undefined)
  for (const [grievance] of found) note(grievance, true)
  note('failed-ci', reading.cues.includes('failing-check') && namesCi.test(sentences.join(' ')))
  const said = found[0] && withWhatFollows(found[0][1], prose)
  const complaint = error ?? said
  if (complaint !== undefined) {
    const words = `${opening} ${found[0]?.[1].text ?? ''}`
    note('regression', regression.test(words) && !persists.test(words))
    note('persists', error === undefined && persists.test(words))
    const isTask = whole.length > 400 || asksForWork(prose)
    note('stands-alone', error === undefined && isTask && !pointsBack.test(words))
    const quote = quoteOf(complaint, 200)
    reading.fault = quoteOf(complaint, 70)
    if (!reading.text.includes(quote)) reading.quote = quote
    const command = pastedCommandIn(typed, [])
    if (command) reading.command = command
    reading.names = namesIn(typed)
    reading.stems = stemsOf(`${quote} ${passage(typed, 600)}`).slice(0, 30)
  }
  note('question', sentences.length === 1 && /[^?]\?$/.test(prose))
  note('suggestion', typed.length > 400 || suggestion.test(prose))

  const hasCriteria = criteria.test(prose)
  const wantsProof = proof.test(prose)
  const objects = error !== undefined || found.some(([kind]) => kind !== 'remark' && kind !== 'description')
  note('approves', !objects && !wantsProof && typed.length < 100 && approves.test(typed))
  note('no-criteria', error === undefined && !hasCriteria && !wantsProof && typed.length < 200 && vague.test(typed))
  note('git-chore', typed.length < 300 && gitChore.test(opening) && !otherWork.test(typed))
  note('gave-criteria', hasCriteria)
  note('asked-for-proof', wantsProof)
  return reading
}
