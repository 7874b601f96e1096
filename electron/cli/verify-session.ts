/** `vantage verify --session` */
import { oneLine } from '../../shared/excerpt.ts'
import { changeWords, stepWords, untrackedWords } from '../../shared/verify.ts'
import { planVerify, verifyNow } from '../actions/verify/verify.ts'
import { withSession } from './acting.ts'
import { confirmed } from './gate-confirm.ts'
import { print, styled, warn } from './output.ts'
import { endProgress } from './progress.ts'
import { thisCli } from './self.ts'
import { printResult } from './verify-result.ts'

export interface SessionVerifyOptions {
  machine?: string
  yes?: boolean
  dryRun?: boolean
  withoutChange?: boolean
}

export function verifySession(
  named: string,
  { machine, yes, dryRun, withoutChange }: SessionVerifyOptions,
  timeout: number | null,
  signal: AbortSignal,
): Promise<void> {
  return withSession(named, machine, async (acted) => {
    const verifier = { ...acted, cli: thisCli() }
    const { id, root, tree, steps, untracked, notes } = await planVerify(verifier)
    print(
      styled('bold', oneLine(`In a clean checkout of ${root} on ${acted.view.machine} (tree ${tree.slice(0, 10)}):`)),
    )
    for (const step of steps) {
      const source = step.fromPrompt ? styled('bold', 'Done when, from your prompt: ') : ''
      print(`  ${source}${stepWords(step).split('\n').map(oneLine).join('\n    ')}`)
    }
    if (untracked.length > 0) warn(untrackedWords(untracked))
    for (const note of notes) warn(note)
    // With no terminal to ask in, giving the command was the user's word.
    if (dryRun || (!yes && process.stdin.isTTY && !(await confirmed('Run these?')))) return print('Nothing was run.')

    print('')
    const onOutput = (text: string): void => {
      // From here on the checks' own output shows how far they are.
      endProgress()
      process.stdout.write(text)
    }
    const { run, proof } = await verifyNow(verifier, { id, timeout, withoutChange, signal, onOutput })
    const { changed } = proof.covers
    const news = run.notes.filter((note) => !notes.includes(note))
    printResult({ ...run, notes: [...news, ...(changed ? [changeWords(changed)] : [])] })
  })
}
