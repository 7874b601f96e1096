/** Judges each commit by the edits that it holds, and each push as things stood when it was made. */
import type { Commit, Moment } from '../../../shared/audit.ts'
import type { Change, Evidence } from './evidence.ts'
import { aimOf } from '../read/language/aim.ts'
import type { StepBody } from '../read/steps.ts'
import { isHeld } from './unpushed.ts'
import { judgementOf } from './verdict.ts'

export class Commits {
  found: Commit[] = []
  private readonly evidence: Evidence
  private readonly committed = new WeakSet<Change>()

  constructor(evidence: Evidence) {
    this.evidence = evidence
  }

  /** One that can go on without changing this. Of the commits of earlier turns, a push changes only the newest. */
  fork(evidence: Evidence): Commits {
    const fork = new Commits(evidence)
    const newest = this.found.at(-1)
    if (newest) fork.found = this.found.with(-1, { ...newest })
    for (const change of evidence.changes) if (this.committed.has(change)) fork.committed.add(change)
    return fork
  }

  /** Returns null for a commit that holds none of the session's code, and that no check vouches for. */
  commit({ command, skippedHooks }: StepBody & { kind: 'commit' }, moment: Moment, turn: number): Commit | null {
    const { changes, unpushed } = this.evidence
    const held = changes.filter(
      (change) => !this.committed.has(change) && change.edit.files.some((file) => isHeld(file, unpushed.taken)),
    )
    const work = this.evidence.forWork((change) => held.length === 0 || held.includes(change))
    for (const change of held) this.committed.add(change)
    const judgement = judgementOf(held.length > 0 ? { ...work, aim: work.aim ?? aimOf(command) } : work)
    if (held.length === 0 && judgement.verdict !== 'verified') return null
    const commit = { ...moment, ...judgement, turn, command, pushed: false, pushVerdict: null, skippedHooks }
    this.found.push(commit)
    return commit
  }

  /** A push publishes the newest commit's code. Commits of earlier turns go with it, but that one has replaced them. */
  push(turn: number): void {
    const newest = this.found.at(-1)
    if (!newest || newest.pushed) return
    const work = this.evidence.forWork((change) => this.committed.has(change))
    const verdict = work.last
      ? judgementOf({ ...work, aim: work.aim ?? aimOf(newest.command) }).verdict
      : newest.verdict
    for (const commit of this.found.slice(this.found.findLastIndex(({ pushed }) => pushed) + 1))
      if (commit === newest || commit.turn === turn) Object.assign(commit, { pushed: true, pushVerdict: verdict })
  }
}
