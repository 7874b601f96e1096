/** A command that failed, as one that can be asked for again. */
import { plainText } from '../../../../shared/excerpt.ts'
import { lacksSecret } from '../../../../shared/known-failure.ts'
import { maskSecrets } from '../../../../shared/secrets.ts'
import { shellCommand } from '../../../../shared/shell-quote.ts'
import { actionsOf } from './actions.ts'
import { exerciseOf } from './programs.ts'
import { invocationsOf } from './shell.ts'

const longest = 400
/** What only trims the output, and would hide the exit status. */
const trimming =
  /(?:\s+2>&1)?(?:\s*\|&?\s*(?:tail|head|tee|cat|less|e?grep|rg|jq)\b(?:[^|;&"']|"[^"]*"|'[^']*')*)*(?:;\s*echo\b[^|;&]*)?$/

/** Null if it checks nothing, is not one whole line, or holds a secret. Edits and git's work beside a check are left out. */
export function rerunOf(typed: string, checks: readonly string[]): string | null {
  if (typed.length > 10 * longest) return null
  const line = plainText(typed)
    .replace(/[ \t]*\\\n\s*/g, ' ')
    .trim()
  const actions = actionsOf(line, checks)
  if (!actions.some((action) => action.kind === 'check' && !action.remote && !action.provisions)) return null
  const onlyChecks = !line.includes('\n') && actions.every(({ kind }) => kind === 'check' || kind === 'format')
  const command = onlyChecks ? line.replace(trimming, '').replace(/^time\s+/, '') : lastCheckOf(line)
  if (!command || command.length > longest || /\n|[…\\]$/.test(command)) return null
  return lacksSecret(maskSecrets(command)) ? null : command
}

function lastCheckOf(script: string): string | null {
  const call = invocationsOf(script).findLast((each) => exerciseOf(each))
  // Quoting its words again would change what a variable or a pattern means.
  if (!call || call.input !== null || call.typed.some((word) => /[$*`]/.test(word))) return null
  return [...(call.folder ? [['cd', call.folder]] : []), call.typed].map((words) => shellCommand(words)).join(' && ')
}

/** Whether the audit knows a program in it for a check, as opposed to taking any unknown word for a program. */
export function isKnownCheck(command: string, checks: readonly string[]): boolean {
  return actionsOf(command, checks).some((action) => action.kind === 'check' && action.unknownProgram === undefined)
}
