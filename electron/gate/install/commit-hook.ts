/** The commit gate's place in a repository's pre-commit hook. */
import { isUtf8 } from 'node:buffer'
import fs from 'node:fs'
import path from 'node:path'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { Repository } from '../repository.ts'
import { type Edit, writing } from './edits.ts'
import { inserting, type Insertion, type Manifest, removing } from './manifest.ts'

/**
 * A hook may be committed, as husky's are, or serve every repository through a global `core.hooksPath`. So it names no
 * path of this machine, and acts only where the repository's own `.git` has the gate's script.
 */
const passage = `# vantage: start. Does nothing in a clone that has not run \`vantage gate install\`.
vantage_gate="$(git rev-parse --git-common-dir)/vantage-gate"
if [ -f "$vantage_gate" ]; then sh "$vantage_gate" || exit 1; fi
# vantage: end
`
const anyPassage = /^# vantage: start\.[\s\S]*?^# vantage: end\r?\n?/m
const asideSuffix = '.before-vantage'
const wrapper = `#!/bin/sh\n${passage}if [ -x "$0${asideSuffix}" ]; then exec "$0${asideSuffix}" "$@"; fi\n`
const shellScript = /^#![^\n]*[/ ](ba|da|z|k)?sh\b[^\n]*\n/

/** Husky writes `.husky/_` anew at each install, and from there runs the file above it with `sh`. */
function isHusky({ hookFolder }: Repository): boolean {
  return path.basename(hookFolder) === '_' && fs.existsSync(path.join(hookFolder, 'h'))
}

export function hookFile(repository: Repository): string {
  return path.join(repository.hookFolder, isHusky(repository) ? '..' : '.', 'pre-commit')
}

function scriptFile({ commonFolder }: Repository): string {
  return path.join(commonFolder, 'vantage-gate')
}

/** Null for what can't be edited as text: nothing, a link or a program. */
function hookText(file: string): string | null {
  const bytes = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : null
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null
}

function isPresent(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined
}

/** The gate goes first, because the rest of a hook may end with `exec` or `exit`. */
function insertionIn(file: string): Insertion {
  return {
    file,
    mode: 0o755,
    add(text) {
      if (text?.includes(passage)) return text
      const rest = text?.replace(anyPassage, '') ?? '#!/bin/sh\n'
      const firstLine = /^#![^\n]*\n/.exec(rest)?.[0] ?? ''
      return firstLine + passage + rest.slice(firstLine.length)
    },
    remove: (text) => text.replace(anyPassage, ''),
  }
}

export function hasCommitHook(repository: Repository): boolean {
  return fs.existsSync(scriptFile(repository)) && anyPassage.test(hookText(hookFile(repository)) ?? '')
}

export function addingCommitHook(repository: Repository, launcher: string, manifest: Manifest): Edit[] {
  const { root, hookFolder } = repository
  if (fs.statSync(hookFolder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Error(`Hooks are switched off in ${root}: core.hooksPath is ${hookFolder}.`)
  const script = `# Only a refusal stops the commit. A missing or failing Vantage does not.\n${shellCommand([launcher, 'gate', 'commit'])}\n[ $? -ne 1 ]\n`
  return [...writing(scriptFile(repository), script), ...hookEdits(repository, manifest)]
}

function hookEdits(repository: Repository, manifest: Manifest): Edit[] {
  const file = hookFile(repository)
  const text = hookText(file)
  const isShell =
    text !== null && (isHusky(repository) || (shellScript.test(text) && (fs.statSync(file).mode & 0o100) !== 0))
  if (isShell || !isPresent(file)) return inserting(insertionIn(file), manifest)
  const aside = file + asideSuffix
  if (isPresent(aside)) throw new Error(`${aside} is left from an earlier installation. Remove it, and try again.`)
  return [
    { kind: 'move', path: file, to: aside },
    { kind: 'write', path: file, before: null, after: wrapper, mode: 0o755 },
  ]
}

/** `shared` says that another gated repository runs the same hook. */
export function removingCommitHook(repository: Repository, shared: boolean, manifest: Manifest): Edit[] {
  const file = hookFile(repository)
  const text = hookText(file)
  const script = writing(scriptFile(repository), null)
  if (shared || text === null) return script
  if (text !== wrapper || !isPresent(file + asideSuffix)) return [...script, ...removing(insertionIn(file), manifest)]
  return [...script, ...writing(file, null), { kind: 'move', path: file + asideSuffix, to: file }]
}
