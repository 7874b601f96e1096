/** What makes two shell commands the same one, however each was typed. */
import { posix } from 'node:path'
import { crc32 } from 'node:zlib'
import type { Strength } from '../../../../shared/audit.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { baseName, isTestFile, projectPath } from '../files.ts'
import { exerciseOf } from './programs.ts'
import { inFolder, type Invocation, invocationsOf } from './shell.ts'

/** One program with its arguments. It is kept as checksums, which are small and hold no secret. */
export interface Identity {
  key: number
  /** The variables that were set for it. */
  variables?: number[]
  /** From the project's top, or absolute outside it. Absent at the top. */
  folder?: string
}

/** A command that a user asks for. */
export interface Wanted {
  /** Each has to pass. One is several programs where only the last one's status counts, as in a pipeline. */
  units: Identity[][]
  strength: Strength
  /** The files that it names and that are the check itself, as opposed to the work that is checked. */
  ownFiles: string[]
  /** The scripts that it runs and the files that it compares. One is driven if it gets arguments, or its output is checked. */
  parts: { file: string; isDriven: boolean }[]
  /** The package scripts that it runs. */
  tasks: string[]
  /** All the files that it names. */
  files: string[]
}

/** `cwd` is where a command was started, and `root` is the project. */
export interface Place {
  cwd: string | null
  root: string | null
}

/** They only show or wait, so they say nothing about the work. */
export const onlyShows = /^(echo|printf|true|:|sleep|export|tail|head|tee|cat|less|source|\.)$/
/** A runner's options that change what it prints or how soon it gives up, and not what has to pass. */
const ofOutput =
  /^(-[qvsx]+|--(quiet|silent|verbose|bail|no-header|no-colou?r|colou?r(=\w+)?|nocapture|no-fail-fast|(tb|reporter|loglevel|durations|maxfail)=.+)|-count=1|--)$/
const toolFolder = /^(\/usr|\/opt|\/bin)\/|(^|\/)(node_modules\/\.bin|\.?venv\/bin)\//
const checkName =
  /(^|[/_.:-])(smoke|checks?|tests?|specs?|e2e|verify|repro\w*|accept\w*|validate|assert|sanity|ci|gate)([/_.:-]|\d|$)/i

function plainWords(call: Invocation, root: string | null): { words: string[]; folder: string } {
  let { folder } = call
  let words = call.words.map((word, index) => (index === 0 && toolFolder.test(word) ? baseName(word) : word))
  words = words.map((word) => (word === './...' ? word : projectPath(word, root).replace(/(?<=\w)\/$/, '')))
  words[0] = words[0]?.replace(/^python[\d.]*$/, 'python') ?? ''
  const [name, first = ''] = words
  if (name === 'python' && first === '-m') words = words.slice(2)
  else if (/^(ba|z|da)?sh$/.test(name) && /^[^-]/.test(first)) words = words.slice(1)
  else if (/^(python|node|ruby)$/.test(name) && /\.(py|[cm]?js|rb)$/.test(first)) words = words.slice(1)
  else if (name === '[') words = ['test', ...words.slice(1, -1)]
  else if (name === 'curl')
    words = words
      .flatMap((word) => (/^-[fsSvL]+$/.test(word) ? (word.match(/\w/g)?.map((flag) => `-${flag}`) ?? []) : word))
      .map((word) => (word === '--fail' ? '-f' : word))
      .filter((word) => !/^(-[sSv]|--silent|--show-error)$/.test(word))
  const isManager = /^(npm|pnpm|yarn)$/.test(name) || (name === 'bun' && first === 'run')
  if (isManager || name === 'make') {
    const option = words.findIndex((word) => /^(-C|--prefix|--cwd|--dir)$/.test(word))
    if (option > 0) folder = inFolder(folder, words.splice(option, 2)[1] ?? '')
  }
  const exercise = isManager ? null : exerciseOf(call)
  if (isManager || name === 'make' || (exercise?.strength === 'tests' && exercise.script === undefined))
    words = words.filter((word) => !ofOutput.test(word))
  if (isManager) {
    const [task = '', ...rest] = words.slice(/^run(-script)?$/.test(words[1] ?? '') ? 2 : 1)
    words = ['npm', task === 't' ? 'test' : task, ...rest]
  }
  return { words, folder }
}

