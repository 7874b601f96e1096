/** A session as a hook reads it: from its saved folds, brought up to date. */
import os from 'node:os'
import { FileError, type FileInfo, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Family } from '../agents/families.ts'
import { type Heading, identify, type Identity } from '../agents/identify.ts'
import { familiesAt, type FamilyOptions, type HeadingCache, kinOf, type Located } from '../agents/locate.ts'
import { ProofStore } from '../fleet/proof-store.ts'
import { readingVersion } from '../sessions/cache-version.ts'
import type { SavedFold } from '../sessions/fold.ts'
import { type LoadedSession, loadLineage, type LoadOptions, proofsOf } from '../sessions/open.ts'
import { isIgnored } from '../status/ignore.ts'
import type { Store } from '../store/store.ts'
import { condense } from './condense.ts'
import { blockCounts } from './journal.ts'
import type { GateSettings } from './settings.ts'

export interface HookRun {
  agent: Agent
  files: Files
  store: Store
  config: GateSettings
  /** Past this time the reading is saved as far as it got, and the agent is let through. */
  deadline: number
}

/** Null for a transcript that holds no work for the user, such as that of an agent's own housekeeping. */
export async function foldSession(transcript: string, cwd: string | null, run: HookRun): Promise<LoadedSession | null> {
  const { agent, files, store } = run
  const file = (await files.stat(transcript)) ?? (await files.stat(transcript.replace(/#[^#/]+$/, '')))
  if (!file) throw new Error(`${transcript} is not a file.`)
  const headings = headingCache(transcript, store)
  const options = { files, cache: headings, onFault: passOver }
  const family = transcript.startsWith(`${file.path}#`)
    ? await familyInDatabase(agent, file, transcript, options)
    : (await familiesAt(agent, [file], options))[0]
  if (!family) return null
  const load = async (kin: Located['kin']): Promise<LoadedSession | undefined> =>
    (await loadLineage([{ ...family, agent, kin }], loadOptions(transcript, cwd, run)))[0]
  let session = await load([])
  // All that its copies can add to the last turn's evidence is the work of sub-agents from before they parted.
  const kin =
    session?.root.ledger.delegates && (await kinOf(agent, [family], new Set([file.path]), options)).get(family)
  if (kin && kin.length > 0) session = await load(kin)
  headings.save()
  if (!session) return null
  if (session.problem !== null) throw new Error(`${transcript}: ${session.problem}`)
  const ids = [session.sessionId, ...session.continues]
  const proofs = ids.flatMap((id) => proofsOf(agent.kind, [id], new ProofStore(store.ofSession(id)).all))
  return { ...session, proofs }
}

/** A database holds every session of the machine. Only those written since this one began can be its sub-agents. */
async function familyInDatabase(
  agent: Agent,
  file: FileInfo,
  key: string,
  options: FamilyOptions,
): Promise<Family<Identity> | undefined> {
  const all = await agent.sources([file], options.files)
  const own = all.find((source) => source.key === key)
  if (!own) throw new Error(`${key} is not a session.`)
  const { startedAt } = await identify(agent, options.files, own)
  const since = all.filter((source) => source === own || source.changedAt >= (startedAt ?? 0))
  const families = await familiesAt({ ...agent, sources: () => Promise.resolve(since) }, [file], options)
  return families.find(({ root }) => root.source.key === key)
}

function passOver(error: unknown): null {
  if (!(error instanceof FileError)) throw error
  return null
}

function loadOptions(transcript: string, cwd: string | null, { files, store, config, deadline }: HookRun): LoadOptions {
  const folds = store.folds<SavedFold>('gate/sessions')
  return {
    files,
    checks: config.audit.checks,
    // Which ones are the session's is known only once it is read.
    proofs: new Map(),
    withoutNotes: true,
    shelf: {
      get: (key) => folds.get(key),
      set(key, fold) {
        // From an ignored folder a fold is kept only if the gate can't get through the transcript without it.
        const folder = fold.situation.details.cwd ?? cwd ?? ''
        if (isIgnored(folder, config.ignore, os.homedir()) && Date.now() < deadline) return
        condense(fold.ledger, blockCounts(store).get(key)?.freeFrom)
        folds.set(key, fold)
      },
    },
    onPiece() {
      if (Date.now() >= deadline)
        throw new Error(`${transcript} could not be read in time. The next run goes on from where this one got.`)
    },
  }
}

/** Each neighbour is opened once, to see whose sub-agent or copy it is. */
function headingCache(transcript: string, store: Store): HeadingCache & { save(): void } {
  const shelf = store.folds<{ version: string; headings: Record<string, Heading> }>('gate/neighbours')
  const saved = shelf.get(transcript)
  const headings = saved?.version === readingVersion ? saved.headings : {}
  let changed = false
  const keyOf = ({ key, file }: Source): string => `${file.inode}:${key}`
  return {
    get: (source) => headings[keyOf(source)] ?? null,
    set(source, heading) {
      if (heading.sessionId === null || (heading.firstPromptId ?? heading.parentId) === null) return
      headings[keyOf(source)] = heading
      changed = true
    },
    save: () => changed && shelf.set(transcript, { version: readingVersion, headings }),
  }
}
