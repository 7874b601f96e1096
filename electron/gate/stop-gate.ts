/** One run of the stop gate: brings the session's saved folds up to date, and asks the audit about its last turn. */
import os from 'node:os'
import { excerpt } from '../../shared/excerpt.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import { freeSince } from './condense.ts'
import { blockCounts, lastRuns, noteEnding, noteStopped } from './journal.ts'
import { foldSession, type HookRun } from './session.ts'
import { blockReason, countSoFar, findingOf, type HookInput, mostBlocks } from './stop.ts'
import { readProject } from './verify/project.ts'
import { isIgnored } from '../status/ignore.ts'
import { closingClaim } from '../sessions/open.ts'

/** Why the agent may not stop yet, or null if it may. */
export async function judgeStop(input: HookInput, run: HookRun): Promise<string | null> {
  const { agent, store, config } = run
  const { transcript, finalMessage } = input
  lastRuns(store).set(agent.kind, Date.now())
  if (transcript === null) return null
  const session = await foldSession(transcript, input.cwd, run)
  if (!session) return null
  const claim = closingClaim(session, finalMessage, config.audit.checks)

  const saved = blockCounts(store).get(transcript)
  const { ledger } = session.root
  const count = { ...countSoFar(saved, ledger, input), freeFrom: freeSince(saved?.freeFrom, ledger, claim) }
  if (!claim || !lacksProof(claim.verdict) || count.blocks >= mostBlocks) {
    blockCounts(store).set(transcript, count)
    noteEnding(store, transcript, count, claim?.verdict ?? 'no-claim')
    return null
  }
  blockCounts(store).set(transcript, { ...count, blocks: count.blocks + 1 })
  // A block that can't be counted could be repeated for ever, unless the agent says that it is the first.
  const problem = store.problems().find(({ kind }) => kind === 'storage')
  if (problem && input.afterBlock !== false) throw new Error(problem.text)
  const cwd = input.cwd ?? ledger.cwd ?? ''
  const reason = isIgnored(cwd, config.ignore, os.homedir())
    ? 'A claim in an ignored folder lacked proof.'
    : `“${claim.sentence}” ${findingOf(claim)}`
  const sessionId = session.root.situation.parentId ?? session.sessionId
  noteStopped(store, {
    at: Date.now(),
    gate: 'stop',
    kind: agent.kind,
    cwd: excerpt(cwd, 500),
    reason,
    transcript,
    sessionId,
  })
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
