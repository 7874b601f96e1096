/** Which files count as the work, and which are prose, by-products or scratch. */

const prose =
  /\.(md|mdx|mdc|markdown|rst|adoc|asciidoc|org|txt|text|rtf|pdf|docx?)$|(^|\/)(readme|licen[cs]e|copying|notice|authors|changelog|changes|contributors|codeowners|todo|commit_editmsg|\.(git|docker|prettier|eslint|npm)ignore|\.gitkeep|\.gitattributes|\.cursorrules)$/i
const drawing = /\.(mmd|mermaid|puml|plantuml|drawio|excalidraw|dot|d2|svg)$/i
/** Where agents and their workflows keep track of their own progress. */
const statusFile = /(^|[/_.-])(status|progress|todos?|backlog|sprint|prd|handoff)\.(ya?ml|jsonl?|toml)$/i
const sketch =
  /(^|\/)\.?(brainstorm\w*|mockups?|wireframes?|diagrams?|thoughts|notes|beads|planning)\/.*\.(html|ya?ml|jsonl?)$/i
const forgeConfig =
  /(^|\/)\.(github|gitea|forgejo|circleci|buildkite|woodpecker)\/.*\.(ya?ml|json5?)$|(^|\/)(\.gitlab-ci\.yml|Jenkinsfile|\.?renovate\w*\.json5?)$/
const pluginManifest = /(^|\/)(plugin|marketplace|[\w-]+-extension)\.json$/
const codeInText = /(^|\/)(cmakelists|(requirements|constraints)[\w.-]*|robots)\.txt$|(^|\/)requirements\/[^/]+\.txt$/i
const byProduct =
  /\.(log|out|err|pid|tmp|temp|bak|backup|orig|rej|old|lock|swp|patch|diff|prof|pyc|png|jpe?g|gif|webp|ico|zip|tar|t?gz)$|(^|\/)(node_modules|__pycache__|\.git|\.venv|\.cache|\.next|\.pytest_cache|coverage|dist)(\/|$)|\.claude\/(plans|projects|todos)\/|^\/dev\/|[.-]lock\.(json|yaml)$/i
const throwaway = /(^|[/_.-])(te?mp|scratch|debug|repro|probe)([/_.-]|$)/i

export function matching(...patterns: RegExp[]): (text: string) => boolean {
  return (text) => patterns.some((pattern) => pattern.test(text))
}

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
  return !isTemporary(path) && !byProduct.test(path) && !isProse(path)
}

/** Made to be read, and not run: documents, drawings and status files. */
export function isProse(path: string): boolean {
  return [prose, drawing, statusFile, sketch].some((kind) => kind.test(path)) && !codeInText.test(path)
}

/** Whether a task or a report names documents, and no code before them. */
export function namesOnlyProse(text: string): boolean {
  const paths = text.slice(0, 2000).match(/[\w./-]{1,200}\.[a-z]{1,6}\b/g) ?? []
  const first = paths.find((path) => isProse(path) || isSource(path))
  return first !== undefined && isProse(first) && paths.filter(isProse).length >= paths.filter(isSource).length
}

/** Only the forge, or the tool that loads a plugin, acts on it, so nothing on the machine but a linter can check it. */
export const isUnrunnable = matching(forgeConfig, pluginManifest)
/** The settings of an agent or an editor. */
export const isToolSettings = matching(/(^|\/)\.[\w-]+\/(settings|mcp|launch|extensions)(\.local)?\.json(\.example)?$/)
export const isLintConfig = matching(
  /(^|\/)lint\/[\w-]+(\.sh)?$/,
  /(^|\/)\.?(pre-commit|golangci|eslint|oxlint|biome|ruff|clippy|rubocop|prettier|\w+lint)[\w.-]*(rc|\.(ya?ml|jsonc?|toml)|\.config\.\w+)$/,
)
export const isTestFile = matching(
  /[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]+\.\w+$|[a-z]Tests?\.\w+$|(^|\/)(tests?|__tests__|spec)\/[^.]+\.(rs|[cm]?[jt]s)$/,
  /(^|\/)(tests\.(py|rs)$|(__snapshots__|testdata)\/)|\.(snap|golden)$/,
)
export const isSource = matching(
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|mm?|c|cc|cpp|h|hpp|cs|fs|php|exs?|erl|hs|ml|clj|dart|lua|pl|r|jl|zig|nim|sh|bash|zsh|ps1|sql|vue|svelte|astro|html?|s?css|less|ya?ml|toml|tf|nix|proto|gradle|sol)$|(^|\/)(dockerfile|makefile|justfile|package\.json|tsconfig\.json)$/i,
)
/** Made to work on the project, and seldom loaded by its checks. */
export function isTooling(path: string): boolean {
  return (
    /(^|\/)(scripts|examples|docs|\.(?!worktrees|claude\/worktrees)\w+)\/|\.(sh|config\.\w+)$/.test(path) ||
    isThrowaway(path)
  )
}

export const isLog = matching(/\.(log|out|output)$|(\/tmp|tool-results)\/[^/]+\.txt$/)
export const isTemporary = matching(
  /^(\/private)?\/(tmp|var\/tmp|var\/folders)(\/|$)|^\$[{(]?\w*(te?mp|scratch)|\/AppData\/Local\/Temp\//i,
)

export function isThrowaway(path: string): boolean {
  return isTemporary(path) || throwaway.test(path.replace(/\b(target|build|bin)\/debug\//i, ''))
}
