/** Finds the command whose failure a user has pasted. */
import { plainText } from '../../../../shared/excerpt.ts'
import { isKnownCheck, rerunOf } from '../commands/rerun.ts'
import { errorIn } from './pasted.ts'

/** What a shell prints before the command. The user's own words may come first on the line. */
const shellPrompts = [
  /^\s*(?:\([\w.-]+\) )?[$%] +(?=\S)/,
  // Test runners indent the same arrow.
  /^(?:\S.{0,200} )?❯ +(?=\S)/,
  /^➜ +\S+ +(?:git:\(\S+\) +)?(?:✗ +)?/,
  /(?<![\w.-])[\w.-]{1,60}@[\w.-]{1,60}[ :][^$%#>]{0,160}[$%#>] +/,
  /^(?:PS [A-Z]:\\[^>]{0,160}>|[~/]\S{0,160}(?: \(\S+\))? ?[$%>]|(?:ba|z)?sh-[\d.]+[$#]) +/,
]
/** A step in the log of GitHub's or Gitea's Actions. */
const ciStep = /^(?:\S+Z )?(?:##\[group\])?Run (?=[a-z.])/
/** npm and pnpm name the script that they start. pnpm adds the folder. */
const scriptBanner = /^> \S+@\S* ([\w:.-]+)( \/.*)?$/
/** Bun and Yarn print a script's own text as if it had been typed. */
const echoesScript = /^(?:bun|yarn)\b/
const namedInWords =
  /\b(?:run|ran|running|tried)\s+`([^`\n]+)`|`([^`\n]+)`\s+(?:still\s+)?(?:fail|crash|error|give|throw)/i
/** mise and Task print each command that they run, after the name of its task. */
const taskEcho = /^(?:task: \[[\w:.-]+\]|\[[\w:.-]+\] \$) (.+)/
/** In an agent's own screen, the arrow comes before words to the agent. */
const agentScreen = /^\s*[⏺⎿] /m
const endLength = 20_000

/** The last command in the text that an error follows. */
export function pastedCommandIn(whole: string, checks: readonly string[]): string | null {
  const ends = whole.length > 2 * endLength ? `${whole.slice(0, endLength)}\n${whole.slice(-endLength)}` : whole
  if (agentScreen.test(ends)) return null
  const lines = plainText(ends)
    .replace(/[ \t]*\\\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.slice(0, 1000).trimEnd())
  const failedAfter = (from: number, until?: number): boolean => !!errorIn(lines.slice(from, until).join('\n'))

  const typed = typedIn(lines, checks)
  if (typed.length > 0) {
    const failed = typed.filter(({ at }, index) => failedAfter(at + 1, typed[index + 1]?.at))
    return failed.map(({ command }) => rerunOf(command, checks)).findLast(Boolean) ?? null
  }
  // With no shell prompt, only what is known for a check is taken, and only from the opening lines.
  const opening = lines.flatMap((line, at) => (line === '' ? [] : { line, at })).slice(0, 4)
  for (const { line, at } of opening) {
    const command = untypedIn(line)
    if (command && isKnownCheck(command, checks) && failedAfter(at)) return rerunOf(command, checks)
  }
  return null
}

function typedIn(lines: string[], checks: readonly string[]): { command: string; at: number }[] {
  const typed: { command: string; at: number }[] = []
  for (const [at, line] of lines.entries()) {
    const step = ciStep.test(line) && isKnownCheck(line.replace(ciStep, ''), checks)
    const prompt = [...shellPrompts, ...(step ? [ciStep] : [])].map((each) => each.exec(line)).find(Boolean)
    if (!prompt || (line.startsWith('$') && echoesScript.test(typed.at(-1)?.command ?? ''))) continue
    // Some shells print the time or the branch at the right.
    const [command = ''] = line.slice(prompt.index + prompt[0].length).split(/ {6}/)
    if (!/^[\w./-]+\.\w+ \(\d+ tests?\b/.test(command)) typed.push({ command, at })
  }
  return typed
}

function untypedIn(line: string): string | null {
  const [, script, folder] = scriptBanner.exec(line) ?? []
  if (script) return `${folder ? 'pnpm' : 'npm'} run ${script}`
  const named = taskEcho.exec(line) ?? namedInWords.exec(line)
  if (named) return named[1] ?? named[2] ?? null
  // A sentence can start with a program's name too, as in "make test pass again".
  const words = line.split(/\s+/)
  const plain = words.slice(1).filter((word) => /^[a-z']+[,.:?!]?$/i.test(word))
  const isBare = /^[a-z.][\w./-]*$/.test(words[0] ?? '') && !/[:,?!]$|\w\.$/.test(line) && !errorIn(line)
  return isBare && plain.length <= (/^(?:run|exec)$/.test(words[1] ?? '') ? 2 : 1) ? line : null
}
