/** Verify now: runs the project's checks on a claim's work, on its own machine, and keeps the result with its claim. */
import { day, minute } from '../../../shared/duration.ts'
import { excerpt, plainText } from '../../../shared/excerpt.ts'
import { isVerifyProof, type VerifyProof } from '../../../shared/proof.ts'
import { maskSecrets } from '../../../shared/secrets.ts'
import { verifyPlanSchema, verifyRunSchema } from '../../../shared/verify-schema.ts'
import type { VerifyPlan, VerifyRun } from '../../../shared/verify.ts'
import type { Claimed } from '../../gate/remote-call.ts'
import type { Cli } from '../../gate/install/launcher.ts'
import { auditOf, ledgersOf } from '../../sessions/open.ts'
import { cwdOf } from '../../status/observed-session.ts'
import { act, type Actor, hostOf, requireActions } from '../act.ts'
import { callRemote } from '../gates/remote-call.ts'
import { Cancelled, Refused } from '../outcome.ts'
import { lastSeen, type Target } from '../reach.ts'
import { workOf } from './claimed.ts'
import { byLines } from './masked-output.ts'
import { proofOfRun } from './proof.ts'

export interface Verifier extends Target {
  actor: Actor
  cli: Cli
}

export interface VerifyNowOptions {
  /** Of the plan that was shown. */
  id: string
  timeout: number | null
  /** Also runs the checks without the change. */
  withoutChange?: boolean
  signal: AbortSignal
  /** Whole lines, masked. */
  onOutput(text: string): void
}

export interface Verified {
  run: VerifyRun
  proof: VerifyProof
}

const mostFolders = 100

function subjectOf(target: Target): Claimed {
  const { session, watch } = lastSeen(target)
  const [cwd, loaded] = [cwdOf(session), session.loaded()]
  if (!cwd.startsWith('/')) throw new Refused('This session does not say which folder it works in.')
  if (!loaded) throw new Refused(session.problem ?? 'The audit is still reading this session.')
  const audit = auditOf(loaded)
  const claimAt = audit.claims.at(-1)?.at ?? null
  const { root, children } = ledgersOf(loaded)
  const others = (watch.result?.sessions ?? []).map(cwdOf).filter((folder) => folder.startsWith('/'))
  return {
    cwd,
    claimAt,
    earlierClaimAt: audit.claims.at(-2)?.at ?? null,
    startedAt: audit.startedAt,
    branch: session.root?.situation.details.branch ?? null,
    ...workOf([root, ...children], cwd, claimAt),
    otherFolders: [...new Set(others)].slice(0, mostFolders),
    doneWhen: (audit.claims.at(-1)?.doneWhen ?? audit.doneWhen)?.commands ?? [],
  }
}

/** Runs none of the project's commands. */
export async function planVerify(verifier: Verifier): Promise<VerifyPlan> {
  const { actor, member, cli } = verifier
  requireActions(actor, member.machine)
  const call = { task: 'verify-plan', ...subjectOf(verifier) } as const
  const plan = await callRemote({ host: hostOf(actor, member.machine), cli }, call, verifyPlanSchema)
  const steps = plan.steps.map((step) => ({ ...step, command: maskSecrets(plainText(step.command)) }))
  return { ...plan, steps }
}

export function verifyNow(verifier: Verifier, options: VerifyNowOptions): Promise<Verified> {
  const { actor, member, agentId, saved, cli } = verifier
  const subject = subjectOf(verifier)
  return act(actor, member.machine, { kind: 'verify', agentId, subject: subject.cwd }, async (host) => {
    const lines = byLines((text) => options.onOutput(text))
    const call = {
      task: 'verify',
      ...subject,
      id: options.id,
      timeout: options.timeout,
      withoutChange: options.withoutChange,
    } as const
    // The run keeps its own time limit, which is at most a day.
    const limits = { signal: options.signal, timeout: day + 5 * minute, onOutput: lines.add }
    const run = await callRemote({ host, cli }, call, verifyRunSchema.nullable(), limits).finally(lines.end)
    if (!run) throw new Cancelled(`It was interrupted on ${host.name}.`)

    const { claimAt: at } = subject
    const earlier = saved.proofs
      .of(agentId)
      .filter(isVerifyProof)
      .find(({ covers }) => covers.editsUpTo === at)?.covers
    const proof = proofOfRun(run, at ?? run.at, earlier)
    if (at !== null) {
      saved.proofs.add(agentId, proof)
      await member.watch?.refresh().catch(() => {})
    }
    const outcome = run.result === 'failed' ? 'Failed' : 'No answer'
    const note = run.failure === null ? `Passed: ${run.checks.join(', ')}` : `${outcome}: ${run.failure}`
    return { run, proof, note: excerpt(note, 400) }
  })
}
