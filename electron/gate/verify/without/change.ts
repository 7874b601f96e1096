/** Splits the work into its tests, which stay, and its change, which is taken back. */
import fs from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { objectOf, parseObject } from '../../../../shared/json.ts'
import { baseName, isTestFile, matching } from '../../../audit/read/files.ts'
import { entriesOf, git } from '../../repository.ts'
import type { Prepared } from '../prepare.ts'

export interface Change {
  /** The work's tree with the change taken back. */
  tree: string
  /** Those in which the two trees differ. */
  files: string[]
  /** Source files in which the work changed tests too, each with those tests as the base has them. */
  inline: { file: string; tests: string }[]
  /** Those that the work moved to another commit. They stay as they are. */
  submodules: string[]
}

const supportsTests = matching(
  /(^|\/)(tests?|specs?|e2e|cypress|fixtures|__(tests?|mocks|fixtures|\w*snapshots)__|[\w.]+[._-]tests|test[_-]?(data|utils?|helpers?|support|fixtures))\//i,
  /(^|\/)(conftest\.py|pytest\.ini|\.mocharc\.\w+|(jest|vitest|playwright|cypress|karma)\.[\w.]+|setupTests\.\w+)$/,
  /(^|\/)(tests?|test[_-]?(utils?|helpers?|setup))\.\w+$|(^|\/)test-[^/]+\.([cm]?[jt]s|sh)$|\.(snapshot|ambr|test-d\.ts)$/i,
)

const belongsToTests = (file: string): boolean => isTestFile(file) || supportsTests(file)

/** The tests that a source file holds: Rust's test modules and doctests, Python's doctests, and Vitest's in-source tests. */
const inlineTests: [file: RegExp, tests: RegExp][] = [
  [/\.rs$/, /#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)[\s\S]*|^[ \t]*\/\/[/!] ?```[\s\S]*?```/gm],
  [/\.py$/, /^[ \t]*>>> .*(?:\n(?![ \t]*(?:"""|'''|$)).*)*|^(?:def test_|class \w+\([\w.]*TestCase\))[\s\S]*/gm],
  [/\.[cm]?[jt]sx?$/, /import\.meta\.vitest[\s\S]*/g],
]

const absent = '000000'
const submodule = '160000'

/** Only the scratch folder is written to. */
export function changeSince({ repository, scratch, tree }: Prepared, base: string): Change {
  const variables = { ...tree.variables, GIT_INDEX_FILE: path.join(scratch, 'without-index') }
  const run = (...args: string[]): string => git(repository, ['-c', 'core.sparseCheckout=false', ...args], variables)
  const textOf = (blob: string): string => (/^0+$/.test(blob) ? '' : run('cat-file', 'blob', blob))
  const store = (text: string): string => {
    const file = path.join(scratch, 'without-blob')
    fs.writeFileSync(file, text)
    return run('hash-object', '-w', '--no-filters', file)
  }
  const change: Omit<Change, 'tree'> = { files: [], inline: [], submodules: [] }
  const entries = entriesOf(run('diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', base, tree.hash))
  run('read-tree', tree.hash)
  for (let at = 0; at < entries.length; at += 2) {
    const [mode = '', newMode, blob = '', newBlob = ''] = (entries[at] ?? '').slice(1).split(' ')
    const file = entries[at + 1] ?? ''
    if (belongsToTests(file)) continue
    if (mode === submodule || newMode === submodule) {
      change.submodules.push(file)
      continue
    }
    const manifest = baseName(file) === 'package.json' ? withTestScripts(textOf(blob), textOf(newBlob)) : null
    if (manifest?.isWhole) continue
    change.files.push(file)
    if (mode === absent) run('update-index', '--force-remove', '--', file)
    else run('update-index', '--add', '--replace', '--cacheinfo', mode, manifest ? store(manifest.text) : blob, file)
    const pattern = inlineTests.find(([name]) => name.test(file))?.[1]
    const testsIn = (hash: string): string => (pattern && textOf(hash).match(pattern)?.join('\n')) ?? ''
    const now = testsIn(newBlob)
    if (now !== '' && now !== testsIn(blob)) change.inline.push({ file, tests: testsIn(blob) })
  }
  return { ...change, tree: run('write-tree') }
}

/** The old manifest with the new one's test scripts, which may name the new tests. Null if those are the same. */
function withTestScripts(oldText: string, newText: string): { text: string; isWhole: boolean } | null {
  const [old, now] = [parseObject(oldText), parseObject(newText)]
  if (!old || !now) return null
  const tests = Object.entries(objectOf(now.scripts)).filter(([name]) => /^(pre|post)?(test|e2e)\b/.test(name))
  const merged = { ...old, scripts: { ...objectOf(old.scripts), ...Object.fromEntries(tests) } }
  if (tests.length === 0 || isDeepStrictEqual(merged, old)) return null
  return { text: `${JSON.stringify(merged, null, 2)}\n`, isWhole: isDeepStrictEqual(merged, now) }
}
