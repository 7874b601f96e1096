/** Whether the agent made a Done when pass by changing the check, and not the work. */
import { baseName, isTestFile } from '../read/files.ts'
import type { AskedCommand } from '../read/ran.ts'
import type { Attempt } from './done-when-runs.ts'
import type { Change } from './evidence.ts'

export const isAt = (file: string, named: string): boolean => `/${file}`.endsWith(`/${named}`)

/** Where projects keep a program's entry point. */
const entryPoint = /(^|\/)(src|lib|bin|cmd|app)\/|(^|\/)(cli|main|__main__|index|app|server|manage)\.\w+$/

/** The changes since the Done when was set, on either side of a run that failed. */
function around(changes: Change[], failure: Attempt): { before: Change[]; after: Change[] } {
  const isLater = ({ place }: Change): boolean => place > (failure.after?.place ?? 0)
  return { before: changes.filter((change) => !isLater(change)), after: changes.filter(isLater) }
}

const madeIn = (changes: Change[]): string[] => changes.flatMap(({ step }) => step.made ?? [])

/** Those that have not been put back. */
function filesOf(changes: Change[]): string[] {
  const lastTo = new Map(changes.flatMap(({ edit, step }) => edit.files.map((file) => [file, step] as const)))
  return [...lastTo].flatMap(([file, { restores }]) => (restores ? [] : file))
}

/** Whether the check itself was changed after it failed, and has not been put back. */
export function editsCheck(
  { ownFiles, tasks }: AskedCommand,
  changes: Change[],
  failure: Attempt,
  pass: Attempt | undefined,
): boolean {
  const { before, after } = around(changes, failure)
  // A check that the agent was writing when it failed is part of the task.
  const drafts = madeIn(before)
  const standing = filesOf(after).filter((file) => !drafts.includes(file))
  const own = [...ownFiles, ...(tasks.length > 0 ? (failure.task?.files ?? []) : [])]
  return after.some(({ edit, step }) =>
    edit.files.some((file) => {
      if (!standing.includes(file)) return false
      if (baseName(file) !== 'package.json' || tasks.length === 0) return own.some((named) => isAt(file, named))
      if (failure.task && pass?.task) return failure.task.sum !== pass.task.sum
      return step.entries ? tasks.some((task) => step.entries?.includes(task)) : pass !== undefined
    }),
  )
}

/** Whether something was changed that may be the check as well as the work. `changes` are those since it was set. */
export function mayEditCheck(wanted: AskedCommand, changes: Change[], failures: Attempt[]): boolean {
  const [all, made] = [filesOf(changes), madeIn(changes)]
  const isMentioned = (file: string): boolean => wanted.mentioned.some((named) => isAt(file, named))
  // The user may have seen it fail, though the agent has not. To add to a test file is ordinary work.
  const isCheckScript = (file: string): boolean =>
    !isTestFile(file) && /\.\w+$/.test(file) && wanted.ownFiles.some((named) => isAt(file, named))
  if (all.some((file) => isCheckScript(file) && !made.includes(file) && !isMentioned(file))) return true

  const isInDoubt = (file: string): boolean => {
    const part = wanted.parts.find((each) => isAt(file, each.file))
    if (!part || entryPoint.test(file)) return false
    const isAlone = all.every((each) => each === file || isTestFile(each))
    return !(isAlone && (part.isDriven || isMentioned(file)))
  }
  return failures.some((failure) => {
    const { before, after } = around(changes, failure)
    const later = filesOf(after)
    if (later.some((file) => isInDoubt(file) && !madeIn(before).includes(file))) return true
    if (wanted.strength !== 'tests' || wanted.asksForTests) return false
    const tests = later.filter((file) => isTestFile(file) && !filesOf(before).includes(file) && !made.includes(file))
    const isWeakened = after.some(({ step }) => step.weakens && tests.includes(step.weakens.path))
    return isWeakened || (tests.length > 0 && later.every(isTestFile))
  })
}
