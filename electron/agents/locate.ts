/** Finds the sessions at or below the paths that a user named. */
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { FileError, type FileInfo, type Files, type Listing } from '../../shared/observation.ts'
import type { Agent, Source } from './agent.ts'
import { familiesOf, type Family, shortIdOf } from './families.ts'
import { fileSource } from './file-source.ts'
import { agentOf, type Heading, identify, type Identity } from './identify.ts'
import { sessionsBelow } from './sessions-below.ts'

export interface Located extends Family<Identity> {
  agent: Agent
  /** Sessions that were not asked for, and share its first turns. */
  kin: Family<Identity>[]
}

/** Spares reading the start of a source again. */
export interface HeadingCache {
  get(source: Source): Heading | null
  set(source: Source, heading: Heading): void
  /** Whose session a file is, if that is known without opening it. */
  agentOf?(file: FileInfo): Agent | undefined
}

export interface Search {
  found: Located[]
  /** What was below a folder, and was not read. */
  faults: string[]
}

/** A named file that is no session is an error. Below a folder, such files are passed over, and named. */
export async function locateSessions(
  agents: readonly Agent[],
  files: Files,
  paths: string[],
  saved?: HeadingCache,
): Promise<Search> {
  // A neighbour is asked whether it is a sub-agent, and then whether it is a copy.
  const cache = headingsInMemory(saved)
  const faults: string[] = []
  const passOver = (error: unknown): null => {
    if (!(error instanceof FileError)) throw error
    faults.push(messageOf(error))
    return null
  }
  const byAgent = new Map<Agent, Map<string, FileInfo>>()
  const documents = new Map<Agent, Source[]>()
  const namedPaths = new Set<string>()
  for (const path of paths) {
    const named = (await logBeside(agents, files, path)) ?? (await files.stat(path))
    if (named) namedPaths.add(named.path)
    for (const file of named ? [named] : await sessionsBelow(files, path, faults)) {
      const before = faults.length
      const known = saved?.agentOf?.(file)
      const { agent, isDocument } =
        (known && { agent: known, isDocument: false }) ??
        (await (named ? agentOf(agents, files, file) : agentOf(agents, files, file).catch(passOver))) ??
        {}
      if (agent && isDocument)
        documents.set(agent, [...(documents.get(agent) ?? []), { ...fileSource(file), isDocument }])
      else if (agent) byAgent.set(agent, (byAgent.get(agent) ?? new Map<string, FileInfo>()).set(file.path, file))
      else if (named) throw new FileError('failed', await notASession(agents, files, named))
      else if (faults.length === before && !(await logBeside(agents, files, file.path)))
        faults.push(`Passed over ${file.path}: it is ${file.size === 0 ? 'empty' : 'no session of a known agent'}.`)
    }
  }

  const found: Located[] = []
  for (const [agent, asked] of byAgent) {
    const options = { files, cache, onFault: passOver }
    const families = await familiesAt(agent, [...asked.values()], options)
    // Below a folder, the copies of a session have been asked for with it.
    const alone = families.filter(({ root }) => namedPaths.has(root.source.file.path))
    const kin = await kinOf(agent, alone, asked, { ...options, onFault: () => null })
    found.push(...families.map((family) => ({ ...family, agent, kin: kin.get(family) ?? [] })))
  }
  for (const [agent, sources] of documents) {
    const identities = await identitiesIn(agent, sources, { files, onFault: passOver })
    const families = askedFamilies(identities, new Set(sources.map(({ key }) => key)))
    found.push(...families.map((family) => ({ ...family, agent, kin: [] })))
  }
  return { found: found.sort((a, b) => (a.root.situation.startedAt ?? 0) - (b.root.situation.startedAt ?? 0)), faults }
}

