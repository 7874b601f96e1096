/** Follows which files of the latest work are not yet committed or pushed. CI has seen none of those. */
import { isSource, unnamedFiles } from '../read/files.ts'
import type { Step } from '../read/steps.ts'

export class Unpushed {
  uncommitted: string[] = []
  /** The paths that the latest commit took. */
  taken: string[] | null = []
  private isPushed = true
  /** Null once files were staged that the command does not name. */
  private staged: string[] | null = []
  private turn = 0
  private lastEdit = 0
  /** CI's runs by number, each with the last edit before it was first looked at. */
  private readonly watched = new Map<string, number>()

  follow(step: Step, turn: number): void {
    if (step.kind === 'edit' && step.files.length > 0) {
      // The user may have committed the work of an earlier turn.
      this.uncommitted = [...new Set([...(turn === this.turn ? this.uncommitted : []), ...step.files])]
      Object.assign(this, { turn, isPushed: false, lastEdit: this.lastEdit + 1 })
    }
    if (step.kind === 'push') this.isPushed = this.uncommitted.length === 0
    if (step.kind === 'stage' || step.kind === 'commit')
      this.staged = step.paths && this.staged && [...this.staged, ...step.paths]
    if (step.kind !== 'commit') return
    this.taken = this.staged
    this.staged = []
    this.uncommitted = this.uncommitted.filter((file) => !isHeld(file, this.taken))
  }

  /** Whether a command that reads CI can have shown a run on all of the work. */
  isSeenBy(command: string): boolean {
    const run = /\brun (?:watch|view) (\d+)/.exec(command)?.[1] ?? ''
    if (run && !this.watched.has(run)) this.watched.set(run, this.lastEdit)
    return this.isPushed && (this.watched.get(run) ?? this.lastEdit) === this.lastEdit
  }
}

/** With nothing seen to be staged, the user or a tool did that. Paths may be written from another folder, so their ends are compared. */
export function isHeld(file: string, staged: string[] | null): boolean {
  if (!staged?.length) return true
  if (file === unnamedFiles) return staged.some((path) => isSource(path) || !path.includes('.'))
  return staged.some((path) => `/${file}/`.includes(`/${path}/`) || path.endsWith(`/${file}`))
}
