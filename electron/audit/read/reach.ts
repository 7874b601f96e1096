/** Whether a check can have touched a file. A tool made for one language says nothing about code in another. */

export type Language = keyof typeof extensions

const extensions = {
  c: 'c cc cpp cxx h hpp m mm cu',
  dart: 'dart',
  dotnet: 'cs fs vb',
  elixir: 'ex exs',
  go: 'go',
  javascript: 'js jsx cjs mjs ts tsx cts mts vue svelte astro',
  jvm: 'java kt scala groovy clj',
  php: 'php',
  python: 'py pyi',
  ruby: 'rb',
  rust: 'rs',
  shell: 'sh bash zsh fish',
  swift: 'swift',
  terraform: 'tf',
}

/** Browser and end-to-end runners are left out, as they drive programs in any language. So are task runners. */
const tools: Partial<Record<Language, string>> = {
  c: 'gcc g++ cc c++ clang clang++ clang-tidy cppcheck',
  dart: 'dart flutter',
  dotnet: 'dotnet',
  elixir: 'mix',
  go: 'go gotestsum ginkgo golangci-lint staticcheck revive gofmt',
  javascript:
    'node tsc tsgo vue-tsc svelte-check jest vitest mocha ava eslint oxlint biome webpack rollup esbuild tsup vite next',
  jvm: 'javac kotlinc ktlint detekt sbt',
  php: 'phpunit pest phpstan psalm phpcs',
  python:
    'python python3 pytest py.test unittest mypy pyright basedpyright ty ruff flake8 pylint py_compile compileall',
  ruby: 'rspec rubocop',
  rust: 'cargo rustc',
  shell: 'shellcheck',
  swift: 'swift swiftc swiftlint',
  terraform: 'terraform tofu tflint',
}

/** A task can start any tool, so this is only enough for a caveat. */
const taskRunners: typeof tools = {
  javascript: 'node npm pnpm yarn bun turbo',
  jvm: 'mvn mvnw gradle gradlew',
  php: 'php composer',
  ruby: 'ruby rake rails',
}
const workspaceMember = /^(?:.*?\/)?(?:packages|apps|services|crates|libs|plugins|extensions)\/[^/]+(?=\/|$)/
const topLevelPackage = /^(?:(?:front|back)end|[^/.]+(?=\/src\/))(?=\/|$)/

function byWord(table: Partial<Record<Language, string>>): Map<string, Language> {
  const languages = Object.keys(extensions).filter((name): name is Language => name in table)
  return new Map(languages.flatMap((language) => table[language]?.split(' ').map((word) => [word, language]) ?? []))
}

const languageByExtension = byWord(extensions)
const languageByTool = byWord(tools)
const languageByTaskRunner = byWord(taskRunners)

export function languageOfTool(name: string): Language | undefined {
  return languageByTool.get(name)
}

export function usualLanguageOf(taskRunner: string): Language | undefined {
  return languageByTaskRunner.get(taskRunner)
}

/** The folder of the package that holds a path, by the common layouts. Empty where they show none. */
export function packageOf(path: string): string {
  const plain = path.replace(/^\.\//, '')
  if (/^(src|app|lib|internal|tests?|spec|e2e)\//.test(plain)) return ''
  return (workspaceMember.exec(plain) ?? topLevelPackage.exec(plain))?.[0] ?? ''
}

export function languageOfFile(path: string): Language | undefined {
  return languageByExtension.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase())
}

/** In doubt it can: configuration, templates and data are read by code in any language, and most can call C. */
export function canReach(tool: Language | undefined, path: string): boolean {
  const file = languageOfFile(path)
  return tool === undefined || file === undefined || file === tool || file === 'c'
}
