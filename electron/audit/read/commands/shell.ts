/** Flattens a shell command into the programs that it runs, in order, with what the shell does to each one's result. */
import { parse, type Command, type Statement, type SyntaxNode } from 'unbash'
import { excerpt } from '../../../../shared/excerpt.ts'
import { unwrap } from './wrappers.ts'

export interface Setting {
  /** The call's exit status is 0 only if this program's was. */
  statusShows: boolean
  /** Its output passes through something that keeps only matching lines, or goes to a file. */
  filtered: boolean
  /** `head` may have cut off the end of its output. */
  endCut: boolean
  background: boolean
  /** Under `!`, so that failing is the aim. */
  negated: boolean
  /** In a container or on another machine, where files are not the project's. */
  elsewhere: boolean
  /** What is printed after it only if it succeeds, as in `make && echo built`. */
  onSuccess?: string
}

export interface Invocation extends Setting {
  typed: string[]
  /** Without wrappers such as `sudo` and `uv run`. */
  words: string[]
  /** Started through the project's own environment, as by `uv run`. */
  inProject: boolean
  /** The text of a here-document. */
  input: string | null
  /** The file that its input is redirected from. */
  inputFile: string | null
  /** As `NAME=value`, those that the command has set so far. */
  variables: string[]
  /** Files that its output is redirected to. */
  outputs: string[]
  /** Where an earlier `cd` led. */
  folder: string
}

interface Walk {
  found: Invocation[]
  folder: string
  exitOnError: boolean
  pipefail: boolean
  depth: number
  /** Variables that the command itself set to a known text. */
  variables: Map<string, string>
  exported: Map<string, string>
}

/** Of a program that is run by itself. */
export const plainSetting: Setting = {
  statusShows: true,
  filtered: false,
  endCut: false,
  background: false,
  negated: false,
  elsewhere: false,
}

const maxLength = 200_000
const maxDepth = 40
const maxBrackets = 200
const maxInvocations = 200
const filters = /^(e?grep|rg|awk|sed|wc|jq|cut)$/

export function invocationsOf(command: string): Invocation[] {
  const walk: Walk = {
    found: [],
    folder: '',
    exitOnError: false,
    pipefail: false,
    depth: 0,
    variables: new Map(),
    exported: new Map(),
  }
  script(command, plainSetting, walk)
  return walk.found
}

export function inFolder(folder: string, path: string): string {
  return folder === '' || /^[/~$]/.test(path) ? path : `${folder}/${path.replace(/^\.\//, '')}`
}

function script(text: string, setting: Setting, walk: Walk): void {
  const length = parsableLength(text)
  const parsed = parse(text.slice(0, length))
  // The parser recovers from errors by guessing, so the status can't be tied to any one program.
  const sound = !parsed.errors?.length && length === text.length
  list(parsed.commands, sound ? setting : { ...setting, statusShows: false }, walk)
}

/** The parser takes quadratic time over substitutions that are nested thousands deep. */
function parsableLength(text: string): number {
  const length = Math.min(text.length, maxLength)
  let depth = 0
  for (let index = 0; index < length; index++) {
    const character = text[index]
    if (character === ')' || character === '}') depth = Math.max(0, depth - 1)
    else if ((character === '(' || character === '{') && ++depth > maxBrackets) return index
  }
  return length
}

function list(statements: readonly Statement[], setting: Setting, walk: Walk): void {
  for (const [index, { command, background }] of statements.entries()) {
    const decides = (index === statements.length - 1 || walk.exitOnError) && !background
    const own = { statusShows: setting.statusShows && decides, background: setting.background || !!background }
    visit(command, { ...setting, ...own }, walk)
  }
}

