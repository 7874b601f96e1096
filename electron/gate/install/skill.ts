/** The "validate before complete" skill, as a skill file and as a passage of standing instructions. */
import path from 'node:path'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { Insertion } from './manifest.ts'

const name = 'validate-before-complete'
const opening = '<!-- vantage: start. `vantage gate uninstall` removes this passage. -->'
const closing = '<!-- vantage: end -->'
const passage = /(?:\r?\n)?<!-- vantage: start\.[\s\S]*?<!-- vantage: end -->(?:\r?\n)?/

export function rules(launcher: string): string {
  return `${opening}
## Validate before you call it complete

1. Look for an existing tool, library or script before you write a new one.
2. Before you fix a fault, reproduce it: run what the user ran, or a new test, and see it fail. Run the same thing again after the fix.
3. If the user names a command that must pass ("Done when"), run it as written after your last edit. No other check counts in its place. Don't edit the check to make it pass.
4. After your last edit, run the change: its tests, or the program the way its user will. Reading, linting and earlier runs don't count.
5. Show the command and the lines of output that decide it. Don't hide the exit status behind a pipe or \`|| true\`.
6. Say so when a result comes from a mock, a demo or made-up data. It tells nothing about the real thing.
7. Before you commit, run \`${shellCommand([launcher, 'verify', '--staged'])}\`. It runs the project's checks on only the staged files. Don't skip a refusing hook with \`--no-verify\`.
8. End by saying what is untested and what still fails. "Not tested" is a good answer; an unearned "done" is not.
${closing}
`
}

export function skillFile(skillFolder: string): string {
  return path.join(skillFolder, name, 'SKILL.md')
}

export function hasPassage(text: string | null): boolean {
  return text !== null && passage.test(text)
}

export function withoutPassage(text: string): string {
  return text.replace(passage, '')
}

/** The launcher that an installed skill names. */
export function launcherIn(text: string): string | null {
  const word = /`(\/.*\/gate\/vantage|'\/.*\/gate\/vantage') verify --staged`/.exec(text)?.[1]
  return word?.replace(/'([^']*)'|\\(')/g, '$1$2') ?? null
}

/** What stays of an installed skill once Vantage is gone: nothing, unless the user has added to it. */
export function skillLeftBy(text: string): string | null {
  const rest = withoutPassage(text)
  return /^---\s+name: .*\s+description: .*\s+---\s*$/.test(rest) ? null : rest
}

export function skillText(launcher: string, installed: string | null): string {
  if (installed !== null && skillLeftBy(installed) !== null)
    return installed.replace(passage, () => `\n${rules(launcher)}`)
  return `---
name: ${name}
description: Use before fixing a reported fault, before saying that code is done, fixed or working, and before committing it.
---

${rules(launcher)}`
}

export function instructionsInsertion(file: string, launcher: string): Insertion {
  const own = rules(launcher)
  return {
    file,
    add(text) {
      if (!text) return own
      if (text.replaceAll('\r\n', '\n').includes(own)) return text
      return `${withoutPassage(text).replace(/(?<!\n)$/, '\n')}\n${own}`
    },
    remove: withoutPassage,
  }
}
