/** Lets `vantage audit` reuse what the index has read of unchanged files in this machine's watched folders. */
import os from 'node:os'
import type { Config } from '../../shared/config.ts'
import { fileSource } from '../agents/file-source.ts'
import type { HeadingCache, Located } from '../agents/locate.ts'
import { localName } from '../discovery/host-name.ts'
import { openKept } from '../sessions/kept-folds.ts'
import { auditOf, type Grounds } from '../sessions/open.ts'
import { type Audits, packed, sourcesOf, stampOf, unpacked } from '../sessions/reading.ts'
import { agentIdOf } from '../status/agent-view.ts'
import { isIgnored } from '../status/ignore.ts'
import { MachineCache } from '../store/index/cache.ts'
import { foldsOf } from '../store/index/folds.ts'
import { indexTables } from '../store/index/tables.ts'
import { maskIndex } from '../store/index/upkeep.ts'
import { vantagePaths } from '../store/paths.ts'
import { isSame } from '../unchanged.ts'
import { attempt } from './attempt.ts'
import { localFolders } from './history-folders.ts'

export interface AuditCache {
  headings: HeadingCache
  get(lineage: Located[]): Audits | null
  /** Saves what was read afresh, and closes the index. */
  finish(fresh: { lineage: Located[]; reading: Uint8Array | undefined }[]): void
}

/** Null where it can be of no use. An index that can't be opened or written only costs time. */
export function auditCache(paths: string[], config: Config, grounds: Grounds): AuditCache | null {
  const watched = localFolders(config)
  const folders = watched.flatMap((each) => each.folders)
  const holds = (outer: string, inner: string): boolean => `${inner}/`.startsWith(`${outer.replace(/\/$/, '')}/`)
  if (!paths.some((path) => folders.some((folder) => holds(folder, path) || holds(path, folder)))) return null
  const oldest = Date.now() - config.history
  const isKept = (key: string, changedAt: number): boolean =>
    changedAt >= oldest && folders.some((folder) => holds(folder, key))
  const mayBeIgnored = (reading: Uint8Array): boolean =>
    config.ignore.length > 0 &&
    !unpacked(reading)?.sessions.every(
      ({ audit: { cwd } }) => cwd !== null && !isIgnored(cwd, config.ignore, os.homedir()),
    )
  const tables = indexTables(vantagePaths().dataFolder)
  const cache = new MachineCache(tables, localName())
  const headings = attempt(() => (maskIndex(tables), cache.headings()))
  if (!headings) return null
  const judged: { lineage: Located[]; reading: Uint8Array }[] = []

  /** Null unless the index has the folds of these very files. */
  function judgedAgain(lineage: Located[], stale: Audits): Audits | null {
    const versions = new Set<string | null>(sourcesOf(lineage).map(({ version }) => version))
    const sessions: Audits['sessions'] = []
    for (const { audit } of stale.sessions) {
      const folds = foldsOf(tables, agentIdOf(localName(), audit))
      const loaded = folds && openKept(folds, grounds.proofs)
      if (!loaded || !isSame(loaded.root.checks, grounds.checks)) return null
      if (![loaded.root, ...loaded.children].every(({ version }) => versions.has(version))) return null
      sessions.push({ audit: auditOf(loaded) })
    }
    const reading = { ...stale, sessions }
    judged.push({ lineage, reading: packed(reading) })
    return reading
  }

  return {
    headings: {
      get: (source) => headings.get(source),
      agentOf(file) {
        const owners = watched.filter((each) => each.folders.some((folder) => holds(folder, file.path)))
        return owners.length === 1 && headings.get(fileSource(file))?.sessionId ? owners[0]?.agent : undefined
      },
      set(source, heading) {
        if (isKept(source.key, source.changedAt)) attempt(() => headings.set(source, heading))
      },
    },
    get(lineage) {
      const saved = attempt(() => cache.reading(stampOf(lineage, grounds)))
      const audits = saved && unpacked(saved.value)
      return !audits || saved.isJudged ? audits : attempt(() => judgedAgain(lineage, audits))
    },
    finish(fresh) {
      attempt(() => {
        headings.save()
        if (fresh.length + judged.length === 0) return
        tables.atomically(() => {
          for (const { lineage, reading } of [...fresh, ...judged]) {
            const stamp = stampOf(lineage, grounds)
            if (reading && isKept(stamp.key, stamp.changedAt) && !mayBeIgnored(reading))
              cache.saveReading(stamp, reading, { indexed: false })
          }
        })
      })
      tables.close()
    },
  }
}
