/** One run of the stop gate: brings the session's saved folds up to date, and asks the audit about its last turn. */
import os from 'node:os'
import { excerpt } from '../../shared/excerpt.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Heading } from '../agents/identify.ts'
import { familiesAt, type HeadingCache, kinOf, type Located } from '../agents/locate.ts'
import { ProofStore } from '../fleet/proof-store.ts'
import { condense } from './condense.ts'
import { blockCounts, lastRuns, noteStopped } from './journal.ts'
import type { GateSettings } from './settings.ts'
import { blockReason, countSoFar, findingOf, type HookInput, mostBlocks } from './stop.ts'
import { readProject } from './verify/project.ts'
import { isIgnored } from '../status/ignore.ts'
import type { Store } from '../store/store.ts'
import { cacheVersion } from '../sessions/cache-version.ts'
import type { SavedFold } from '../sessions/fold.ts'
import { closingClaim, type LoadedSession, loadLineage, type LoadOptions } from '../sessions/open.ts'

export interface StopRun {
  agent: Agent
  files: Files
  store: Store
  config: GateSettings
  /** Past this time the reading is saved as far as it got, and the agent is let through. */
  deadline: number
}

/** Why the agent may not stop yet, or null if it may. */
export async function judgeStop(input: HookInput, run: StopRun): Promise<string | null> {
  const { agent, store, config } = run
  const { transcript, finalMessage } = input
  lastRuns(store).set(agent.kind, Date.now())
  if (transcript === null) return null
  const session = await foldSession(transcript, input.cwd, run)
  if (!session) return null
  const claim = closingClaim(session, finalMessage, config.audit.checks)

  const saved = blockCounts(store).get(transcript)
  const count = countSoFar(saved, session.root.ledger, input)
  if (!claim || !lacksProof(claim.verdict) || count.blocks >= mostBlocks) {
    blockCounts(store).set(transcript, count)
    return null
  }
  blockCounts(store).set(transcript, { ...count, blocks: count.blocks + 1 })
  // A block that can't be counted could be repeated for ever, unless the agent says that it is the first.
  const problem = store.problems().find(({ kind }) => kind === 'storage')
  if (problem && input.afterBlock) throw new Error(problem.text)
  const cwd = input.cwd ?? session.root.ledger.cwd ?? ''
  const reason = isIgnored(cwd, config.ignore, os.homedir())
    ? 'A claim in an ignored folder lacked proof.'
    : `“${claim.sentence}” ${findingOf(claim)}`
  noteStopped(store, { at: Date.now(), gate: 'stop', kind: agent.kind, cwd: excerpt(cwd, 500), reason, transcript })
  return blockReason(claim, suggestedCheck(cwd))
}

function suggestedCheck(cwd: string): string | undefined {
  try {
    return readProject(cwd).checks.at(-1)
  } catch {
    // A broken project file is for `vantage verify` to report.
    return undefined
  }
}

/** Null for a transcript that holds no work for the user, such as that of an agent's own housekeeping. */
async function foldSession(transcript: string, cwd: string | null, run: StopRun): Promise<LoadedSession | null> {
  const { agent, files, store } = run
  const file = await files.stat(transcript)
  if (!file) throw new Error(`${transcript} is not a file.`)
  const headings = headingCache(transcript, store)
  const options = { files, cache: headings, onFault: passOver }
  const [family] = await familiesAt(agent, [file], options)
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
  return session
}

function passOver(error: unknown): null {
  if (!(error instanceof FileError)) throw error
  return null
}

function loadOptions(transcript: string, cwd: string | null, { files, store, config, deadline }: StopRun): LoadOptions {
  const folds = store.folds<SavedFold>('gate/sessions')
  return {
    files,
    checks: config.audit.checks,
    proofs: new ProofStore(store).all,
    shelf: {
      get: (key) => folds.get(key),
      set(key, fold) {
        // From an ignored folder a fold is kept only if the gate can't get through the transcript without it.
        const folder = fold.situation.details.cwd ?? cwd ?? ''
        if (isIgnored(folder, config.ignore, os.homedir()) && Date.now() < deadline) return
        condense(fold.ledger)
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
  const headings = saved?.version === cacheVersion ? saved.headings : {}
  let changed = false
  const keyOf = ({ key, file }: Source): string => `${file.inode}:${key}`
  return {
    get: (source) => headings[keyOf(source)] ?? null,
    set(source, heading) {
      if (heading.sessionId === null || (heading.firstPromptId ?? heading.parentId) === null) return
      headings[keyOf(source)] = heading
      changed = true
    },
    save: () => changed && shelf.set(transcript, { version: cacheVersion, headings }),
  }
}
