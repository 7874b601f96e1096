/** Recognises a program's output in a prompt. */
import { excerpt } from '../../../../shared/excerpt.ts'
import type { Passage } from './quote.ts'

const errorMarks = [
  // Exceptions
  /Traceback \(most recent|\b[A-Z]\w{0,40}(?:Error|Exception)\b(?::| \[| at | in )|^\s{0,12}at [^\n]{1,200}:\d+/,
  /^\W{0,3}(?:ERROR|Uncaught|Unhandled)\b|panicked at|Segmentation fault|is not (?:defined|a function)/,
  /^[a-z_\d.]{1,60}\.[A-Z]\w{1,40}: \S|\b[A-Z]\w{1,30}::[A-Z]\w{1,40}: \S|^\*\* \(\w[\w.]{0,60}\) /,
  // Compilers
  /\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?:\[\w+\]| TS\d+)?: ?\S|\berror [A-Z]{1,4}\d{3,5}\b/,
  /^\S{1,200}\.\w{1,6}(?::\d+:\d+|: line \d+): \S|^[ew]: \S{1,300}:\d+:\d+ |^\S{1,200}\(\d+,\d+\): /,
  /undefined (?:reference|method|symbol|variable)|[Mm]odule not found|No module named \S|^(?:Warning|WARNING): \S/,
  // Test runners
  /^\s{0,8}(?:--- )?FAIL(?:ED)?\b|npm (?:ERR!|error)|\b[1-9]\d* (?:failed|failing)\b/,
  /^\s{0,8}(?:not ok \d|[✕✗✖×●] \S|\(fail\) )|\b[1-9]\d* (?:failures?|fail)\b|exit(?:ed with)? (?:code|status) [1-9]/,
  // The system and the network
  /\b(?:[Ff]ailed|[Uu]nable) to \w+[^\n]{0,120}[:'"`]|\b\w+ failed(?::| with| for)/,
  /^\W{0,3}(?:Failed to|Unable to|Could not|Cannot|Couldn't) \w+|unknown (?:command|flag|option)\b/,
  /[Nn]o such file or directory|command not found|[Pp]ermission denied|[Cc]onnection refused/,
  /\bE(?:NOENT|ACCES|CONNREFUSED|ADDRINUSE)\b|\bERR_[A-Z]/,
  /\b[45]\d\d \(?(?:Internal|Not Found|Bad |Forbidden|Unauthorized|Method Not|Unprocessable|Service Unavailable)/,
]
const errorLine = new RegExp(errorMarks.map(({ source }) => source).join('|'))
/** Words before an error's name that make it part of a request. */
const requested = /\b(?:should|must|if|raise|throw|catch|handle|return|print|show|log|add|ensure|make sure|would)\b/i
const badNews =
  /\b(?:no|not|none|nothing|never|without|missing|empty|wrong|fail\w*|errors?|warning|invalid|denied|instead|unexpected|timed? ?out|null|undefined)\b|n't\b/i
const fileName = /[\w-]{1,80}(?:\.[\w-]{1,40}){0,3}\.[a-z]{1,6}\b/g

/** The last line that names an error. A bare "FAIL" or exit status is taken only for want of a better one. */
export function errorIn(text: string): Passage | undefined {
  const lines = text.split('\n').filter(isErrorLine)
  const best = lines.findLast((line) => /: \S+ \S/.test(line)) ?? lines.at(-1)
  return best === undefined ? undefined : { text: best, naming: errorLine }
}

function isErrorLine(line: string): boolean {
  const match = line.length < 4 ? null : errorLine.exec(line.slice(0, 500))
  return match !== null && !requested.test(line.slice(0, match.index).split(/[.:] /).at(-1) ?? '')
}

/** Pasted output follows a shell prompt, or has many short lines that are neither sentences nor a list. */
export function showsRun(text: string): boolean {
  const lines = text.split('\n', 40).filter((line) => line.trim() !== '')
  const raw = lines.filter((line) => !/^\s*([-*•]|\d+[.)]) /.test(line) && line.length < 200 && /[\d/=$❯]/.test(line))
  if (/\b(please|can (you|we)|could (you|we)|let'?s|I want|I'd like)\b/i.test(`${lines[0]} ${lines.at(-1)}`))
    return false
  if (/\b(PASS|passed|[Ss]uccess\w*|works)\b/.test(text) || text.trimEnd().endsWith('?')) return false
  const followsPrompt = lines.length > 1 && lines.slice(0, 2).some((line) => /^(\S{0,80} ?)?[$❯➜%] +\S/.test(line))
  return (
    followsPrompt || (raw.length >= 3 && raw.length * 2 >= lines.length && lines.some((line) => badNews.test(line)))
  )
}

/** The line of a pasted run that bears the bad news, or else its last. */
export function newsIn(text: string): Passage {
  const lines = text.split('\n').filter((line) => /\p{L}/u.test(line))
  return { text: lines.findLast((line) => badNews.test(line)) ?? lines.at(-1) ?? text, naming: badNews }
}

/** File names, the likeliest culprit first. */
export function namesIn(text: string): string[] {
  const names = text.split(/[^\w.-]+/).flatMap((word) => (word.length < 100 && word.match(fileName)) || [])
  // Python prints the innermost frame last, and most other languages print it first.
  if (text.includes('most recent call last')) names.reverse()
  return [...new Set(names)].slice(0, 12).map((name) => excerpt(name, 100))
}
