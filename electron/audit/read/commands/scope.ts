/** The part of a project that a test or build command is pointed at, by its folder, its options and its paths. */
import { posix } from 'node:path'
import { excerpt } from '../../../../shared/excerpt.ts'
import { baseName, isTemporary, projectPath } from '../files.ts'
import { type Language, packageOf, usualLanguageOf } from '../reach.ts'
import type { Output } from './output.ts'
import { inFolder, type Invocation } from './shell.ts'

/** What is absent sets no bounds. */
export interface Scope {
  /** Relative to the project where they lie inside it. */
  folders?: string[]
  /** Packages that it picks by name, which need not be that of their folder. */
  names?: string[]
  /** The language whose checks its task runner usually starts. */
  usualLanguage?: Language
  /** It checks these very folders. Most tools look upwards from theirs for the package that holds it. */
  isExact?: boolean
}

const folderOption = /^(-C|--(cwd|dir|directory|prefix|manifest-path|package-path|project-dir|root))$/
const nameOptions: [program: RegExp, option: RegExp][] = [
  [/^(pnpm|turbo)$/, /^(-F|--filter)$/],
  [/^(npm|npx|yarn)$/, /^(-w|--workspace|workspace)$/],
  [/^(cargo|uv)$/, /^--package$/],
  [/^(cargo|nx)$/, /^(-p|--projects?)$/],
  [/^(lerna|mvnw?)$/, /^(--scope|-pl)$/],
]
const partOfPackage = /^(src|lib|app|cmd|pkg|internal|spec|e2e|build|scripts|examples)$|test|\./i
/** The summaries of pytest, unittest, Go and Cargo. */
const otherRunner = /passed.{0,60} in [\d.]+s|^Ran \d+ tests? in |^ok +\t|^test result: /gm
/** npm, pnpm, Vitest and Cargo say in which folders they work. */
const workedIn = /^(?:> \S+@\S* \S+ | RUN +v\S+ | +(?:Compiling|Checking) \S+ v\S+ \()(\/[^\s)]{1,200})/gm

export function scopeOf({ typed, words, folder, elsewhere }: Invocation): Scope {
  const programs = [typed[0], words[0]].map((word) => baseName(word ?? ''))
  const [, program = ''] = programs
  const usualLanguage = /e2e|system|playwright|cypress/.test(words.join(' ')) ? undefined : usualLanguageOf(program)
  if (elsewhere) return { usualLanguage }
  const parts = typed.slice(0, 60).flatMap((word) => (word.startsWith('-') ? word.split('=', 2) : word))
  const valuesOf = (option: RegExp): string[] => parts.filter((_, index) => option.test(parts[index - 1] ?? ''))
  const base = valuesOf(folderOption).reduce(inFolder, folder)
  const names = [
    ...nameOptions.flatMap(([name, option]) => (programs.some((each) => name.test(each)) ? valuesOf(option) : [])),
    ...(program === 'bun' && words[1] !== 'test' ? valuesOf(/^(-F|--filter)$/) : []),
    ...(program === 'nx' ? [/^nx (?:test|build|run) ([@\w][\w/-]*)/.exec(words.join(' '))?.[1] ?? []].flat() : []),
    ...(program.startsWith('gradle') ? words.flatMap((word) => /^:?([\w:-]+):\w+$/.exec(word)?.[1] ?? []) : []),
  ].flatMap((name) => name.split(','))
  // A pattern or a package's dependants may be any package.
  if (names.some((name) => /[*![$]|\.{3}/.test(name))) return { usualLanguage }
  const isOptionValue = (before = ''): boolean => /^(-C|--[\w-]+)$/.test(before) && before !== '--run'
  const paths = words.slice(1, 40).filter((word, index) => /^[\w.][^\s=]*\//.test(word) && !isOptionValue(words[index]))
  // Go tests exactly the folders that it is given. Elsewhere a path names tests, which load any code of their package.
  const isExact = program === 'go' && words[1] === 'test' && !/test|e2e/.test([baseName(base), ...paths].join())
  const picked = paths.map((path) => inFolder(base, isExact ? path.replace(/\.{3}$/, '') : packageOf(path)))
  return {
    usualLanguage,
    isExact,
    folders: picked.length > 0 && names.length === 0 ? picked : [base],
    ...(names.length > 0 && { names: names.map((name) => excerpt(name.split(/[/:]/).findLast(Boolean) ?? '', 60)) }),
  }
}

/** With its folders as the project sees them. `cwd` is where the command was started, and `root` is the project. */
export function placed({ folders = [], isExact, ...scope }: Scope, cwd: string | null, root: string | null): Scope {
  const inProject = folders.map((folder) => {
    // Claude Code may record the folder that the command's own `cd` led to.
    const path = posix.join(cwd?.endsWith(`/${folder}`) ? cwd : inFolder(cwd ?? root ?? '', folder), './')
    if (root?.startsWith(path) || /[$~*\\]|^\.\.?\//.test(path)) return ''
    const inside = projectPath(path, root)
    // A worktree or a copy of the project holds the same packages under another path.
    if (inside.includes('worktree') || inside.includes(`/${baseName(root ?? '')}`) || isTemporary(inside))
      return /(?:packages|apps|crates)\/[^/]+/.exec(inside)?.[0] ?? ''
    if (isExact || inside.startsWith('/')) return excerpt(inside.replace(/(?:\/[^/]+\.go)?\/$/, ''))
    const [top = ''] = inside.split('/')
    return excerpt(packageOf(inside) || (partOfPackage.test(top) ? '' : top))
  })
  return scope.names || inProject.includes('') || inProject.length === 0 ? scope : { ...scope, folders: inProject }
}

/** Corrected by its output, which may show the folders of the packages that it names, or another language's runner. */
export function withShownFolders(scope: Scope, output: Output, root: string | null): Scope {
  const shown = scope.names ? output.all(workedIn).map(([, folder = '']) => folder) : []
  const folders = shown.flatMap((folder) => placed({ folders: [folder] }, null, root).folders ?? [])
  return {
    ...scope,
    ...(folders.length > 0 && { folders: [...new Set(folders)] }),
    ...(output.all(otherRunner).length > 0 && { usualLanguage: undefined }),
  }
}
