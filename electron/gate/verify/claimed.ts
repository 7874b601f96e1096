/** Verifies the working tree of a session, and tells how far that tree is still the one that it called done. */
import fs from 'node:fs'
import path from 'node:path'
import { second } from '../../../shared/duration.ts'
import type { VerifyPlan, VerifyRun } from '../../../shared/verify.ts'
import { isProse, isSource, isThrowaway } from '../../audit/read/files.ts'
import { type Claimed, Outdated, planId } from '../remote-call.ts'
import { entriesOf, git, type Repository } from '../repository.ts'
import { changedCode } from '../tree.ts'
import type { Prepared } from './prepare.ts'
import { runPrepared, type RunOptions, withPrepared } from './verify.ts'

/** An agent may stamp its message with the time at which it began to write it. */
const slack = 2 * second
const mostNamed = 50

export function planClaimed(claimed: Claimed, environment: NodeJS.ProcessEnv): Promise<VerifyPlan> {
  return withPrepared({ cwd: claimed.cwd, scope: 'tracked', command: null }, environment, async (prepared) =>
    planOf(prepared, claimed),
  )
}

/** Null if it was interrupted. */
export function verifyClaimed(claimed: Claimed, id: string, options: RunOptions): Promise<VerifyRun | null> {
  return withPrepared({ cwd: claimed.cwd, scope: 'tracked', command: null }, options.environment, async (prepared) => {
    const { id: now, root, changed, untracked } = planOf(prepared, claimed)
    if (now !== id) throw new Outdated('The files have changed since the commands were shown, so nothing was run.')
    const verification = await runPrepared(prepared, options)
    return verification && { ...verification, root, changed, untracked, at: Date.now() }
  })
}

function planOf({ repository, tree, steps, notes }: Prepared, { claimAt, startedAt }: Claimed): VerifyPlan {
  const listed = (...flags: string[]): string[] =>
    entriesOf(git(repository, ['ls-files', '-z', ...flags], tree.variables))
  const writtenAfter = (files: string[], time: number | null): string[] =>
    time === null ? [] : files.filter((file) => writtenAt(repository, file) > time).slice(0, mostNamed)
  const code = new Set([...listed().filter((file) => !isProse(file)), ...changedCode(repository, tree)])
  const loose = listed('--others', '--exclude-standard').filter((file) => isSource(file) && !isThrowaway(file))
  return {
    id: planId(tree.hash, steps),
    root: repository.root,
    tree: tree.hash,
    steps,
    changed: writtenAfter([...code], claimAt === null ? null : claimAt + slack),
    untracked: writtenAfter(loose, startedAt === null ? null : startedAt - slack),
    notes,
  }
}

/** A file that is gone left its time on the folder that held it. A submodule's folder tells nothing. */
function writtenAt({ root }: Repository, file: string): number {
  const stat = (name: string): fs.Stats | undefined => {
    try {
      return fs.lstatSync(path.join(root, name))
    } catch {
      return undefined
    }
  }
  const own = stat(file)
  if (own) return own.isDirectory() ? 0 : own.mtimeMs
  let folder = path.dirname(file)
  while (!stat(folder) && folder !== '.') folder = path.dirname(folder)
  return stat(folder)?.mtimeMs ?? 0
}