function visit(node: SyntaxNode, setting: Setting, walk: Walk): void {
  if (walk.depth >= maxDepth || walk.found.length >= maxInvocations) return
  walk.depth++
  const hidden = { ...setting, statusShows: false }
  switch (node.type) {
    case 'Command':
      simple(node, setting, walk)
      break
    case 'AndOr':
      for (const [index, part] of node.commands.entries()) {
        const base = node.operators.includes('||', index) ? hidden : setting
        const onSuccess =
          node.operators[index] === '&&' && part.type === 'Command' ? echoed(node.commands[index + 1]) : null
        visit(part, onSuccess === null ? base : { ...base, onSuccess }, walk)
      }
      break
    case 'Pipeline': {
      const negated = node.prefixes.some(({ type }) => type === 'Negation')
      const lastFilter = node.commands.findLastIndex(
        (part) => part.type === 'Command' && filters.test(part.name?.value ?? ''),
      )
      const endCut =
        setting.endCut || node.commands.some((part) => part.type === 'Command' && part.name?.value === 'head')
      for (const [index, part] of node.commands.entries()) {
        const base = index === node.commands.length - 1 || walk.pipefail ? setting : hidden
        visit(part, { ...base, negated, endCut, filtered: setting.filtered || index < lastFilter }, walk)
      }
      break
    }
    case 'Subshell': {
      const { folder } = walk
      list(node.body.commands, setting, walk)
      walk.folder = folder
      break
    }
    case 'Redirected':
      visit(node.command, setting, walk)
      break
    case 'If':
      for (const part of [node.clause, node.then, node.else]) list(part?.commands ?? [], hidden, walk)
      break
    case 'While':
      list([...node.clause.commands, ...node.body.commands], hidden, walk)
      break
    case 'BraceGroup':
    case 'For':
    case 'ArithmeticFor':
      list(node.body.commands, setting, walk)
      break
    default:
  }
  walk.depth--
}

function echoed(node: SyntaxNode | undefined): string | null {
  if (node?.type !== 'Command' || node.name?.value !== 'echo') return null
  const text = node.args.map((word) => (word.type === 'Word' ? word.value : word.text)).join(' ')
  return /^[^$`\\\n-][^$`\\\n]{0,60}$/.test(text) ? excerpt(text) : null
}

function simple(node: Command, setting: Setting, walk: Walk): void {
  const expand = (text: string): string =>
    text.replace(/^\$\{?(\w+)\}?/, (whole, name: string) => walk.variables.get(name) ?? whole)
  for (const item of node.prefix) {
    if (item.type !== 'Assignment' || item.value.type !== 'Word') continue
    walk.variables.set(item.name, expand(item.value.value).slice(0, 300))
    for (const part of item.value.parts ?? [])
      if (part.type === 'CommandExpansion') list(part.script?.commands ?? [], { ...setting, filtered: true }, walk)
  }
  if (!node.name) return
  const typed = [node.name, ...node.args].map((word) => expand(word.type === 'Word' ? word.value : word.text))
  const [name, first] = typed
  if (name === 'cd' || name === 'pushd') {
    walk.folder = first === undefined || first === '-' ? '' : inFolder(walk.folder, first).slice(0, 500)
    return
  }
  if (name === 'export')
    for (const word of typed) {
      const [, variable, value = ''] = /^(\w+)=(.*)/s.exec(word) ?? []
      if (variable) walk.exported.set(variable, value)
    }
  if (name === 'set') {
    walk.exitOnError ||= typed.some((word) => /^-[a-z]*e/.test(word))
    walk.pipefail ||= typed.includes('pipefail')
    return
  }

  let input: string | null = null
  let inputFile: string | null = null
  let { filtered } = setting
  const outputs: string[] = []
  for (const redirect of node.redirects) {
    if (redirect.type === 'HereDoc') input = redirect.body.text
    else if (redirect.type === 'Redirect' && redirect.operator === '<' && redirect.target?.value !== '/dev/null')
      inputFile = redirect.target?.value ?? null
    else if (redirect.type === 'Redirect' && /^&?>[>|]?$/.test(redirect.operator) && redirect.target) {
      if (redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value !== 1) continue
      outputs.push(expand(redirect.target.value))
      filtered = true
    }
  }

  const { words, inner, inProject, elsewhere } = unwrap(typed, input)
  const own = { ...setting, filtered, elsewhere: setting.elsewhere || elsewhere }
  const variables = [...walk.variables, ...walk.exported].slice(-10).map((pair) => pair.join('='))
  if (inner === null)
    walk.found.push({ ...own, typed, words, inProject, input, inputFile, variables, outputs, folder: walk.folder })
  else script(inner, own, { ...walk })
}
