/**
 * A recipe's bash step logs no command. The log has its id, its output if it came last, and its exit code if it failed.
 * An agent step looks the same there, and is told apart only by the log of the sub-agent that it started.
 */
import type { ToolResult } from '../../../shared/events.ts'
import { type JsonObject, listOf, numberOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit } from '../row-format.ts'
import { messageIn } from './tools.ts'

const namesTests = /^(run[-_])?((all|unit|integration|e2e)[-_])?(py)?tests?$/i
const failure = /Step '([^']+)': command failed with exit code (-?\d+)(?:\nstderr: (.*))?/s
/** With `on_error: continue`, a step that failed is "completed" too. */
const completed = { outcome: 'unknown', exitCode: null, output: '' } as const

const callIdOf = (recipe: unknown, step: string): string => `recipe:${stringOf(recipe) ?? ''}:${step}`.slice(0, 200)

/** The step that started a sub-agent, from the `metadata` of its first row. */
export function spawningStep(metadata: JsonObject): string | undefined {
  const step = stringOf(metadata.recipe_step)
  return step === null ? undefined : callIdOf(metadata.recipe_name, step)
}

/** The start of a step is the only sign that the one before it has ended. */
export function noteNextStep(data: JsonObject, emit: Emit): void {
  const step = stringOf(objectOf(listOf(data.steps)[(numberOf(data.current_step) ?? 0) - 1]).id)
  if (step !== null) emitStep(data.name, step, completed, emit)
}

/** No dialog opens: the turn ends, and the user answers with a prompt. */
export function noteApproval(data: JsonObject, emit: Emit): void {
  const request = stringOf(data.prompt) || 'Approve the recipe’s next stage?'
  emit({ type: 'asked', about: 'question', request, outlastsTurn: true })
}

export function noteRecipeResult(input: JsonObject, result: JsonObject, emit: Emit): void {
  if (result.success === true && /^(approve|deny|cancel)$/.test(stringOf(input.operation) ?? ''))
    emit({ type: 'answered' })
  const [, failed, code, stderr = ''] = failure.exec(messageIn(result.error) ?? '') ?? []
  if (failed !== undefined) emitStep(null, failed, { outcome: 'error', exitCode: Number(code), output: stderr }, emit)
  const output = objectOf(result.output)
  const summary = objectOf(output.summary)
  const step = stringOf(objectOf(summary.last_step).id)
  if (step === null || listOf(summary.skipped_steps).includes(step)) return
  // With no key, the recipe chose its final output itself, from any of its steps.
  const printed = summary.final_output_key === undefined ? null : stringOf(summary.final_output)
  emitStep(output.recipe, step, { ...completed, output: printed ?? '' }, emit)
}

function emitStep(recipe: unknown, step: string, result: ToolResult, emit: Emit): void {
  const callId = callIdOf(recipe, step)
  const unlogged = { callId, tests: namesTests.test(step) }
  emit({ type: 'tool-start', callId, tool: { kind: 'other', name: `recipe step ${step}`, subject: null, unlogged } })
  emit({ type: 'tool-end', callId, result })
}