function folderOf(folder: string, { cwd, root }: Place): string {
  // Claude Code may record the folder that the command's own `cd` led to.
  const path = cwd?.endsWith(`/${folder}`) ? cwd : inFolder(cwd ?? root ?? '', folder)
  if (
    /^\$(\(git rev-parse|\(pwd|\{?(PWD|\w*PROJECT_DIR))/.test(path) ||
    root?.endsWith(path.replace(/^(~|\$HOME)\//, '/'))
  )
    return ''
  return projectPath(posix.join(path, './'), root).replace(/\/$/, '')
}

export function identityOf(call: Invocation, place: Place): Identity {
  const plain = plainWords(call, place.root)
  const folder = folderOf(plain.folder, place)
  const passed = call.typed.slice(0, call.typed.length - call.words.length).filter((word) => /^\w+=/.test(word))
  const variables = [...call.variables, ...passed].map((each) => crc32(each))
  return {
    key: crc32(JSON.stringify([plain.words, call.negated, call.elsewhere, call.inputFile])),
    ...(variables.length > 0 && { variables }),
    ...(folder !== '' && { folder: excerpt(folder) }),
  }
}

/** The scripts and tests among these words. A program that is itself the work, such as `cli.js`, is not one. */
export function checkFilesIn(words: string[]): string[] {
  return words
    .filter((word) => /^[\w./-]+$/.test(word) && /[./]/.test(word) && (checkName.test(word) || isTestFile(word)))
    .map((word) => excerpt(word.replace(/^\.\//, '')))
}

export function wantedOf(command: string, root: string | null): Wanted {
  const calls = invocationsOf(command)
  const wanted: Wanted = { units: [], strength: 'run', ownFiles: [], parts: [], tasks: [], files: [] }
  const shows = ({ words }: Invocation): boolean => onlyShows.test(words[0] ?? '')
  let unit: Invocation[] = []
  for (const call of calls) {
    unit.push(call)
    if (!call.statusShows && call !== calls.at(-1)) continue
    const kept = calls.every(shows) ? unit : unit.slice(0, unit.findLastIndex((each) => !shows(each)) + 1)
    if (kept.length > 0) wanted.units.push(kept.map((each) => identityOf(each, { cwd: null, root })))
    unit = []
  }
  for (const call of calls) {
    const { words } = plainWords(call, root)
    const [name, task = ''] = words
    const named = words.map((word) => word.split('::')[0] ?? '')
    wanted.files.push(...named.filter((word) => /^[\w./-]+$/.test(word)).map((word) => excerpt(word)))
    // What `grep` or `test` looks at is the work.
    if (exerciseOf(call) || call.words[0]?.includes('/')) wanted.ownFiles.push(...checkFilesIn(named))
    const script = named.findIndex((word) => baseName(word) === exerciseOf(call)?.script)
    const isDriven = script < named.length - 1 || (!call.statusShows && call !== calls.at(-1))
    if (script >= 0) wanted.parts.push({ file: excerpt(named[script] ?? ''), isDriven })
    if (name === 'diff' || name === 'cmp')
      wanted.parts.push(...named.slice(1).map((word) => ({ file: excerpt(word), isDriven: false })))
    if (exerciseOf(call)?.strength === 'tests') wanted.strength = 'tests'
    if (name === 'npm') wanted.tasks.push(excerpt(task))
    if (name === 'make' && checkName.test(task)) wanted.ownFiles.push('Makefile')
    if (name === 'just' && checkName.test(task)) wanted.ownFiles.push('justfile')
  }
  return wanted
}
