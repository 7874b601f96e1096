import { excerpt, oneLine } from '../../shared/excerpt.ts'
import { withoutChangeWords } from '../../shared/without-change.ts'
import type { Verification } from '../gate/verify/verify.ts'
import { print, styled, warn } from './output.ts'

const words = {
  passed: ['green', 'PASSED'],
  failed: ['red', 'FAILED'],
  unfinished: ['yellow', 'NO ANSWER'],
} as const

export function printResult({ tree, checks, result, failure, notes, withoutChange }: Verification): void {
  // The commands may have left a line open.
  print('')
  for (const note of notes) warn(note)
  if (withoutChange) print(oneLine(withoutChangeWords(withoutChange)))
  // The audit reads this line, which comes last so that it survives `| tail`.
  const [colour, word] = words[result]
  const verdict = styled(colour, word)
  print(
    `${verdict} in a clean checkout of tree ${oneLine(`${tree.slice(0, 10)}: ${failure ?? excerpt(checks.join(', '))}`)}`,
  )
  if (failure !== null) process.exitCode = 1
}
