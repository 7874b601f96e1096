/** The result of loading a session and its forks, which holds for as long as their files, their proofs and the rules stay the same. */
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { SessionAudit } from '../../shared/audit.ts'
import type { Source } from '../agents/agent.ts'
import type { Located } from '../agents/locate.ts'
import { readingVersion } from './cache-version.ts'
import { entryOf, type IndexEntry } from './index-entry.ts'
import { judgedUnder } from './kept-folds.ts'
import { auditOf, type Grounds, type LoadedSession, loadLineage, type LoadOptions, proofsOf } from './open.ts'

export interface Audits {
  sessions: { audit: SessionAudit }[]
  warnings: string[]
}

export interface Reading extends Audits {
  sessions: { audit: SessionAudit; entry: IndexEntry }[]
}

/** Names a lineage, and the state of everything that its reading depends on. */
export interface Stamp {
  key: string
  /** Its files and the readers. */
  stamp: string
  /** Its proofs and the rules. */
  judged: string
  changedAt: number
}

/** `onLoaded` gets each session with its folds, which a reading does not hold. */
export async function readLineage(
  lineage: Located[],
  options: Omit<LoadOptions, 'onWarning'>,
  onLoaded?: (session: LoadedSession) => void,
): Promise<Reading> {
  const warnings: string[] = []
  const loaded = await loadLineage(lineage, { ...options, onWarning: (text) => warnings.push(text) })
  const sessions = loaded.map((session) => {
    onLoaded?.(session)
    const audit = auditOf(session)
    return { audit, entry: entryOf(session, audit, loaded) }
  })
  return { sessions, warnings }
}

/** A file can become readable without changing. */
export function isLasting({ warnings }: Audits): boolean {
  return !warnings.some((text) => text.includes(': Unreadable: '))
}

export function sourcesOf(families: Pick<Located, 'root' | 'children'>[]): Source[] {
  return families.flatMap(({ root, children }) => [root, ...children].map(({ source }) => source))
}

export function stampOf(lineage: Located[], { checks, proofs }: Grounds): Stamp {
  const stored = lineage.flatMap(({ agent, sessionId, kin }) =>
    proofsOf(agent.kind, [sessionId, ...kin.map((each) => each.sessionId)], proofs),
  )
  const own = sourcesOf(lineage)
  const versions = (sources: Source[]): string[] => sources.map(({ key, version }) => `${key} ${version}`).sort()
  const kin = sourcesOf(lineage.flatMap((family) => family.kin))
  return {
    key: lineage.map(({ root }) => root.source.key).sort()[0] ?? '',
    stamp: JSON.stringify([readingVersion, checks, versions(own), versions(kin)]),
    judged: judgedUnder(stored),
    changedAt: own.reduce((latest, { changedAt }) => Math.max(latest, changedAt), 0),
  }
}

export function packed({ sessions, warnings }: Audits): Uint8Array {
  const audits: Audits = { sessions: sessions.map(({ audit }) => ({ audit })), warnings }
  // A copy, since zlib's result holds on to a larger buffer.
  return new Uint8Array(deflateRawSync(JSON.stringify(audits), { level: 1 }))
}

/** Null if it is damaged. */
export function unpacked(bytes: Uint8Array): Audits | null {
  try {
    return JSON.parse(inflateRawSync(bytes).toString()) as Audits
  } catch {
    return null
  }
}
