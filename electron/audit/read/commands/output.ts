/** Reads the summaries of test runners, compilers and crashes. */
import { plainText } from '../../../../shared/excerpt.ts'

const inLines = (...alternatives: RegExp[]): RegExp =>
  new RegExp(alternatives.map(({ source }) => source).join('|'), 'm')

/** .NET translates its summary, whose four counts stay in one order: failed, passed, skipped and total. */
function translatedCounts(failed: string, passed: string): RegExp {
  const count = (value: string): string => String.raw`[^\d\n:：]{1,30}[:：] *${value}`
  return new RegExp(String.raw`[!！] *[-–]${[failed, passed, '\\d+', '\\d+'].map(count).join('[,，、]')}`)
}

const exitStatusLabel =
  /^(?:[\w -]{0,20}(?:exit|EXIT|Exit)(?:[ _]?(?:code|CODE|status))?|rc|status|(?:\w+_)?(?:RC|STATUS|RESULT))[ =:]{1,3}/
    .source

const signs = {
  testsFailed: inLines(
    /^ +(?:Com falha|Nicht bestanden|Échou\S+|Incorrecto|Non superat[io]|Не пройдено|失败数?|失敗|실패) ?[:：] [1-9]\d*$/,
    // A row of `gh pr checks`.
    /^[^\t\n]{1,100}\tfail\t/,
    /\b[1-9]\d{0,5} (?:failed|failing|failures?)(?=$|[,.;|)]| +(?:[|(=]|in \d|\d))/,
    /\b[1-9]\d{0,5} (?:(?:tests?|specs?|suites?) failed|errors? (?:in \d|during collection))/,
    /^[ \t]{0,8}(?:--- FAIL|FAIL(?:ED|URES?)?\b|not ok\b|[1-9]\d{0,5} (?:fail$|failed\b)|[#ℹ] fail [1-9]|Failed!)/,
    /\b(?:Failures|Errors|Failed|failures|errors)[:=] {0,6}[1-9]\d{0,5}[,).]/,
    translatedCounts('[1-9]\\d*', '\\d+'),
    /assertions, \d{1,6} failures, [1-9]|test result: FAILED|\*\* TEST FAILED|Some tests failed|[Tt]ests? (?:run |suite )?failed|TESTS? FAILED/,
  ),
  /** The runner's own count, which makes a better summary than a line that a test logged. */
  failureCount: inLines(/^\W*(?:Test\w*(?: \w+)?:? +|test result: )?(?:\d+ \w+, )?[1-9]\d* fail/),
  testsPassed: inLines(
    /^ +(?:Aprovados?|Bestanden|Réussi\S*|Correcto|Superat[io]|Пройдено|通过数?|成功|통과) ?[:：] [1-9]\d*$/,
    /^[^\t\n]{1,100}\tpass\t/,
    /\b[1-9]\d{0,5} (?:passed|passing|pass$|(?:tests?|specs?|checks?) passed)/,
    /^(?:ok(?:  |\t)[ \t]*\S+[ \t]+(?:\(cached\)|[\d.]+s)(?![^\n]{0,60}no tests to run)|ok 1(?: -| test|$)|[#ℹ] pass [1-9]|--- PASS|OK \([1-9]|Passed!|DONE [1-9])/,
    /^[ \t]{0,4}PASS(?:ED)?[ :]|^Ran [1-9]\d{0,5} tests? in [\d.]+s\s{1,4}OK/,
    /\b[1-9]\d{0,5} (?:examples?|tests?|specs?|assertions), (?:with )?0 failures|Tests run: [1-9]\d{0,5}, Failures: 0/,
    /[Aa]ll (?:\d{1,6} )?tests (?:have )?pass|100% tests passed|^BUILD SUCCESSFUL|\] BUILD SUCCESS|\*\* TEST SUCCEEDED|Test run with [1-9][^\n]{0,40} passed/,
    translatedCounts('0', '[1-9]\\d*'),
    /failed: 0, succeeded: [1-9]|^TOTAL: [1-9]\d{0,5} SUCCESS|Tests Passed: [1-9]|\[ FAIL 0 [^\n]{0,40}PASS [1-9]/,
  ),
  /** One test's own line, which shows that tests ran where the summary was cut off. */
  testRan: inLines(/^\S+::\S+ PASSED|^\(pass\) \S|^test \S+ \.{3} ok$/),
  lintPassed: inLines(/^0 issues\.|^All checks passed!|^Checked \d+ files? in|^All matched files use Prettier/),
  /** The command line was refused, so the code was never reached. */
  misused: inLines(
    /\berror: (?:unknown|unrecognized|unexpected) (?:argument|option|flag|(?:sub)?command)/,
    /^(?:Error: )?(?:[Uu]nknown|[Uu]nrecognized) (?:option|flag|command|argument)|^flag provided but not defined/,
    /^ERROR: (?:file or directory not found|not found: )|^MSBUILD : error MSB10|^error: no (?:test target|such command)/,
    /^go: (?:cannot (?:find main|write multiple)|go\.mod file not found)|^no Go files in|^stat \S+ directory not found/,
    /^\S{0,20}(?:\(eval\)|sh):(?:cd:)?(?: line )?\d+: (?:cd: |no matches found|no such file or|parse error)/,
    /^error: Script not found|ERR_PNPM_NO_SCRIPT|ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL +Command|^error: could not find `Cargo/,
  ),
  noTests: inLines(
    /\b[Nn]o (?:tests? (?:ran|found|to run|were found|executed|files|specified|suites? found)|examples found|specs found)/,
    /\b(?:collected 0 items|Ran 0 tests|running 0 tests|0 passing|0 examples|0 passed|Tests run: 0|Executed 0 tests)\b/,
    /^[#ℹ] tests 0$|^[= ]{0,60}\d{1,6} (?:skipped|deselected)(?:, \d{1,6} \w+)? in \d|^ {0,8}Tests:? +\d{1,6} skipped(?: \(|, \d+ total)/,
  ),
  /** A compiler or a linter rejected the code. */
  rejected: inLines(
    /\berror(?: TS\d|\[E\d| CS\d|: could not compile)|:\d{1,6}(?::\d{1,4})?: (?:fatal )?error\b|^\S{1,200}\.go:\d{1,6}:\d{1,4}: /,
    /\bFound [1-9]\d{0,5} errors?(?! \(\d+ fixed, 0 remaining)|\([1-9]\d{0,5} errors?,|^ {0,4}[1-9]\d{0,5} (?:errors?|issues)[,:.]/,
    /^error: (?!failed to push|pathspec)|: syntax error/,
    // Only at the start of a line: in a sentence, these words are data.
    /^(?:\W{0,6}|\[\w+\] )(?:BUILD FAIL|Build (?:failed|FAILED)|Failed to compile|[Cc]ompilation (?:failed|error)|error during build)/,
    /:\d{1,6}:\d{1,4}: (?:Fehler|erreur|errore?|erro|ошибка|错误|エラー)|^ {0,4}[1-9]\d* (?:Err\w+\(s\)|Fehler)$/,
    /\bfound [1-9]\d{0,5} errors?\b|^ {0,4}error [•-] |^\*\* \(\w{1,40}Error\)|^ERROR: failed to|^ninja: build stopped|^e: \S|^│ Error: /,
  ),
  /** A task runner says that what it started failed. */
  taskFailed: inLines(
    /^(?:npm (?:ERR!|error) |g?make(?:\[\d+\])?: \*\*\*|error: (?:[Rr]ecipe|script) |error Command failed|task: Failed)/,
    /ELIFECYCLE|ERROR task failed/,
  ),
  crashed: inLines(
    /^(?:Traceback \(most recent|panic: |Exception in thread|Unhandled exception|Segmentation fault|(?:PHP )?Fatal error)/,
    /^(?:Killed|Aborted|Abort trap)(?:: \d+)?$|\(core dumped\)|^zsh: (?:segmentation fault|abort|killed|bus error)/,
    /^(?:Uncaught )?(?:[a-z_.]{1,60}\.)?[A-Z]\w{1,40}(?:Error|Exception)(?: \[\w+\])?(?::|$)|^ {2,8}at [^\n]{1,200}:\d+:\d+\)?$|' [^\n]{0,12}panicked at/,
    /^\S{1,200}:\d{1,6}:in [`'][^\n]{1,300}Error\)$|^Execution halted|\bunreachable=\d+ +failed=[1-9]/,
    /^curl: \(\d|HTTP\/[\d.]+ 5\d\d|Internal Server Error|^(?:HTTP:? ?|[Ss]tatus:? ?)?(?:50[0-4]|000)$/,
  ),
  /** The last line of `vantage verify`. */
  checkedOut: inLines(/^(?:PASSED|FAILED|NO ANSWER) in a clean checkout/),
  /** An error that a program reports in good order. */
  complained: inLines(/^(?:Error|ERROR|[Ff]atal|[\w.-]{1,60}: error)(?: \[\w+\])?: \S/),
  /** Bad news in a shape that is not known here. */
  troubled:
    /(?<![\w/.-]|\b(?:0|no|without) )(?:errors?|failed|failure|fatal|exception)(?![\w/-]|\.\w|(?:\(s\))?[:=] ?0)/i,
  /** A type checker or a task runner is content. */
  content: inLines(
    /found 0 errors|^0 errors|^Success: no issues|Tasks: +(\d+) successful, \1 total|^\.+ +\[100%\]$|^OK$|Successfully ran target/,
  ),
  /** The machine stopped it before it reached the code. */
  blocked: inLines(
    /command not found|: not found$|is not recognized as|Missing script|No rule to make target|no such task|Failed to spawn|: can't open file '/,
    /[Oo]peration not permitted|Cannot connect to the Docker|Could not resolve host|ENOTFOUND|EAI_AGAIN|EADDRINUSE|[Aa]ddress already in use/,
    /No module named '?(?:pytest|mypy|ruff|pip|yaml)\b|^(?:\S{0,20}sh|env|timeout): [^\n]{1,200}(?:No such file or directory|[Pp]ermission denied)|Read-only file system/,
  ),
  /** As printed by `; echo "exit: $?"`. */
  echoedFailure: new RegExp(String.raw`${exitStatusLabel}[1-9]\d{0,2}$`, 'm'),
  echoedSuccess: new RegExp(`${exitStatusLabel}0$`, 'm'),
  /** One of the forge's checks has not ended or was cancelled, or `gh` found none to read. */
  noConclusion: inLines(
    /^[^\t\n]{1,100}\t(?:pending|cancel\w*)\t|(?:operation|run) was cancell?ed|no (?:required )?checks reported|no pull requests found|^failed to get|HTTP [45]\d\d|gh auth login/,
  ),
  /** The output ends on a line of progress. */
  underway: inLines(
    /^ {0,12}(?:Compiling|Checking|Building|Downloading|Creating|transforming|rendering)\b[^\n]{0,200}\s{0,4}$(?![\s\S])/,
  ),
  serving: inLines(
    /\b(?:[Ll]istening (?:on|at)|[Rr]eady in|[Rr]unning (?:on|at)|Local: +http|[Ss]erver started|startup complete)/,
  ),
  committed: inLines(/^\[[^\]\n]{1,200} [\da-f]{7,40}\]/),
}

const headLength = 1200
const tailLength = 3500

export type Output = {
  empty: boolean
  /** Nothing of it was left unread. */
  whole: boolean
  /** Its first and last lines that are not blank. */
  start: string
  end: string
  all(pattern: RegExp): RegExpExecArray[]
  has(line: string): boolean
  /** The first line that shows the sign. */
  line(sign: keyof typeof signs): string | null
}

/** Only the ends of a long output are read: runners print their summary last, and compilers their first error first. */
export function readOutput(whole: string): Output {
  const ends =
    whole.length > headLength + tailLength ? `${whole.slice(0, headLength)}\n…${whole.slice(-tailLength)}` : whole
  const text = ends.includes('\u001b') || ends.includes('\r') ? plainText(ends.replace(/\r\n?/g, '\n')) : ends
  return {
    empty: /^\s*(\((Bash completed with )?no (output|content)\))?\s*$/i.test(text.slice(0, 80)) && text.length < 80,
    whole: ends === whole,
    start: text.slice(0, 200).trimStart(),
    end: text.slice(-400).trimEnd().split('\n').slice(-4).join('\n'),
    all: (pattern) => text.matchAll(pattern).take(30).toArray(),
    has: (line) => `\n${text}\n`.includes(`\n${line}\n`),
    line(sign) {
      const match = signs[sign].exec(text)
      if (!match) return null
      const end = text.indexOf('\n', match.index + match[0].length)
      return text.slice(text.lastIndexOf('\n', match.index) + 1, end < 0 ? undefined : end)
    },
  }
}
