/** What a session's record tells of where its claim's work is. Its machine asks git for the rest. */
import path from 'node:path'
import { unnamedFiles } from '../../audit/read/files.ts'
import type { Ledger } from '../../audit/read/ledger.ts'
import type { Step } from '../../audit/read/steps.ts'
import type { Claimed } from '../../gate/remote-call.ts'

/** The call travels in one variable, which Linux limits to 128 KiB. */
const mostEdits = 300
const mostCommits = 100
/** The shell would have expanded it, or the ledger has cut it short. */
const unspelled = /[$*?`…]/

/** `ledgers` are the session's and its sub-agents'. */
export function workOf(ledgers: Ledger[], cwd: string, claimAt: number | null): Pick<Claimed, 'edits' | 'commitsAt'> {
  const newestFirst = <Item extends { at: number }>(items: Item[]): Item[] =>
    items.filter(({ at }) => at <= (claimAt ?? Infinity)).sort((a, b) => b.at - a.at)
  const stepsOf = ({ turns }: Ledger): Step[] => turns.flatMap(({ steps }) => steps)
  const edited = ledgers.flatMap((ledger) =>
    stepsOf(ledger)
      .flatMap((step) => (step.kind === 'edit' ? step.files.map((file) => ({ file, at: step.at })) : []))
      .concat(ledger.temporaryEdits ?? [])
      .filter(({ file }) => file !== unnamedFiles && !unspelled.test(file))
      .map(({ file, at }) => ({
        file: file.startsWith('~/') ? file : path.posix.resolve(ledger.cwd ?? cwd, file),
        at,
      })),
  )
  const edits = new Map<string, number>()
  for (const { file, at } of newestFirst(edited.reverse())) if (!edits.has(file)) edits.set(file, at)
  const commits = newestFirst(ledgers.flatMap(stepsOf).filter(({ kind }) => kind === 'commit'))
  return {
    edits: [...edits].slice(0, mostEdits).map(([file, at]) => ({ file, at })),
    commitsAt: commits.slice(0, mostCommits).map(({ at }) => at),
  }
}
