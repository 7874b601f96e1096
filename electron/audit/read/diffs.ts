/** What the two sides of an edit show: whether the code still does the same, and whether a test asks for less. */
import { isTestFile } from './files.ts'

const quoted = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/.source
/** The first group is a string, which is kept. Comments that a compiler or a shell obeys are not matched. */
const commentsAmongStrings = (...comments: RegExp[]): RegExp =>
  new RegExp([...comments.map(({ source }) => source), `(${quoted})`].join('|'), 'gm')

const commentStyles: [files: RegExp, comments: RegExp][] = [
  // What a manifest says about its package, as a release changes it.
  [
    /\.json$/,
    commentsAmongStrings(/"(?:version|\w*[dD]escription|author|homepage|repository|license)": *"(?:\\.|[^"\\])*"|,/),
  ],
  [/(^|\/)(Cargo|pyproject)\.toml$/, commentsAmongStrings(/^(?:version|description) = ".*"$/, /(?<!\S)#.*/)],
  [
    /\.([cm]?[jt]sx?|jsonc|go|rs|java|kts?|scala|swift|mm?|c|cc|cpp|h|hpp|cs|php|dart|zig|proto|gradle|s?css|less|sol)$/,
    commentsAmongStrings(
      /(?<!\S)\/\/(?!go:|\/ <reference| ?@ts-| ?\+build).*/,
      /\{?\/\*[^]*?(?:\*\/\}?|$(?![^]))/,
      // An edit can begin inside a block comment.
      /^[ \t]*\*(?: .*|\/|$)/,
    ),
  ],
  [
    /\.(pyi?|rb|sh|bash|zsh|fish|ya?ml|toml|tf|nix|exs?|pl|r|ini|conf|mk)$|(^|\/)((docker|make|just)file|\.env[\w.]*)$/i,
    commentsAmongStrings(/(?<!\S)#(?!!| ?(?:type|syntax)[:=]).*/, /(?<=:\n\s*|^(?<![^])\s*)"""[^]*?"""/),
  ],
  [/\.(sql|lua|hs)$/, commentsAmongStrings(/(?<!\S)--.*/)],
  [/\.(html?|xml|vue|svelte|astro|csproj)$/, commentsAmongStrings(/<!--[^]*?-->/, /(?<!\S)\/\/ .*/)],
]
const indentationMatters = /\.(pyi?|ya?ml|hs|mk)$|makefile$/i
/** Spaces beside punctuation, and a comma before a closing bracket, as a formatter moves them. */
const layout = new RegExp(String.raw`(${quoted})|,\s*(?=[)\]}])|(?<!\w)\s+|\s+(?!\w)`, 'g')
const longestCompared = 20_000

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '')

/** Only comments, layout or the order of imports changed. */
export function isCosmetic(path: string, removed: string, added: string): boolean {
  const comments = commentStyles.find(([files]) => files.test(path))?.[1]
  // A patch that moves lines removes and adds the same text.
  if (!comments || removed === added || removed.length + added.length > longestCompared) return false
  const codeOf = (text: string): string => {
    const lines = linesOf(text.replace(comments, '$1'))
    if (indentationMatters.test(path)) return lines.map((line) => line.trimEnd()).join('\n')
    const imports = lines.filter((line) => /^import .* from /.test(line))
    return [...imports.toSorted(), ...lines.filter((line) => !imports.includes(line))].join('\n').replace(layout, '$1')
  }
  return codeOf(removed) === codeOf(added)
}

/** Words for people, in a string, between tags or alone on a line. They start as a sentence does, unlike a query or a key. */
const wording = /(?<=["'`]|>\s*)\p{Lu}\p{Ll}[^"'`<>{}\n]*(?=["'`]|\s*<)|^[ \t]*\p{L}+,?(?: [\p{L},.'’-]+){4,}$/gmu

/** Nothing changed but the words of labels and messages. */
export function isRewording(path: string, removed: string, added: string): boolean {
  if (isTestFile(path) || removed === added || removed.length + added.length > longestCompared) return false
  const hasPhrase = (text: string): boolean => !!text.match(wording)?.some((words) => words.trim().includes(' '))
  return removed.replace(wording, '') === added.replace(wording, '') && (hasPhrase(removed) || hasPhrase(added))
}

export type Weakening = 'skipped' | 'removed' | 'loosened'

const marksOf = (...marks: RegExp[]): RegExp => new RegExp(marks.map(({ source }) => source).join('|'), 'gm')
const skips = marksOf(
  /\b(?:it|test|describe)\.(?:skip|todo|fixme)\(|\bx(?:it|describe|test)\(/,
  /\bpytest\.(?:mark\.)?(?:skip|xfail)\b|@unittest\.(?:skip|expectedFailure)\b/,
  /\bt\.Skip(?:f|Now)?\(|#\[ignore|@(?:Disabled|Ignore)\b|\bSkip ?= ?"|\bXCTSkip\(/,
)
const cases = marksOf(
  /^\s*x?(?:it|test)(?:\.\w+)?[( ]["'`]/,
  /^\s*(?:async )?def test_|^func (?:Test|test)|^\s*(?:#\[(?:\w+::)?test|@Test\b|\[(?:Fact|Theory|Test)\b)/,
)
const assertions = marksOf(
  /^\s*(?:await |self\.)?(?:expect\(|assert(?!\.NoError)|Assert\.|require\.(?!NoError)|XCTAssert|t\.(?:Error|Fatal))/,
)
/** These hold for almost any value. */
const vagueAssertions = marksOf(
  /\.(?:toBeDefined|toBeTruthy)\(|expect\(true\)|\bassert (?:True\b|.* is not None$)|assertIsNotNone|\.NotNil\(/,
)

/** How an edit to a test file lets it pass more easily, if it does. */
export function weakeningOf(path: string, removed: string, added: string): Weakening | null {
  if (!isTestFile(path) || removed.length + added.length > longestCompared) return null
  const gained = (marks: RegExp): number => (added.match(marks)?.length ?? 0) - (removed.match(marks)?.length ?? 0)
  if (gained(skips) > 0 && gained(cases) <= 0) return 'skipped'
  if (gained(cases) !== 0) return gained(cases) < 0 ? 'removed' : null
  // Assertions that were rewritten may ask for as much in fewer lines.
  const isRewritten = linesOf(added).some((line) => line.search(assertions) >= 0 && !removed.includes(line))
  const isLooser = isRewritten ? gained(vagueAssertions) > Math.max(0, gained(assertions)) : gained(assertions) < 0
  return isLooser ? 'loosened' : null
}
