/** One round of filling the index from a machine: finds its sessions within `history`, and reads those that changed. */
import type { Config } from '../../shared/config.ts'
import { day } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Files } from '../../shared/observation.ts'
import { formatDay } from '../../shared/insights-report.ts'
import { counted } from '../../shared/wording.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Located } from '../agents/locate.ts'
import { expandHome } from '../probe/patterns.ts'
import { readingVersion } from '../sessions/cache-version.ts'
import type { FoldShelf, SavedFold } from '../sessions/fold.ts'
import type { IndexEntry } from '../sessions/index-entry.ts'
import { type KeptFolds, keptFoldsOf } from '../sessions/kept-folds.ts'
import { lineagesOf, type LoadedSession, type StoredProofs } from '../sessions/open.ts'
import { isLasting, packed, readLineage, sourcesOf, type Stamp, stampOf } from '../sessions/reading.ts'
import { sideDetails } from '../sessions/side-details.ts'
import { agentIdOf } from '../status/agent-view.ts'
import type { Origin } from '../store/index/entries.ts'
import type { SessionIndex } from '../store/index/session-index.ts'
import type { FleetMember } from './fleet-member.ts'
import { olderAmong, sessionsIn, sourcesOn } from './index-listing.ts'
import { type EntryWithFolds, type IndexWriter, indexWriter } from './index-writer.ts'
import type { SavedState } from './saved-state.ts'

/** A machine, as the index reads it. */
export interface IndexedMachine extends Origin {
  home: string
  files: Files
  folders: { agent: Agent; folders: string[] }[]
  /** Where watching saves its folds, from which a session is read on and not afresh. */
  shelf: FoldShelf
  proofs: StoredProofs
}

export interface RoundOptions {
  index: SessionIndex
  config: Pick<Config, 'history' | 'ignore' | 'recent' | 'audit'>
  /** Whether a session is put into the index as it is watched. */
  isFollowed?(agentId: string): boolean
  /** Awaited before each session, with how many are done. What it throws ends the round, and what was read stays. */
  onProgress(done: number, total: number): void | Promise<void>
}

/** A session's sub-agents, and the session that it is a fork of, may have been written this long before it. */
const relativesAge = 30 * day

/** In bytes. Reading a smaller session afresh is quicker than saving its folds. */
const worthResuming = 4e6

/** Resolves to what could not be read, in words. */
export async function fillFrom(from: IndexedMachine, options: RoundOptions): Promise<string[]> {
  const { index, config } = options
  const { machine } = from
  const now = Date.now() + from.clockOffset
  const faults: string[] = []
  const oldest = now - config.history
  const { listed, isWhole } = await sourcesOn(from.files, from.folders, faults)
  const folders = from.folders.flatMap((each) => each.folders.map((folder) => expandHome(folder, from.home)))
  const present = [...listed.values()].flatMap(({ sources }) => sources.map(({ key }) => key))
  if (isWhole) index.notePresent(machine, folders, present)
  const indexed = index.cache(machine).indexed()
  const isFollowed = ({ agent, sessionId }: Located): boolean =>
    options.isFollowed?.(agentIdOf(machine, { kind: agent.kind, sessionId })) ?? false
  const write = indexWriter(index, { ...from, ignore: config.ignore })
  let done = 0

  async function readChanged(lineages: Located[][]): Promise<void> {
    const due = lineages
      .filter((lineage) => !lineage.every(isFollowed))
      .map((lineage) => ({ lineage, stamp: stampOf(lineage, { checks: config.audit.checks, proofs: from.proofs }) }))
      .filter(({ stamp }) => stamp.changedAt >= oldest)
      .filter(({ stamp }) => !indexed.has(stamp.stamp) && !indexed.has(ignoring(stamp, config).stamp))
      .sort((a, b) => b.stamp.changedAt - a.stamp.changedAt)
    const total = due.reduce((sum, { lineage }) => sum + lineage.length, done)
    for (const { lineage, stamp } of due) {
      await options.onProgress(done, total)
      const bytes = sourcesOf(lineage).reduce((sum, { file }) => sum + file.size, 0)
      const mayGrow = bytes > worthResuming && stamp.changedAt >= now - config.recent
      // Whether they may be kept is known only once the session's folder is.
      const folds = new Map<string, SavedFold>()
      const shelf: FoldShelf = {
        get: (key) => from.shelf.get(key),
        set: (key, fold) => mayGrow && folds.set(key, fold),
      }
      const keepFolds = (): void => folds.forEach((fold, key) => from.shelf.set(key, fold))
      const detailed = async (entry: IndexEntry): Promise<IndexEntry> => {
        const family = lineage.find(({ sessionId }) => sessionId === entry.sessionId)
        const folder = folders.find((each) => entry.path.startsWith(`${each}/`))
        if (entry.cwd !== null || !family || folder === undefined) return entry
        return { ...entry, ...(await sideDetails(family, folder, listed.get(family.agent)?.files ?? [], from.files)) }
      }
      faults.push(...(await indexLineage(lineage, stamp, { ...from, shelf }, options, { detailed, write, keepFolds })))
      indexed.add(stamp.stamp)
      done += lineage.length
    }
    await options.onProgress(done, total)
  }

  // A first fill takes the week's sessions before it opens any older file.
  const weekAgo = now - 7 * day
  const isFirst = !index.readAt().has(machine) || ![...indexed].some((stamp) => stamp.includes(readingVersion))
  if (isFirst) {
    const week = await sessionsIn(listed, ({ changedAt }) => changedAt >= weekAgo, from.files, index.cache(machine), [])
    await readChanged(lineagesOf(week).filter((lineage) => lineage.every((family) => beganSince(family, weekAgo))))
  }
  const isNear = ({ changedAt }: Source): boolean => changedAt >= oldest - relativesAge
  const found = await sessionsIn(listed, isNear, from.files, index.cache(machine), faults)
  await readChanged(lineagesOf(found))
  // These come last, as they are only counted. One that can't be read is no loss to the period that is kept.
  const far = await sessionsIn(listed, (source) => !isNear(source), from.files, index.cache(machine), [])
  if (isWhole) index.noteUnread(machine, olderAmong([...found, ...far], oldest, from.clockOffset))
  index.noteRead(machine, from.home, Date.now())
  const [first] = faults
  return first === undefined
    ? []
    : [`${counted(faults.length, 'file')} on ${machine} could not be read: ${excerpt(first, 300)}`]
}

