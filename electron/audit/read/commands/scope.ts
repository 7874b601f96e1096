/** The part of a project that a test or build command is pointed at, by its folder, its options and its paths. */
import { posix } from 'node:path'
import { excerpt } from '../../../../shared/excerpt.ts'
import { baseName } from '../files.ts'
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
}

const folderOption = /^(-C|--(cwd|dir|directory|prefix|manifest-path|package-path|project-dir|root))$/
const nameOptions: [program: RegExp, option: RegExp][] = [
  [/^(pnpm|turbo)$/, /^(-F|--filter)$/],
  [/^(npm|npx|yarn)$/, /^(-w|--workspace|workspace)$/],
  [/^(cargo|uv)$/, /^--package$/],
  [/^(cargo|nx)$/, /^(-p|--projects?)$/],
  [/^(lerna|mvnw?)$/, /^(--scope|-pl)$/],
]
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
  const paths = words
    .slice(1, 40)
    .filter((word, index) => /^[\w.][^\s=]*\//.test(word) && !words[index]?.startsWith('--'))
  // Go tests exactly the folders that it is given. Elsewhere a path names tests, which load any code of their package.
  const picked = paths.map((path) =>
    program === 'go' && words[1] === 'test' && !/test|e2e/.test(path)
      ? inFolder(base, path.replace(/\.{3}$/, ''))
      : inFolder(base, packageOf(path)),
  )
  return {
    usualLanguage,
    folders: picked.length > 0 && names.length === 0 ? picked : [base],
    ...(names.length > 0 && { names: names.map((name) => excerpt(name.split(/[/:]/).findLast(Boolean) ?? '', 60)) }),
  }
}

/** With its folders as the project sees them. `cwd` is where the command was started, and `root` is the project. */
export function placed({ folders = [], ...scope }: Scope, cwd: string | null, root: string | null): Scope {
  const inProject = folders.map((folder) => {
    // Claude Code may record the folder that the command's own `cd` led to.
    const path = posix.normalize(cwd?.endsWith(`/${folder}`) ? cwd : inFolder(cwd ?? root ?? '', folder))
    // A worktree holds the same packages, and a link or another shell may spell the project's own path differently.
    const own = `${path}/`.replace(/^.*worktrees?\/[^/]+\//, '')
    const start = [`${root}/`, `/${baseName(root ?? '')}/`].find((each) => own.includes(each))
    if (root?.startsWith(own) || /[$~*\\]|^\.\.?\//.test(own)) return ''
    const relative = start ? own.slice(own.indexOf(start) + start.length) : own
    return excerpt(relative.replace(/(?:^|\/)(?:src|lib|tests?|spec|e2e|build|[^/]*\.\w+)\/.*|\/+$/, ''))
  })
  return scope.names || inProject.includes('') || inProject.length === 0 ? scope : { ...scope, folders: inProject }
}

/** Adds the folders of the packages that it names, where its output shows them. */
export function withShownFolders(scope: Scope, output: Output, root: string | null): Scope {
  const shown = scope.names ? output.all(workedIn).map(([, folder = '']) => folder) : []
  const folders = shown.flatMap((folder) => placed({ folders: [folder] }, null, root).folders ?? [])
  return folders.length > 0 ? { ...scope, folders: [...new Set(folders)] } : scope
}
