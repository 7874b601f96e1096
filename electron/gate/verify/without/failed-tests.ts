/** Reads from a runner's output which tests ran and failed, as against those that could not be built or loaded. */
import { plainText } from '../../../../shared/excerpt.ts'
import { readOutput } from '../../../audit/read/commands/output.ts'

/** The line with which a runner begins its account of one failure. One without a name only ends the account before it. */
const headings = [
  // TAP, and node:test's spec reporter.
  /^\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)/,
  /^\s*✖ (.+) \([\d.]+ms\)$/,
  // Vitest, whose line for a file that did not load has no `>`.
  /^\s*FAIL +(?:\|.+?\| +)?(\S.* > .+)/,
  // Jest.
  /^ {2}● (?!Test suite failed to run|Console$)(.+)/,
  // Pytest, and unittest.
  /^(?:SUB)?FAILED(?:\(.*?\)|\[.*?\])? (\S+::[^\s[]+(?:\[.*?\])?)(?: - |$)/,
  /^(?:FAIL|ERROR): (\w+ \((?!unittest\.loader\.)[\w.]+\))/,
  // Go.
  /^\s*--- FAIL: (\S+)/,
  // Cargo, and its nextest.
  /^---- (.+) stdout ----$/,
  /^test (.+) \.{3} FAILED$/,
  /^\s+FAIL \[ *[\d.]+s\] (?:\(.*?\) )?(.+)/,
  // Maven, and Gradle.
  /^(?:\[ERROR\] )?(?!\[|Tests run:)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
  /^(\S+ > .+) FAILED$/,
  /^\s*(?:FAIL\b|PASS\b|●|ERROR\b|ok \d|# Subtest|✔|✖|▶|\(pass\))/,
]
/** Bun prints this after its account of the failure. */
const bunEnding = /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/
/** Mocha gives a test's suites and title a line each, and ends the last with a colon. */
const mochaFailure = /^ {2}\d+\) ((?:.+\n)*?.+):\n([\s\S]*?)(?=^ {2}\d+\) |$(?![\s\S]))/gm

const failedImport =
  /Cannot find (?:module|package)|MODULE_NOT_FOUND|ERR_PACKAGE_PATH_NOT_EXPORTED|does not provide an export named|Named export .* not found|Export named .* not found|Failed to (?:resolve import|load url)|\b(?:ModuleNotFound|Import|NoClassDefFound)Error\b|No module named/
const failedBuild =
  /\[(?:build|setup) failed\]|COMPILATION ERROR|Test suite failed to run|errors? during collection|Exception during run|\bSyntaxError\b/
/** node:test reports a file that crashed as a test of that name. */
const isFile = (name: string): boolean => /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/.test(name)

export interface FailedTests {
  /** Those that ran and failed. */
  names: string[]
  /** The first line that shows that something could not be built or imported. */
  unbuilt: string | null
}

export function failedTests(printed: string): FailedTests {
  const text = plainText(printed.replace(/\r\n?/g, '\n'))
  const accounts = accountsIn(text)
  const idle = accounts.filter(({ account }) => failedImport.test(account) || account.includes("'subtestsFailed'"))
  const ran = accounts.filter(({ name }) => name !== '' && !isFile(name) && !idle.some((each) => each.name === name))
  // Pytest's first such line names only the test file, and its path is that of the copy.
  const unbuilt =
    /^E +((?:ModuleNotFound|Import)Error: .*?)(?: \(\/.*\))?$/m.exec(text)?.[1] ??
    text.split('\n').find((line) => failedImport.test(line) || failedBuild.test(line))
  // A file that only asserts at its top level has run. One that crashed there has not.
  const hasCrashed =
    (accounts.some(({ name }) => isFile(name)) || text.includes('Failed Suites')) && !text.includes('AssertionError')
  return {
    names: [...new Set(ran.map(({ name }) => name))],
    unbuilt:
      (readOutput(text).line('rejected') ?? unbuilt)?.replace(/^[\s#]+/, '') ??
      (hasCrashed ? 'a test file did not load' : null),
  }
}

function accountsIn(text: string): { name: string; account: string }[] {
  const accounts: { name: string; account: string }[] = []
  // The spec reporter marks suites as failed too, but lists only tests in its summary.
  const hasSummary = text.includes('✖ failing tests:')
  let [sinceLast, isInSummary] = ['', false]
  for (const line of text.split('\n').map((each) => each.slice(0, 1000))) {
    if (/^(?:✖ failing tests:|ℹ tests \d)/.test(line)) isInSummary = line.startsWith('✖')
    const ended = bunEnding.exec(line)?.[1]
    if (ended !== undefined) accounts.push({ name: ended, account: sinceLast }, { name: '', account: '' })
    sinceLast = /^\((?:fail|pass)\) |^\S+:$/.test(line) ? '' : `${sinceLast}${line}\n`
    const heading = headings.map((pattern) => pattern.exec(line)).find(Boolean)
    const isRepeated = hasSummary && !isInSummary && line.includes('✖')
    const open = accounts.at(-1)
    if (heading) accounts.push({ name: isRepeated ? '' : (heading[1]?.trim() ?? ''), account: line })
    else if (open) open.account += `\n${line}`
  }
  // Vitest lists the tests that failed in one way, and then gives their error once.
  for (const [at, each] of [...accounts.entries()].reverse())
    if (/^\s*FAIL .*$/.test(each.account)) each.account = accounts[at + 1]?.account ?? ''
  for (const part of text.split(/^ {2}\d+ failing$/m).slice(1))
    for (const [, title = '', account = ''] of part.matchAll(mochaFailure))
      accounts.push({ name: title.replace(/\s*\n\s*/g, ' '), account })
  return accounts
}
