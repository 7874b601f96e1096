/** Finds the sentences with which a message turns to the user: its last ones, or those that lead into its last list. */

export interface Closing {
  /** In order, without Markdown's marks. */
  sentences: string[]
  /** The message ends in a list, which `sentences` lead into or are the items of. */
  endsInList: boolean
}

/** Long enough for a question and four options of a paragraph each. */
const endLength = 3000
/** A question with more than this after it was not the point of the message. */
const closingSentences = 4

const listItem = /^\s*(?:\*\*)?(?:[-*•]|\(?(?:\d{1,2}|[A-Za-z])[.)]|\[\w\]|Option \w+\b)(?:\*\*)?[\s:]/
const fence = /^\s*```/
const decoration = /^[^\p{L}\p{N}]*$/u
/** With more words after it, such a question is one that the agent goes on to answer. */
const rhetorical = /^(?:(?:so|but|and) )?(?:why\b|what (?:changed|happened|went wrong)|the \w+\?)/i

export function closingOf(text: string): Closing {
  const lines = spokenLines(text)
  const inList = (line: string): boolean => listItem.test(line) || /^\s{2,}\S/.test(line)
  const listStart = lines.findLastIndex((line) => !inList(line)) + 1
  const list = lines.slice(listStart)
  const before = lines.slice(Math.max(0, listStart - 2), listStart).filter((line) => !inList(line))
  const questions = list
    .filter((line) => listItem.test(line))
    .flatMap(sentencesOf)
    .filter(isQuestion)
  // One question among many items is a remark in a report.
  const listAsks = questions.length * 2 >= list.filter((line) => listItem.test(line)).length && !answersItself(list)
  const said = before
    .flatMap(sentencesOf)
    .slice(-closingSentences)
    .filter((sentence, index, all) => index === all.length - 1 || !rhetorical.test(sentence))
  return {
    sentences: [...said, ...(listAsks ? questions : [])],
    endsInList: list.length > 1,
  }
}

export function isQuestion(sentence: string): boolean {
  return /[?？؟](?:\s*\([^()]*\))?[\s_)]*$/.test(sentence)
}

/** As in a list of questions that each have their answer on the line below. */
function answersItself([question = '', next = '']: string[]): boolean {
  return sentencesOf(question).some(isQuestion) && next !== '' && !listItem.test(next)
}

/** Code and tables are not said to anyone, but some workflows draw their whole prompt inside a code block. */
function spokenLines(text: string): string[] {
  const all = text.split('\n').filter((line) => fence.test(line) || !decoration.test(line))
  const spoken: string[] = []
  let inCode = false
  for (const [index, line] of all.entries()) {
    const isPrompt = index === all.length - 2 && /^\p{Lu}[\p{L} ,'-]*\?\s*$/u.test(line)
    if (fence.test(line)) inCode = !inCode
    else if (inCode ? isPrompt : !line.trimStart().startsWith('|')) spoken.push(line)
  }
  return spoken.join('\n').slice(-endLength).split('\n')
}

function sentencesOf(line: string): string[] {
  return line
    .replace(listItem, '')
    .replace(/\*\*|^[\s#>]+/g, '')
    .replaceAll('’', "'")
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+(?=[^\p{Ll}(])|(?<=[。？！])/u)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== '')
}