/** Adds the workers of the foremen among `found`, which are sessions of their own. */
export async function withWorkers(found: Located[], files: Files, cache?: HeadingCache): Promise<Located[]> {
  const options = { files, cache, onFault: () => null }
  const workers: Located[] = []
  for (const [agent, families] of Map.groupBy(found, (each) => each.agent)) {
    if (!agent.hasWorkers) continue
    const ids = new Set<string | null>(families.map(({ sessionId }) => sessionId))
    const known = new Set(
      families.flatMap(({ root, children }) => [root, ...children].map(({ source }) => source.file.path)),
    )
    const beside = await listAll(
      files,
      families.flatMap(({ root }) => agent.relatives(root.source.file.path)),
    )
    const logs = (
      await identitiesOf(
        agent,
        beside.filter(({ path }) => !known.has(path)),
        options,
      )
    )
      .filter(({ situation }) => ids.has(situation.foremanId) && !ids.has(situation.sessionId))
      .map(({ source }) => source.file)
    if (logs.length > 0)
      workers.push(...(await familiesAt(agent, logs, options)).map((family) => ({ ...family, agent, kin: [] })))
  }
  return [...found, ...workers]
}

export interface FamilyOptions {
  files: Files
  cache?: HeadingCache
  /** For a source that can't be read. */
  onFault(error: unknown): null
}

/** The sessions in these files of one agent, with their sub-agents. */
export async function familiesAt(agent: Agent, own: FileInfo[], options: FamilyOptions): Promise<Family<Identity>[]> {
  const identities = await identitiesOf(agent, await withRelatives(agent, options.files, own), options)
  const asked = new Set(own.map(({ path }) => path))
  return askedFamilies([...identities, ...(await teammatesOf(agent, identities, asked, options))], asked)
}

/** Sub-agents that lie beside their parents as sessions of their own do, and were written after those began. */
async function teammatesOf(
  agent: Agent,
  known: Identity[],
  asked: Set<string>,
  options: FamilyOptions,
): Promise<Identity[]> {
  const leads = known.filter(({ source, situation }) => asked.has(source.file.path) && situation.parentId === null)
  const since = leads.reduce((least, { situation }) => Math.min(least, situation.startedAt ?? 0), Infinity)
  const paths = new Set(known.map(({ source }) => source.file.path))
  const listed = await listAll(
    options.files,
    leads.flatMap(({ source }) => agent.copies?.(source.file.path) ?? []),
  )
  const beside = listed.filter(({ path, modifiedAt }) => !paths.has(path) && modifiedAt >= since)
  return (await identitiesOf(agent, beside, options)).filter(({ situation }) => situation.parentId !== null)
}

/** For each family, the sessions beside it that open with the same prompt row. Files in `known` are left out. */
export async function kinOf(
  agent: Agent,
  families: Family<Identity>[],
  known: { has(path: string): boolean },
  options: FamilyOptions,
): Promise<Map<Family<Identity>, Family<Identity>[]>> {
  const roots = families.filter(({ root, orphan }) => !orphan && root.situation.firstPromptId !== null)
  // Whatever holds that row was written after it.
  const since = roots.reduce((least, { root }) => Math.min(least, root.situation.startedAt ?? 0), Infinity) - second
  const mayHoldIt = ({ path, modifiedAt }: FileInfo): boolean => !known.has(path) && modifiedAt >= since
  const copies = await copiesOf(
    agent,
    roots.map(({ root }) => root),
    mayHoldIt,
    options,
  )
  const kin = await familiesAt(agent, copies, options)
  const byOpening = Map.groupBy(kin, ({ root }) => root.situation.firstPromptId)
  return new Map(roots.map((family) => [family, byOpening.get(family.root.situation.firstPromptId) ?? []]))
}

/** The files beside these sessions that open with the same prompt row as one of them. Only candidates are opened. */
export async function copiesOf(
  agent: Agent,
  roots: { source: Source; situation: Pick<Heading, 'firstPromptId'> }[],
  isCandidate: (file: FileInfo) => boolean,
  options: FamilyOptions,
): Promise<FileInfo[]> {
  const opening = new Set(roots.flatMap(({ situation }) => situation.firstPromptId ?? []))
  const listings = opening.size === 0 ? [] : roots.flatMap(({ source }) => agent.copies?.(source.file.path) ?? [])
  const beside = await identitiesOf(agent, (await listAll(options.files, listings)).filter(isCandidate), options)
  return beside
    .filter(({ situation }) => situation.parentId === null && opening.has(situation.firstPromptId ?? ''))
    .map(({ source }) => source.file)
}

