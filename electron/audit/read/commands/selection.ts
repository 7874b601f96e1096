/** Whether a test command runs the whole suite, or picks some of it. */
import { excerpt } from '../../../../shared/excerpt.ts'
import { isTestFile } from '../files.ts'

/** Options that pick tests by name, marker or package, across the common runners. */
const picks =
  /^(-k|-t|-g|-run|--run(?==)|--grep|--filter|--tests?|--test-?name-?pattern|--testPathPatterns?|--example|--package|-only-testing|-Dtest|--lf|--last-failed)(?:[=:]|$)/i
/** `tests`, `./...` and the like hold the whole suite. */
const wholeFolder = /^(\.\/)?((tests?|specs?|src|__tests__)\/?|\.?|\.\.\.)$|\/\.\.\.$/
/** Their value can look like a path. */
const takesPath =
  /^(-[cCfo]|--(config|cwd|dir|prefix|project|rootdir|cov|ignore|junitxml|manifest-path|preload|require|import))$/

/** The words that narrow the run, or undefined for the whole suite. */
export function selectionOf([program = '', ...rest]: string[]): string | undefined {
  const start = rest.findIndex((word) => /^(test|t|run|pytest|nextest)$|^test:/.test(word)) + 1
  const isCargo = program.endsWith('cargo')
  const picked = rest.slice(start).filter((word, index, words) => {
    const before = words[index - 1] ?? ''
    if (picks.test(word) || picks.test(before) || (isCargo && before === '-p')) return true
    if (word.startsWith('-') || takesPath.test(before) || wholeFolder.test(word) || /\.(sln|\w+proj)$/.test(word))
      return false
    // Cargo takes a bare word as part of a test's name. A folder given to `dotnet` is the test project.
    if (isCargo) return !before.startsWith('-') && word !== 'run'
    return program !== 'dotnet' && (word.includes('/') || word.includes('::') || isTestFile(word))
  })
  return picked.length > 0 ? excerpt(picked.join(' '), 300) : undefined
}
