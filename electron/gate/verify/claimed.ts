/** Verifies the work of a session's claim, and tells how far its tree is still the one that was called done. */
import fs from 'node:fs'
import { second } from '../../../shared/duration.ts'
import type { VerifyPlan, VerifyRun } from '../../../shared/verify.ts'
import { isProse, isSource, isThrowaway } from '../../audit/read/files.ts'
import { type Claimed, Outdated, planId } from '../remote-call.ts'
import { entriesOf, findRepository, git } from '../repository.ts'
import { changedCode } from '../tree.ts'
import { askedFor } from './done-when.ts'
import type { Prepared } from './prepare.ts'
import { runPrepared, type RunOptions, withPrepared } from './verify.ts'
import { findWork, type FoundWork } from './work/find.ts'
import { commitsSince, filesOfWork } from './work/history.ts'
import { named, writtenAt } from './work/work.ts'

/** An agent may stamp its message with the time at which it began to write it. */
const slack = 2 * second
const mostNamed = 50

export function planClaimed(claimed: Claimed, environment: NodeJS.ProcessEnv): Promise<VerifyPlan> {
  return withWork(claimed, environment, async (_, plan) => plan)
}

/** Null if it was interrupted. */
export function verifyClaimed(claimed: Claimed, id: string, options: RunOptions): Promise<VerifyRun | null> {
  return withWork(
    claimed,
    options.environment,
    async (prepared, { id: now, root, commit, changed, untracked, lacks }, { edits }) => {
      if (now !== id) throw new Outdated('The files have changed since the commands were shown, so nothing was run.')
      const verification = await runPrepared(prepared, { ...options, session: { ...claimed, edits } })
      return verification && { ...verification, root, commit, changed, untracked, lacks, at: Date.now() }
    },
  )
}

async function withWork<Value>(
  claimed: Claimed,
  environment: NodeJS.ProcessEnv,
  use: (prepared: Prepared, plan: VerifyPlan, work: FoundWork) => Promise<Value>,
): Promise<Value> {
  const work = findWork(claimed, environment)
  const { repository, snapshot, edits } = work
  const committed = filesOfWork(repository, snapshot?.hash ?? 'HEAD', claimed.startedAt)
  const files = [...edits.map(({ file }) => file), ...committed].filter((file) => !isProse(file))
  const own = fs.existsSync(claimed.cwd) ? fs.realpathSync(claimed.cwd) : ''
  const isInTree = !snapshot && own !== '' && findRepository(own, environment)?.root === repository.root
  const subject = { cwd: isInTree ? own : repository.root, scope: 'tracked', command: null } as const
  const asked = askedFor(claimed, work, environment)
  return withPrepared(repository, { ...subject, work: { snapshot, files, asked } }, (prepared) =>
    use(prepared, planOf(prepared, work, claimed), work),
  )
}

function planOf({ tree, steps, notes }: Prepared, work: FoundWork, claimed: Claimed): VerifyPlan {
  const { repository, snapshot, edits, elsewhere } = work
  const { claimAt, startedAt } = claimed
  const listed = (...flags: string[]): string[] =>
    entriesOf(git(repository, ['ls-files', '-z', ...flags], tree.variables))
  const writtenAfter = (files: string[], time: number | null): string[] =>
    time === null ? [] : files.filter((file) => writtenAt(repository, file) > time).slice(0, mostNamed)
  const lacks = elsewhere.slice(0, mostNamed).map(({ file }) => file)
  const plan = { id: planId(tree.hash, steps), root: repository.root, tree: tree.hash, steps, lacks, notes }
  if (elsewhere.length > 0) notes.push(`The session also changed ${named(elsewhere)}, which this tree does not hold.`)
  const loose = listed('--others', '--exclude-standard').filter((file) => isSource(file) && !isThrowaway(file))
  if (snapshot) {
    notes.unshift(
      `${snapshot.why} It is ${snapshot.hash.slice(0, 10)}${snapshot.branch ? `, on ${snapshot.branch}` : ''}.`,
    )
    const isEdited = (file: string): boolean => edits.some((edit) => edit.file === file)
    // Whoever committed the work after the claim may have added to it.
    const later = claimAt === null ? [] : commitsSince(repository, claimAt + slack, [snapshot.hash])
    const added = later.flatMap(({ files }) => files).filter((file) => !isProse(file) && !isEdited(file))
    const changed = [...new Set(added)].slice(0, mostNamed)
    return { ...plan, commit: snapshot.hash, changed, untracked: loose.filter(isEdited) }
  }
  const code = new Set([...listed().filter((file) => !isProse(file)), ...changedCode(repository, tree)])
  return {
    ...plan,
    commit: null,
    changed: writtenAfter([...code], claimAt === null ? null : claimAt + slack),
    untracked: writtenAfter(loose, startedAt === null ? null : startedAt - slack),
  }
}
