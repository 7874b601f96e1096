/**
 * Tells a conflict from a check that has not ended. Gitea says `mergeable: false` for both, and for a draft. It works through a
 * repository's pull requests one by one, so a `false` is believed once none of them has changed for a while.
 */
import { second } from '../../shared/duration.ts'
import type { PullReply } from './branch-queries.ts'

/** Gitea's queue of checks rests for up to 2 s, and so does the queue of pushes that feeds it. */
const quietFor = 6 * second

interface Seen {
  commits: string
  said: boolean
  /** `doubted` is an answer that may be about earlier commits, and `watched` one that is believed meanwhile. */
  standing: 'doubted' | 'watched' | 'settled'
}

export class Mergeability {
  #seen = new Map<number, Seen>()
  #changedAt = 0
  /** A base that is known to have just moved. */
  #moved: string | null = null

  /** Gitea goes on saying `true` for a moment after a merge. */
  doubt(base: string): void {
    this.#moved = base
  }

  /** Takes all of a repository's open pull requests. */
  note(pulls: PullReply[], now: number): void {
    const before = this.#seen
    this.#seen = new Map()
    for (const { number, head, base, mergeable: said } of pulls.filter(({ draft }) => !draft)) {
      const [known, commits, moved] = [before.get(number), `${head.sha} ${base.sha}`, base.label === this.#moved]
      if (known?.commits === commits && known.said === said && !moved) {
        this.#seen.set(number, known)
        continue
      }
      this.#changedAt = now
      const standing = !said || moved ? 'doubted' : known?.said ? 'watched' : 'settled'
      this.#seen.set(number, { commits, said, standing })
    }
    this.#moved = null
    if (Math.abs(now - this.#changedAt) >= quietFor) for (const seen of this.#seen.values()) seen.standing = 'settled'
  }

  /** Null for a draft, and while it is not known. */
  of(number: number): boolean | null {
    const seen = this.#seen.get(number)
    return !seen || seen.standing === 'doubted' ? null : seen.said
  }

  isSettling(number: number): boolean {
    return (this.#seen.get(number)?.standing ?? 'settled') !== 'settled'
  }
}
