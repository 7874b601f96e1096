/** The git checkout of each working folder on one machine, asked for again when a session there has moved on. */
import { second } from '../../shared/duration.ts'
import { FileError, type Gap, type Repository } from '../../shared/observation.ts'
import type { Probe } from '../probe/probe.ts'
import { formerRootOf, type RemovedWorktree } from '../sessions/removed-worktree.ts'

const askEvery = 5 * second

/** Of the latest session in a folder. */
export interface Activity {
  activityAt: number
  branch: string | null
}

export class Checkouts {
  readonly #known = new Map<string, { repository: Repository | null; activityAt: number; askedAt: number }>()
  readonly #answered = new Set<string>()
  /** The folders that git may not read. */
  readonly refusals = new Map<string, Gap>()

  get(cwd: string): Repository | null {
    return this.#known.get(cwd)?.repository ?? null
  }

  /** Whether git has answered for it, be it that there is no checkout. */
  has(cwd: string): boolean {
    return this.#answered.has(cwd)
  }

  /** Resolves to whether anything was asked. */
  async refresh(probe: Probe, wanted: Map<string, Activity>, home: string): Promise<boolean> {
    for (const cwd of this.#known.keys()) if (!wanted.has(cwd)) this.#known.delete(cwd)
    for (const cwd of this.refusals.keys()) if (!wanted.has(cwd)) this.refusals.delete(cwd)
    for (const cwd of this.#answered) if (!wanted.has(cwd)) this.#answered.delete(cwd)
    let asked = false
    const inNone: string[] = []
    for (const [cwd, { activityAt }] of wanted) {
      const known = this.#known.get(cwd)
      if (known && (known.activityAt === activityAt || performance.now() - known.askedAt < askEvery)) continue
      const entry = { repository: known?.repository ?? null, activityAt, askedAt: performance.now() }
      this.#known.set(cwd, entry)
      try {
        // A worktree that was removed after its run still belonged to its repository.
        entry.repository = (await probe.repository(cwd)) ?? (entry.repository?.mainRoot ? entry.repository : null)
        if (!entry.repository) inNone.push(cwd)
        this.refusals.delete(cwd)
      } catch (error) {
        // Ask again later. A lost connection reports itself.
        entry.activityAt = NaN
        if (!(error instanceof FileError)) break
        if (this.refusals.has(cwd)) continue
        this.refusals.set(cwd, { reason: 'folder-unreadable', detail: error.message })
      }
      asked = true
    }
    for (const cwd of inNone) {
      const entry = this.#known.get(cwd)
      if (!entry) continue
      try {
        entry.repository = await this.#removedWorktree(probe, { cwd, branch: wanted.get(cwd)?.branch ?? null }, home)
      } catch (error) {
        if (!(error instanceof FileError)) entry.activityAt = NaN
      }
    }
    for (const [cwd, { activityAt }] of this.#known)
      if (!Number.isNaN(activityAt) || this.refusals.has(cwd)) this.#answered.add(cwd)
    return asked
  }

  /** For one that was gone before it was first asked for. */
  async #removedWorktree(probe: Probe, worktree: RemovedWorktree, home: string): Promise<Repository | null> {
    const roots = [...this.#known.values()].flatMap(({ repository }) => repository?.mainRoot ?? repository?.root ?? [])
    const former = await formerRootOf(probe.files, worktree, home, roots)
    const main = former === null ? null : await probe.repository(former)
    return (
      main && { root: worktree.cwd, mainRoot: main.root, branch: null, head: null, remotes: main.remotes, commits: [] }
    )
  }
}
