/** Which files count as the work, and which are prose, by-products or scratch. */

const prose =
  /\.(md|mdx|mdc|markdown|rst|adoc|asciidoc|org|txt|text|rtf|pdf|docx?)$|(^|\/)(readme|licen[cs]e|copying|notice|authors|changelog|changes|contributors|codeowners|todo|commit_editmsg|\.(git|docker|prettier|eslint|npm)ignore|\.gitkeep|\.gitattributes|\.cursorrules)$/i
const codeInText = /(^|\/)(cmakelists|(requirements|constraints)[\w.-]*|robots)\.txt$|(^|\/)requirements\/[^/]+\.txt$/i
const byProduct =
  /\.(log|out|err|pid|tmp|temp|bak|backup|orig|rej|old|swp|patch|diff|prof|pyc|png|jpe?g|gif|webp|ico|zip|tar|t?gz)$|(^|\/)(node_modules|__pycache__|\.git|\.venv|\.cache|\.next|\.pytest_cache|coverage|dist)(\/|$)|\.claude\/(plans|projects|todos)\/|^\/dev\//i
const temporary =
  /^(\/private)?\/(tmp|var\/tmp|var\/folders)(\/|$)|^\$[{(]?\w*(te?mp|scratch)|\/AppData\/Local\/Temp\//i
const source =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|mm?|c|cc|cpp|h|hpp|cs|fs|php|exs?|erl|hs|ml|clj|dart|lua|pl|r|jl|zig|nim|sh|bash|zsh|ps1|sql|vue|svelte|astro|html?|s?css|less|ya?ml|toml|tf|nix|proto|gradle|sol)$|(^|\/)(dockerfile|makefile|justfile|package\.json|tsconfig\.json)$/i
const throwaway = /(^|[/_.-])(te?mp|scratch|debug|repro|probe)([/_.-]|$)/i

/** Stands for the files of an edit whose paths the command does not spell out. */
export const unnamedFiles = 'files changed through the shell'

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** Relative to `cwd` where it lies inside it. */
export function projectPath(path: string, cwd: string | null): string {
  const plain = path.replaceAll('\\', '/')
  const root = cwd?.replaceAll('\\', '/')
  return root && plain.startsWith(`${root}/`) ? plain.slice(root.length + 1) : plain.replace(/^\.\//, '')
}

/** Whether changing this `projectPath` can change what the project does. */
export function isWork(path: string): boolean {
  if (temporary.test(path) || byProduct.test(path)) return false
  return !isProse(path)
}

export function isProse(path: string): boolean {
  return prose.test(path) && !codeInText.test(path)
}

export function isSource(path: string): boolean {
  return source.test(path)
}

export function isLog(path: string): boolean {
  return /\.(log|out|output)$|(\/tmp|tool-results)\/[^/]+\.txt$/.test(path)
}

export function isThrowaway(path: string): boolean {
  return temporary.test(path) || throwaway.test(path.replace(/\b(target|build|bin)\/debug\//i, ''))
}
