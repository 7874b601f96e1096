/** Finds the sessions that a machine has, from its listings and the start of each file. */
import { messageOf } from '../../shared/errors.ts'
import { FileError, type FileInfo, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import { familiesAt, type Located } from '../agents/locate.ts'
import { sourcesOf } from '../sessions/reading.ts'
import type { MachineCache } from '../store/index/cache.ts'
import type { UnreadSession } from '../store/index/hidden.ts'

type Listed = Map<Agent, { files: FileInfo[]; sources: Source[] }>

function noteFault(error: unknown, faults: string[]): null {
  if (!(error instanceof FileError)) throw error
  if (error.reason !== 'missing') faults.push(messageOf(error))
  return null
}

/** Of any age, since an old transcript is not a deleted one. */
export async function sourcesOn(
  files: Files,
  folders: { agent: Agent; folders: string[] }[],
  faults: string[],
): Promise<{ listed: Listed; isWhole: boolean }> {
  // A folder that can't be listed is not an empty one.
  let isWhole = true
  const unlisted = (error: unknown): never[] => {
    isWhole = false
    noteFault(error, faults)
    return []
  }
  const listed: Listed = new Map()
  for (const { agent, folders: own } of folders) {
    const listings = own.flatMap((folder) => agent.listings(folder, Infinity))
    const all = (await Promise.all(listings.map((each) => files.list(each).catch(unlisted)))).flat()
    const unique = [...new Map(all.map((file) => [file.path, file])).values()]
    listed.set(agent, { files: unique, sources: await agent.sources(unique, files).catch(unlisted) })
  }
  return { listed, isWhole }
}

export async function sessionsIn(
  listed: Listed,
  isWanted: (source: Source) => boolean,
  files: Files,
  saved: Pick<MachineCache, 'headings'>,
  faults: string[],
): Promise<Located[]> {
  const cache = saved.headings()
  const found: Located[] = []
  try {
    for (const [agent, all] of listed) {
      const sources = all.sources.filter(isWanted)
      // The listing already holds every session's relatives.
      const whole: Agent = { ...agent, relatives: () => [], copies: undefined, sources: () => Promise.resolve(sources) }
      const own = sources.map(({ file }) => file)
      for (const family of await familiesAt(whole, own, { files, cache, onFault: (error) => noteFault(error, faults) }))
        found.push({ ...family, agent, kin: [] })
    }
  } finally {
    cache.save()
  }
  return found
}

/** `oldest` is on the machine's clock, which is `clockOffset` ahead of the observer's. */
export function olderAmong(found: Located[], oldest: number, clockOffset: number): UnreadSession[] {
  const ids = new Set(found.map(({ sessionId }) => sessionId))
  return found.flatMap((family) => {
    const { cwd, startedAt, hasTurn, parentId } = family.root.situation
    const changedAt = sourcesOf([family]).reduce((latest, source) => Math.max(latest, source.changedAt), 0)
    if (changedAt >= oldest || (parentId !== null && ids.has(parentId)) || !hasTurn) return []
    const times = { startedAt: (startedAt ?? changedAt) - clockOffset, changedAt: changedAt - clockOffset }
    return { kind: family.agent.kind, sessionId: family.sessionId, cwd, ...times }
  })
}
