/** Turns the clean copy from one tree into another, and leaves nothing that was made from the first. */
import fs from 'node:fs'
import path from 'node:path'
import { matching } from '../../../audit/read/files.ts'
import { entriesOf, git } from '../../repository.ts'
import { gitInCopy } from '../checkout.ts'
import type { Prepared } from '../prepare.ts'
import { statOf } from '../work/work.ts'

/** Each file's path from the top of the copy, and when it was last written. */
type Listing = Map<string, number>

/** Installed packages, and what Cargo itself rebuilds when a source file is written. */
const isKept = matching(
  /(^|\/)(\.git|node_modules|\.?venv|site-packages|\.yarn|vendor\/bundle)$/,
  /(^|\/)target\/([\w-]+\/)?(debug|release)\/(deps|build|incremental|\.fingerprint)$/,
)
/** Python takes these for current if the source has the same size and was written in the same second. */
const isBytecode = matching(/\.pyc$/)
const isBuildOutput = matching(
  /(^|\/)(dist|build|out|lib|bin|target|gen|generated|\.next|\.output)\/|\.(so|dylib|node|wasm|o|a|class|jar)$/,
)
const stemOf = (file: string): string => path.basename(file).replace(/(?<=.)\..*/, '')

export class Copy {
  readonly #prepared: Prepared
  #tree: string
  #afterSetUp: Listing = new Map()

  constructor(prepared: Prepared) {
    this.#prepared = prepared
    this.#tree = prepared.tree.hash
  }

  /** Whatever is written after this is the checks' own. */
  noteSetUp(): void {
    this.#afterSetUp = this.#list()
  }

  /** Whether the set-up built or installed the project's own code, and the checks did not build it anew. */
  wasBuiltBySetUp(changed: string[]): boolean {
    const { copy, scratch } = this.#prepared
    const now = this.#list()
    const installs = ['lib/*/site-packages/*.dist-info/direct_url.json'].flatMap((pattern) =>
      [path.join(scratch, 'home', 'venv'), path.join(copy, '.venv')].flatMap((cwd) =>
        fs.globSync(pattern, { cwd }).map((file) => fs.readFileSync(path.join(cwd, file), 'utf8')),
      ),
    )
    return (
      this.#builtBySetUp(changed).some((file) => now.get(file) === this.#afterSetUp.get(file)) ||
      installs.some((text) => text.includes('"dir_info"') && !/"editable": ?true/.test(text))
    )
  }

  /** `changed` are the files in which the work and the tree without its change differ. */
  turnInto(tree: string, changed: string[]): void {
    const { copy, scratch } = this.#prepared
    const now = this.#list()
    const written = [...now.keys()].filter((file) => now.get(file) !== this.#afterSetUp.get(file) || isBytecode(file))
    const [old, wanted] = [this.#filesOf(this.#tree), this.#filesOf(tree)]
    const made = written.filter((file) => !this.#afterSetUp.has(file) || isBytecode(file))
    // A file that the set-up made and the checks only wrote to, such as a database, is still needed.
    const stale = [...made, ...this.#builtBySetUp(changed), ...changed.filter((file) => old.has(file))]
    for (const file of new Set(stale)) this.#remove(file)
    for (const cache of fs.globSync('{.,*,*/*}/node_modules/.{cache,vite}', { cwd: copy })) this.#remove(cache)

    const deleted = [...this.#afterSetUp.keys()].filter((file) => !now.has(file))
    const restored = [...new Set([...changed, ...written, ...deleted])].filter((file) => wanted.has(file))
    this.#git('read-tree', tree)
    for (let at = 0; at < restored.length; at += 500)
      this.#git('checkout-index', '--force', '--', ...restored.slice(at, at + 500))
    const inCopy = gitInCopy(this.#prepared.repository, copy, scratch)
    if (tree !== this.#tree) inCopy('reset', '--quiet', inCopy('commit-tree', tree, '-p', 'HEAD', '-m', 'Verify'))
    this.#tree = tree
    this.noteSetUp()
  }

  #builtBySetUp(changed: string[]): string[] {
    const tracked = this.#filesOf(this.#tree)
    const stems = new Set(changed.map(stemOf))
    const isCompiled = (file: string): boolean => stems.has(stemOf(file).replace(/_pb2?(_grpc)?$/, ''))
    return [...this.#afterSetUp.keys()].filter(
      (file) => !tracked.has(file) && !isBytecode(file) && (isBuildOutput(file) || isCompiled(file)),
    )
  }

  /** Python would import a folder that was left empty. */
  #remove(file: string): void {
    const { copy } = this.#prepared
    const folder = path.dirname(path.join(copy, file))
    // A link may lead out of the copy.
    if (!statOf(folder) || fs.realpathSync(folder) !== path.join(fs.realpathSync(copy), path.dirname(file))) return
    fs.rmSync(path.join(copy, file), { recursive: true, force: true })
    if (folder !== copy && fs.readdirSync(folder).length === 0) this.#remove(path.dirname(file))
  }

  #filesOf(tree: string): Set<string> {
    return new Set(entriesOf(this.#git('ls-tree', '-r', '-z', '--name-only', tree)))
  }

  /** With the source's own settings, as they hold filters such as Git LFS. */
  #git(...args: string[]): string {
    const { repository, copy, scratch, tree } = this.#prepared
    const variables = { ...tree.variables, GIT_INDEX_FILE: path.join(scratch, 'without-index') }
    return git({ ...repository, root: copy }, ['-c', 'core.sparseCheckout=false', ...args], variables)
  }

  #list(folder = '', listing: Listing = new Map()): Listing {
    const { copy } = this.#prepared
    const entries = fs.readdirSync(path.join(copy, folder), { withFileTypes: true })
    // A submodule, or a virtual environment under any name.
    if (folder !== '' && entries.some(({ name }) => name === '.git' || name === 'pyvenv.cfg')) return listing
    for (const entry of entries) {
      const file = path.join(folder, entry.name)
      if (isKept(file)) continue
      if (entry.isDirectory()) this.#list(file, listing)
      else listing.set(file, statOf(path.join(copy, file))?.mtimeMs ?? 0)
    }
    return listing
  }
}