/** All the copies and sub-agents of such a session were written since then too. */
function beganSince({ root: { situation }, orphan }: Located, since: number): boolean {
  return !orphan && !situation.hasBase && (situation.startedAt ?? 0) >= since
}

/** Stands in for the reading of a lineage with a session in an `ignore` folder, until that setting changes. */
function ignoring(stamp: Stamp, { ignore }: RoundOptions['config']): Stamp {
  return { ...stamp, stamp: `${stamp.stamp} ignoring ${JSON.stringify(ignore)}` }
}

async function indexLineage(
  lineage: Located[],
  stamp: Stamp,
  from: IndexedMachine,
  { index, config }: RoundOptions,
  {
    detailed,
    write,
    keepFolds,
  }: { detailed: (entry: IndexEntry) => Promise<IndexEntry>; write: IndexWriter; keepFolds: () => void },
): Promise<string[]> {
  const cache = index.cache(from.machine)
  const folds = new Map<string, KeptFolds | null>()
  const pack = (session: LoadedSession): void => void folds.set(session.sessionId, keptFoldsOf(session))
  const options = { files: from.files, shelf: from.shelf, proofs: from.proofs, checks: config.audit.checks }
  // One session that can't be judged must not keep the older ones out.
  const reading = await readLineage(lineage, options, pack).catch(
    (error: unknown) => `${stamp.key}: ${messageOf(error)}`,
  )
  if (typeof reading === 'string') return [reading]
  // What the index already has of these sessions is better than a part of them.
  if (!isLasting(reading)) return reading.warnings
  const entries: EntryWithFolds[] = []
  for (const { entry } of reading.sessions)
    entries.push({ ...(await detailed(entry)), folds: folds.get(entry.sessionId) ?? null })
  await write(entries, (someIgnored) => {
    if (someIgnored)
      return cache.saveReading(ignoring(stamp, config), packed({ sessions: [], warnings: [] }), { indexed: true })
    keepFolds()
    cache.saveReading(stamp, packed(reading), { indexed: true })
  })
  return []
}

/** Throws unless the machine is visible. */
export function indexedMachine({ machine, watch }: FleetMember, saved: SavedState): IndexedMachine {
  if (!watch?.seen || !watch.probe) throw new Error(`${machine.name} can’t be seen.`)
  const { probe, clockOffset, sessions } = watch
  const { name } = machine
  return {
    machine: name,
    clockOffset,
    home: watch.seen.host.home,
    files: probe.background,
    folders: sessions.folders,
    shelf: saved.folds(name),
    proofs: saved.proofs.all,
  }
}

export function unseenGap(machine: string, readAt: number | undefined): string {
  return readAt === undefined
    ? `${machine} can’t be seen, and its past sessions have not been read.`
    : `${machine} can’t be seen, so its sessions since ${formatDay(readAt)} may be missing.`
}
