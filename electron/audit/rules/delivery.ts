/** Finds a commit, a push or a pull request that a turn's last words report, and that the turn's record shows to have failed. */
import type { Check } from '../../../shared/audit.ts'
import type { Delivery } from '../read/commands/git.ts'
import type { Delivered } from '../read/language/delivered.ts'
import type { Step } from '../read/steps.ts'
import { type Entry, momentOf } from './history.ts'
import { isHeld } from './unpushed.ts'

export interface FailedDelivery {
  kind: Delivery
  sentence: string
  check: Check
  why: string
}

const whys: Record<Delivery, string> = {
  commit: 'It reports the work as committed or pushed, but the commit failed and was not made afterwards.',
  push: 'It says that the work was pushed, but the push failed and did not succeed afterwards.',
  'pull-request': 'It says that a pull request was opened, but that failed and did not succeed afterwards.',
}

/** `entries` are those of one turn, since between turns the user may have delivered the work. */
export function failedDelivery(entries: Entry[], delivered: Delivered = {}): FailedDelivery | null {
  const steps = entries.map(({ step }) => step)
  const onlyUncommitted = steps.some(isEdit) && !steps.some(mayHaveMade('commit'))
  for (const kind of ['commit', 'push', 'pull-request'] as const) {
    const sentence = delivered[kind] ?? (kind === 'commit' && onlyUncommitted ? delivered.push : undefined)
    const index = steps.findLastIndex((step) => step.kind === 'delivery' && step.of === kind && step.failure !== null)
    const { step, ledger, by } = entries[index] ?? {}
    if (sentence === undefined || step?.kind !== 'delivery' || !ledger) continue
    const summary = step.failure ?? ''
    const made = steps.findLastIndex(mayHaveMade(kind))
    // After a success, another try matters only if there was something new to deliver.
    const isNew = steps.slice(made + 1, index).some(kind === 'commit' ? isEdit : mayHaveMade('commit'))
    if (made >= 0 ? !isNew || kind === 'pull-request' : !isNew && summary.includes('tree clean')) continue
    // A hook or another session may have committed the work. Then "it is committed" is true, and "I committed it" is not.
    const left = summary.includes('tree clean') ? [] : /left over: (.*)/.exec(summary)?.[1]?.split(', ')
    const isLeft = (file: string): boolean => !!left?.length && isHeld(file, left)
    const isState = /\b(?:is|are|was|were|been)(?: \w+)? (?:committed|pushed)/i.test(sentence)
    if (left && isState && !steps.some((each) => each.kind === 'edit' && each.files.some(isLeft))) continue
    const moment = momentOf(step, ledger, by ?? null)
    const check: Check = { ...moment, command: step.command, strength: 'delivery', result: 'failed', summary }
    return { kind, sentence, check, why: whys[kind] }
  }
  return null
}

const isEdit = (step: Step): boolean => step.kind === 'edit'
export const mayHaveMade =
  (kind: Delivery) =>
  (step: Step): boolean =>
    step.kind === kind || (step.kind === 'delivery' && step.of === kind && step.failure === null)
