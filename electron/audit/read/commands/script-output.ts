/** What a task or a Git hook really ran, from the commands that its runner echoes and the summaries in its output. */
import type { Strength } from '../../../../shared/audit.ts'
import type { Output } from './output.ts'
import { exerciseOf } from './programs.ts'
import { invocationsOf } from './shell.ts'

/** npm and pnpm echo a command after `> `, Bun and Yarn after `$ `, mise and Task after the task's name. */
const echoedCommand = /^(?:> (?!\S+@\S* )|\$ |\[[\w:-]+\] \$ |task: \[[\w:-]+\] )(.{2,300})$/gm
/** npm's own line before a script. */
const testTask = /^> \S+@\S* test\b/gm
/** pre-commit, lefthook and lint-staged name each check that passed. */
const hookStep = /^(?:(\S.{0,60}?)\.{4,}Passed|(?:✔️?|\[COMPLETED\]) +(\S.{0,80}))$/gm
const hookKinds: [Strength, RegExp][] = [
  ['tests', /(?<!name[ -])\b(?:tests?|pytest|vitest|jest)\b(?! naming)/i],
  ['build', /\b(?:type[ -]?check|tsc|mypy|pyright|build|vet|clippy)\b/i],
  ['lint', /lint|\b(?:ruff|biome|flake8|prettier|check)\b/i],
]
const strongestFirst = ['tests', 'build', 'lint'] as const

export interface Contents {
  /** Strongest first. */
  kinds: Strength[]
  /** The echoed commands account for all that it ran. */
  complete: boolean
}

export function contentsOf(output: Output): Contents {
  const echoed = output.all(echoedCommand).flatMap(([, command = '']) => invocationsOf(command))
  const exercises = echoed.map((call) => exerciseOf(call))
  const named = output
    .all(hookStep)
    .map(([, first, second]) => hookKinds.find(([, words]) => words.test(first ?? second ?? ''))?.[0])
  const found = new Set([...exercises.map((exercise) => (exercise?.vague ? null : exercise?.strength)), ...named])
  if (output.all(testTask).length > 0) found.add('tests')
  if (output.line('testsPassed') !== null || output.line('testRan') !== null) found.add('tests')
  if (output.line('lintPassed') !== null) found.add('lint')
  const isKnown = exercises.every((exercise) => !exercise?.vague && exercise?.strength !== 'run')
  return {
    kinds: strongestFirst.filter((kind) => found.has(kind)),
    complete: echoed.length > 0 && isKnown && output.whole && /^(?:> \S+@|\$ |\[|task: )/.test(output.start),
  }
}
