/** What a stretch of a session shows to fail: pasted errors, the user's own commands, and the agent's checks. */
import type { Check } from '../../../shared/audit.ts'
import type { SessionEvent, ToolResult } from '../../../shared/events.ts'
import type { KnownFailure } from '../../../shared/known-failure.ts'
import { intentOf, stepsOf } from './calls.ts'
import { isKnownCheck, rerunOf } from './commands/rerun.ts'
import { pastedCommandIn } from './language/pasted-command.ts'
import { readPrompt } from './language/prompt.ts'

/**
 * The user's own come first, and the newest first. One that has passed since is left out. Of the agent's checks, only
 * the last counts, or the one that is `deciding` a contradicted claim: it runs many that are meant to fail.
 */
export function failuresIn(events: SessionEvent[], deciding: Check | null, checks: readonly string[]): KnownFailure[] {
  const calls = new Map<string, SessionEvent & { type: 'tool-start' }>()
  let own: KnownFailure[] = []
  let [last, decided]: (string | null)[] = [null, deciding && rerunOf(deciding.command, checks)]
  for (const event of events) {
    // A plan shows commands and errors too, and none of them is news.
    if (event.type === 'prompt' && readPrompt(event.text).cues.includes('pasted-error')) {
      const command = pastedCommandIn(event.text, checks)
      if (command) own.unshift({ command, from: 'prompt' })
    }
    if (event.type === 'tool-start') calls.set(event.callId, event)
    const call = event.type === 'tool-end' && calls.get(event.callId)
    if (!call || call.tool.kind !== 'shell') continue
    const command = rerunOf(call.tool.command, checks)
    if (!command) continue
    const result = resultOf(call.tool.command, event.result, checks)
    if (result === 'passed') own = own.filter((each) => each.command !== command)
    if (call.byUser && result === 'failed') own.unshift({ command, from: 'terminal' })
    if (!call.byUser && isKnownCheck(command, checks)) last = result === 'failed' ? command : null
    // The audit keeps only the start of a long command.
    if (deciding?.by === null && call.position.offset === deciding.position.offset && result === 'failed')
      decided = command
  }
  const failed = decided ?? last
  return failed ? [...own, { command: failed, from: 'check' }] : own
}

function resultOf(command: string, result: ToolResult, checks: readonly string[]): Check['result'] {
  const workspace = { cwd: null, created: [], at: 0 }
  const intent = intentOf({ kind: 'shell', command, cwd: null }, workspace, checks)
  const steps = intent ? stepsOf(intent, result, workspace) : []
  const results = steps.flatMap((step) => (step.kind === 'check' ? step.result : []))
  return results.includes('failed') ? 'failed' : (results.at(-1) ?? 'unreadable')
}
