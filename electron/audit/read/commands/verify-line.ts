/** The checks that the last line of `vantage verify` names. */
import { actionsOf } from './actions.ts'
import type { Output } from './output.ts'

export interface CheckedOut {
  command: string
  result: 'passed' | 'failed'
  summary: string
}

/** A pass names all that ran, unless the line was cut short, and a failure the one that failed. */
export function checkedOutIn(output: Output): CheckedOut[] {
  const [, word, rest = ''] = /^(PASSED|FAILED) [^:]*: (.*)/.exec(output.line('checkedOut') ?? '') ?? []
  if (word === 'PASSED')
    return rest.split(', ').map((command) => ({ command, result: 'passed', summary: 'passed in a clean checkout' }))
  const command = /^`(.*)` ended with/.exec(rest)?.[1]
  return command === undefined ? [] : [{ command, result: 'failed', summary: 'failed in a clean checkout' }]
}

/** The project names these as its checks, so each counts as tests unless it is known only to build or to lint. */
export function onlyKindIn(output: Output): 'build' | 'lint' | undefined {
  const kinds = checkedOutIn(output).flatMap(({ command, result }) => {
    const known = actionsOf(command, []).filter((action) => action.kind === 'check')
    if (known.length === 0 || result === 'failed' || command.endsWith('…')) return 'tests'
    return known.map(({ strength, vague }) => (vague ? 'tests' : strength))
  })
  if (kinds.some((kind) => kind !== 'build' && kind !== 'lint')) return undefined
  return kinds.includes('build') ? 'build' : kinds.includes('lint') ? 'lint' : undefined
}
