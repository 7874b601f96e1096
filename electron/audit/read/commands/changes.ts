/** The files that a shell program changes. Formatters are left out: they don't change what code does. */
import { baseName, isSource, unnamedFiles } from '../files.ts'
import { gitWords } from './git.ts'
import { inlineCode } from './programs.ts'
import { inFolder, type Invocation } from './shell.ts'

export interface FileChange {
  path: string
  how: 'changed' | 'created' | 'removed' | 'moved-away' | 'restored'
  /** The text written, where the command spells it out. */
  text: string | null
  /** The text that it replaces. */
  replaced?: string
}

const writesInCode =
  /\.write_(text|bytes)\(|\bopen\([^()\n]{1,200},\s*(mode=)?["'][wa]|\bwriteFile(Sync)?\(|\bFile\.write\(/
const manifests: [managers: RegExp, file: string][] = [
  [/^(npm|pnpm|yarn|bun)$/, 'package.json'],
  [/^(uv|poetry)$/, 'pyproject.toml'],
  [/^cargo$/, 'Cargo.toml'],
  [/^go$/, 'go.mod'],
  [/^bundle$/, 'Gemfile'],
  [/^composer$/, 'composer.json'],
]

export function changesOf(call: Invocation): FileChange[] {
  if (call.elsewhere) return []
  const name = baseName(call.words[0] ?? '')
  // What is downloaded is there to be read.
  if (/^(curl|wget|gh)$/.test(name)) return []
  const spelledOut = /^(cat|echo|printf|tee)$/.test(name)
  const targets = name === 'tee' ? operandsOf(call.words) : call.outputs
  const written = targets
    // What other programs print into a file is a result, unless the file is plainly source.
    .filter((path) => (spelledOut && (name !== 'tee' || call.input !== null)) || isSource(path))
    .map((path): FileChange => ({ path, how: call.input === null ? 'changed' : 'created', text: call.input }))
  return [...written, ...byProgram(name, call)].map((change) => ({
    ...change,
    path: change.path === unnamedFiles && !/^[/$]/.test(call.folder) ? change.path : inFolder(call.folder, change.path),
  }))
}

function operandsOf(words: string[]): string[] {
  return words.slice(1).filter((word) => word !== '' && !word.startsWith('-'))
}

function changed(paths: string[]): FileChange[] {
  const named = paths.map((path) => (/^(\$\{?\w{1,8}\}?|\{\})$|^\$\(/.test(path) ? unnamedFiles : path))
  return files('changed', named.length > 0 ? named : [unnamedFiles])
}

export function files(how: FileChange['how'], paths: string[]): FileChange[] {
  return paths.map((path) => ({ path, how, text: null }))
}

function byProgram(name: string, call: Invocation): FileChange[] {
  const { words, input } = call
  const operands = operandsOf(words)
  switch (name) {
    case 'sed':
    case 'gsed':
    case 'perl': {
      if (!words.some((word) => /^(-[a-zA-Z0]{0,4}i|--in-place)/.test(word))) return []
      const scripts = words.filter((word) => /^-\w*e$/.test(word)).length
      return changed(operands.filter((word) => word !== '.bak').slice(Math.max(scripts, 1)))
    }
    case 'yq':
    case 'tomlq':
    case 'comby':
    case 'ast-grep':
      return words.some((word) => /^(-i|--?in-?place|-U|--update-all)$/.test(word))
        ? changed(operands.slice(1).slice(-1))
        : []
    case 'sd':
      return operands.length > 2 ? changed(operands.slice(2)) : []
    case 'sponge':
      return changed(operands)
    case 'find': {
      const start = words.indexOf('-exec') + 1
      if (start === 0 || !/^(g?sed|perl)$/.test(words[start] ?? '')) return []
      const pattern = words[words.indexOf('-name') + 1] ?? ''
      if (!words.slice(start).some((word) => /^-\w{0,4}i/.test(word))) return []
      return changed(pattern.startsWith('*.') ? [pattern] : [])
    }
    case 'patch':
    case 'apply_patch':
      return words.includes('--dry-run') ? [] : patched(input ?? words[1] ?? '')
    case 'mv':
    case 'cp': {
      const target = operands.at(-1) ?? ''
      const isFolder = !baseName(target).slice(1).includes('.')
      const paths = isFolder ? operands.slice(0, -1).map((path) => inFolder(target, baseName(path))) : [target]
      // Copying a backup over its original takes back an experiment.
      if (/\.(bak|orig|backup)$/.test(operands[0] ?? '')) return files('restored', paths.filter(isSource))
      const gone = name === 'mv' && paths.some(isSource) ? files('moved-away', operands.slice(0, -1)) : []
      return paths.some(isSource) ? [...gone, ...changed(paths.filter(isSource))] : []
    }
    case 'rm':
      return files('removed', operands.filter(isSource))
    case 'git':
      return byGit(gitWords(call), input)
    default:
      return byCode(inlineCode(words, input)) ?? byPackageManager(name, words)
  }
}

function patched(patch: string): FileChange[] {
  const headers = patch.matchAll(/^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ (?:b\/)?)(\S+)/gm)
  return changed([...headers].map(([, path = '']) => path))
}

function byGit(words: string[], input: string | null): FileChange[] {
  const operands = operandsOf(words)
  if (words.some((word) => /^--(cached|staged|check|stat)$/.test(word))) return []
  switch (words[0]) {
    case 'mv':
      return changed(operands.slice(-1))
    case 'rm':
      return files(
        'removed',
        operands.filter((path) => isSource(path) || path.includes('/')),
      )
    case 'apply':
      return patched(input ?? '')
    case 'restore':
    case 'checkout': {
      const fromElsewhere =
        operands.some((word) => !isSource(word) && word !== 'HEAD') ||
        words.some((word) => /^--(ours|theirs|source)/.test(word))
      return files(fromElsewhere ? 'changed' : 'restored', operands.filter(isSource))
    }
    case 'revert':
      return changed([])
    case 'submodule':
      return /^(add|set-url)$/.test(operands[0] ?? '') ? changed(['.gitmodules']) : []
    default:
      return []
  }
}

function byCode(code: string | null): FileChange[] | null {
  if (code === null || !writesInCode.test(code)) return null
  const named = code.matchAll(
    /(?:\b(?:open|Path|\w+File(?:Sync)?)\(|^\w{1,20} ?= ?)["']([\w./~-]{1,200}\.\w{1,8})["']/gm,
  )
  const paths = [...named].map(([, path = '']) => path)
  // Failing that, it may loop over a list of files.
  const listed = /\bin \[([^\]]{1,2000})\]/.exec(code)?.[1]?.match(/(?<=["'])[\w./-]+\.\w{1,8}(?=["'])/g) ?? []
  return changed([...new Set(paths.length > 0 ? paths : listed)])
}

function byPackageManager(name: string, words: string[]): FileChange[] {
  const manifest = manifests.find(([managers]) => managers.test(name))?.[1]
  const [verb = '', what] = operandsOf(words)
  if (!manifest || !what || words.some((word) => /^(-g|--global|--no-save|--prefix)$/.test(word))) return []
  const adds = /^(add|remove|uninstall|get|require)$/.test(verb) || (name === 'npm' && /^i(nstall)?$/.test(verb))
  return adds ? changed([manifest]) : []
}
