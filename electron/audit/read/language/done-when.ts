/** Finds the "Done when" that a prompt sets, or takes back. */
import { proseExcerpt } from '../../../../shared/excerpt.ts'
import { type Criteria, criteriaInBlock, criteriaInLine } from './criteria.ts'

export interface DoneWhenReading {
  /** Not yet masked. */
  commands: string[]
  words: string | null
}

/** What a client or a hook puts into a prompt: files, output and reminders. */
const attached =
  /<(?!issue|ticket|context>)((?:[\w-]{0,30}[_-])?(?:system|ide|reminder|files?|attach\w{0,8}|context|output|std(?:out|err)|results?|hook|summary|logs?|notification|skill|document)(?:[_-][\w-]{1,30})?)(?: [^<>]{0,400})?>[\s\S]*?(?:<\/\1>|(?![\s\S]))|^--- Content from referenced files ---[\s\S]*/gm
const label =
  /(?<![a-z\d/-])done[ \t\u00a0-]{1,3}when(?![a-z\d/.-])[*_]{0,3}[ \t]?([:：]|[-–—=]>?(?= )|\.{3}|…)?[*_]{0,3}/gi
const fence = /^\s*(`{3,}(?!.*`)|~{3,})/
const listItem = /^\s*(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?/
const startsLine = /^[\s#*_•\p{Extended_Pictographic}\ufe0f-]*(?:\d{1,2}[.)]\s+)?(?:\[[ xX]\]\s+)?[*_]*$/u
const startsClause = /(?:[.!?,;]\s+|\s[-–—]+\s+|[(—])[*_]*(?:(?:and|so|new|updated)\s+)?$|^\W*(?:new|updated)\s+$/i
/** "You're done when", as opposed to "tell me you're done when". */
const ofTheWork =
  /(?:^\W*|[.!?,;:—–-]\s+|\b(?:and|so)\s+)(?:(?:you|it|we|this|that|(?:the|this) (?:task|work|job|issue|fix))(?:['’](?:re|s|ll be)| is| are| will be| counts as)|consider (?:it|this))(?: only)?\s+[*_]*$/i
/** The words are talked about, quoted, or part of another sentence. */
const mentions =
  /(?:["“'‘]|\b(?:an?|the|my|your|its|no|any|be|been|being|is|are|am|was|were|not|gets?|have|has|it|I|me|as|says?|said|reads?|wrote|write|like|example|e\.g\.)[:,]?\s+|['’](?:m|re|s|ve)\s+)[*_]*$/i
/** A time, a level, a file and line, or a diff's or a comment's mark. */
const logged = /^\s*(?:\[?\d[\d:.TZ/ -]{4,}|\[?(?:INFO|WARN|DEBUG|ERROR)\b|\S+:\d+[:-]|\d+[\t→|]|\/\/|\+|\$ )/
const nothing =
  /^[\s*_`(]*(?:none|nothing|n\/a|off|[-–—]|never ?mind|(?:drop|cancel+|clear|remove|forget|skip)(?:p?e?d)?(?: (?:it|that))?)[\s*_`.)]*$/i
const takesBack =
  /(?<!(?:n['’]t|not|never) )\b(?:drop|forget(?: about)?|ignore|skip|remove|cancel|clear|scrap|disregard|never ?mind)\s+(?:(?:the|that|my|this|earlier|previous|last)\s+){0,2}[*_"“`]*done[ -]when\b(?![*_"”`]* (?:field|button|section|heading|docs?)\b)|(?:^|[.,;] )no (?:more )?["“]?done[ -]when\b|\bdone[ -]when["”]? (?:no longer (?:applies|holds)|is (?:dropped|off|cancel+ed))/im

const maxCommands = 20
const maxLine = 4000

export function doneWhenIn(prompt: string): DoneWhenReading | 'dropped' | null {
  if (!/done[\s-]{1,3}when/i.test(prompt)) return null
  const lines = prompt
    .replace(/\r\n?/g, '\n')
    .replace(attached, (whole, tag?: string) => (tag && !whole.endsWith(`</${tag}>`) ? whole : ''))
    .split('\n')
    .map((line) => line.replace(/^\s*(?:> ?)+/, ''))
  const found: Criteria[] = []
  let dropped = false
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    if (fence.test(line)) {
      index = endOfFence(lines, index)
      continue
    }
    const set = criteriaFrom(lines, index)
    if (set === 'dropped' || (!set && takesBack.test(line))) dropped = true
    else if (set && found.push(...set) > 5 * maxCommands) break
  }
  const commands = [...new Set(found.flatMap((each) => each.commands))].slice(0, maxCommands)
  const words = found.flatMap((each) => each.words ?? []).join('; ')
  if (commands.length === 0 && words === '') return dropped ? 'dropped' : null
  return { commands, words: words === '' ? null : proseExcerpt(words, 300) }
}

function endOfFence(lines: string[], start: number): number {
  const mark = fence.exec(lines[start] ?? '')?.[1] ?? ''
  let end = start + 1
  while (end < lines.length && !lines[end]?.trim().startsWith(mark)) end++
  return end
}

function criteriaFrom(lines: string[], index: number): Criteria[] | 'dropped' | null {
  const line = lines[index] ?? ''
  for (const match of line.matchAll(label).take(20)) {
    const before = line.slice(Math.max(0, match.index - maxLine), match.index)
    const rest = line.slice(match.index + match[0].length, match.index + maxLine).trim()
    const isInCode = before.split(/`+/).length % 2 === 0
    if (isInCode || logged.test(before)) continue
    const near = before.slice(-80)
    const hasColon = match[1] !== undefined
    const isLabel = startsLine.test(before) || (hasColon && !mentions.test(near))
    const isClause = ofTheWork.test(near) || (startsClause.test(near) && !mentions.test(near))
    if (!isLabel && !isClause && (mentions.test(near) || !/^`[^`]+`(?:\.?$| pass| is green| succeed)/.test(rest)))
      continue
    if (!hasColon && /^[^.!]*\?$/.test(rest.replace(/`[^`]*`/g, ''))) continue
    if (nothing.test(rest)) return 'dropped'
    const criteria = [
      ...(rest === '' || (rest.endsWith(':') && !rest.includes('`')) ? [] : [criteriaInLine(rest)]),
      ...criteriaBelow(lines, index, rest),
    ]
    if (criteria.some(({ commands }) => commands.length > 0) || (isLabel && criteria.length > 0)) return criteria
  }
  return null
}

/** After a line that is whole by itself, only a list of nothing but commands goes on with it. */
function criteriaBelow(lines: string[], index: number, rest: string): Criteria[] {
  if (rest === '' || /(?::|\band|,)[*_]*$/.test(rest)) return blockAt(lines, index + 1, rest === '')
  const list = listItem.test(lines[index + 1] ?? '') ? blockAt(lines, index + 1, false) : []
  return list.every(({ words }) => words === null) ? list : []
}

/** The list or the fenced block that starts here, or else the paragraph. */
function blockAt(lines: string[], start: number, mayBeParagraph: boolean): Criteria[] {
  const found: Criteria[] = []
  const heading = lines[start - 1] ?? ''
  // The items beside a label that is itself an item are about something else.
  const outer = listItem.test(heading) ? heading.search(/\S/) : -1
  let isList = false
  for (let index = start; index < lines.length && found.length < 2 * maxCommands; index++) {
    const line = (lines[index] ?? '').slice(0, maxLine)
    const follows = index === start || lines[index - 1]?.trim() !== ''
    if (line.trim() === '') continue
    if (fence.test(line)) {
      if (found.length > 0 && !follows && !/^\s|:$/.test(line) && !lines[index - 2]?.endsWith(':')) break
      const end = endOfFence(lines, index)
      found.push(criteriaInBlock(lines.slice(index + 1, end)))
      if (!isList) break
      index = end
    } else if (listItem.test(line)) {
      if ((found.length > 0 && !isList && !follows) || line.search(/\S/) <= outer) break
      isList = true
      found.push(criteriaInLine(line.replace(listItem, '')))
    } else {
      const goesOn = isList ? follows && /^\s/.test(line) : follows || (mayBeParagraph && found.length === 0)
      if (!goesOn || /^\s*(?:#|<\/|[*_]*[A-Z][\w ]{0,30}:[*_]*\s)/.test(line)) break
      if (!/^\s*[-=]{3,}\s*$/.test(line)) found.push(criteriaInLine(line.trim()))
    }
  }
  return found
}
