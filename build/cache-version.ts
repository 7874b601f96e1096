import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'

/** With all that they import, these decide what is read from a transcript and kept of it. */
const readers = [
  'electron/agents/locate.ts',
  'electron/agents/registry.ts',
  'electron/gate/condense.ts',
  'electron/sessions/fold.ts',
  'electron/sessions/index-entry.ts',
  'electron/sessions/lineage.ts',
]
const judges = ['electron/{audit,sessions,work}/**/*.ts', 'shared/**/*.ts']

/** An import of types alone changes nothing that runs. */
const valueImport = /^(?:import|export) (?!type )[^'=]*? from '(\.[^'?]+)/gm

export function readingSources(root: string): string[] {
  const files = new Set(readers)
  for (const file of files)
    for (const [, imported = ''] of fs.readFileSync(path.join(root, file), 'utf8').matchAll(valueImport))
      files.add(path.join(path.dirname(file), imported))
  return [...files].sort()
}

/** The parsers are among these. The entry with no name is Vantage's own, whose version changes with each release. */
function libraries(root: string): string {
  const lock = JSON.parse(fs.readFileSync(path.join(root, 'package-lock.json'), 'utf8')) as { packages: object }
  return JSON.stringify({ ...lock.packages, '': null })
}

/** For a bundler's `define`. See `electron/sessions/cache-version.ts`. */
export function cacheVersion(root = process.cwd()): Record<`VANTAGE_${'READING' | 'JUDGING'}_VERSION`, string> {
  const hashOf = (start: string, files: string[]): string => {
    const hash = createHash('sha256').update(start)
    for (const file of files) hash.update(`${file}\0`).update(fs.readFileSync(path.join(root, file)))
    return JSON.stringify(hash.digest('hex').slice(0, 16))
  }
  const reading = hashOf(libraries(root), readingSources(root))
  const judging = hashOf(reading, fs.globSync(judges, { cwd: root }).sort())
  return { VANTAGE_READING_VERSION: reading, VANTAGE_JUDGING_VERSION: judging }
}