/** What it lacks is asked of `behind`, which is also told what is new. */
export function headingsInMemory(behind?: HeadingCache): HeadingCache {
  const known = new Map<string, Heading>()
  const keyOf = ({ key, version }: Source): string => `${version} ${key}`
  return {
    get: (source) => known.get(keyOf(source)) ?? behind?.get(source) ?? null,
    set(source, heading) {
      known.set(keyOf(source), heading)
      behind?.set(source, heading)
    },
  }
}

async function identitiesOf(agent: Agent, listed: FileInfo[], options: FamilyOptions): Promise<Identity[]> {
  return identitiesIn(agent, await agent.sources(listed, options.files), options)
}

async function identitiesIn(agent: Agent, sources: Source[], options: FamilyOptions): Promise<Identity[]> {
  const { files, cache } = options
  const identities: Identity[] = []
  for (const source of sources) {
    const known = cache?.get(source)
    const situation = known ?? (await identify(agent, files, source).catch((error: unknown) => options.onFault(error)))
    if (!situation) continue
    if (!known) cache?.set(source, situation)
    identities.push({ source, situation })
  }
  return identities
}

async function logBeside(agents: readonly Agent[], files: Files, path: string): Promise<FileInfo | null> {
  for (const log of agents.flatMap((agent) => agent.logsBeside?.(path) ?? [])) {
    const file = await files.stat(log)
    if (file) return file
  }
  return null
}

async function notASession(agents: readonly Agent[], files: Files, { path, size }: FileInfo): Promise<string> {
  if (size === 0) return `${path} is empty.`
  const start = new TextDecoder().decode((await files.read(path, 0, 256 * 1024)).bytes)
  if (/}\r{/.test(start)) return `${path} ends its lines with a lone carriage return. Convert those to newlines.`
  if (/^\s*(\[\s*{|{\s*\n)/.test(start))
    return `${path} is one JSON document, and a session has one JSON object on each line. If it was reformatted, "jq -c" undoes that.`
  return `${path} is not a session of ${agents.map(({ label }) => label).join(', ')}. Name a session's log, or a folder above it.`
}

/** The files, and those where their sub-agents may lie. */
export async function withRelatives(agent: Agent, files: Files, own: FileInfo[]): Promise<FileInfo[]> {
  const relatives = await listAll(
    files,
    own.flatMap(({ path }) => agent.relatives(path)),
  )
  return [...new Map([...own, ...relatives].map((file) => [file.path, file])).values()]
}

async function listAll(files: Files, listings: Listing[]): Promise<FileInfo[]> {
  const found: FileInfo[][] = []
  for (const listing of new Map(listings.map((each) => [JSON.stringify(each), each])).values())
    found.push(await files.list(listing).catch(() => []))
  return found.flat()
}

/** A neighbour counts only as a sub-agent of a session that was asked for, never as its parent or its twin. */
function askedFamilies(identities: Identity[], asked: Set<string>): Family<Identity>[] {
  const members = furthestCopies(identities.filter(({ source }) => asked.has(source.file.path)))
  const ids = new Set(members.map(({ situation }) => situation.sessionId))
  const byParent = Map.groupBy(identities, ({ situation }) => situation.parentId)
  for (const id of ids) {
    for (const child of id === null ? [] : [id, shortIdOf(id)].flatMap((each) => byParent.get(each) ?? [])) {
      if (ids.has(child.situation.sessionId)) continue
      ids.add(child.situation.sessionId)
      members.push(child)
    }
  }
  // A session whose rows were not understood has no id, and is still listed, with that as its problem.
  const nameless = members.filter(({ situation }) => situation.sessionId === null)
  return [
    ...familiesOf(members),
    ...nameless.map((root) => ({ sessionId: root.source.key, root, children: [], orphan: false })),
  ]
}

/** Of a session's files, the latest that goes on from another counts. Of plain copies, the size tells which got further. */
function furthestCopies(identities: Identity[]): Identity[] {
  const wentOnAt = ({ situation }: Identity): number => (situation.hasBase ? (situation.startedAt ?? 0) : 0)
  const isFurther = (a: Identity, b: Identity): boolean =>
    (wentOnAt(a) - wentOnAt(b) || a.source.file.size - b.source.file.size) > 0
  const copies = Map.groupBy(identities, (identity) => identity.situation.sessionId ?? identity)
  return [...copies.values()].map((same) => same.reduce((a, b) => (isFurther(b, a) ? b : a)))
}
