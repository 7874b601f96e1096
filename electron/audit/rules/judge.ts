/** The verdicts on a session: on each claim, commit and delegation, and on its code. */
import type { Judgement, SessionAudit, TimelineItem } from '../../../shared/audit.ts'
import type { StoredFact } from '../../../shared/correction.ts'
import { type Bookmark, codeBefore, review, type SessionLedgers } from './bookmark.ts'
import { Evidence } from './evidence.ts'
import { historyOf } from './history.ts'
import { judgementOf } from './verdict.ts'

export type { Bookmark, SessionLedgers }

/** `proofs` are the proofs and corrections that were stored for the session. Its own runs are in the ledgers. */
export function judge(session: SessionLedgers, proofs: readonly StoredFact[]): SessionAudit {
  const { kind, root, children } = session
  const { figures, turns, claims, cycles, delegations, commits, patterns, ...rest } = review(session, proofs, null)
  return {
    kind,
    sessionId: root.sessionId ?? '',
    source: root.source,
    cwd: root.cwd,
    startedAt: root.startedAt,
    endedAt: root.startedAt === null ? null : children.reduce((at, child) => Math.max(at, child.at), root.at),
    problem: null,
    figures,
    turns,
    claims,
    cycles,
    delegations,
    commits,
    patterns,
    pressure: { ...root.pressure, samples: [...root.pressure.samples] },
    ...rest,
  }
}

export function timelineOf(session: SessionLedgers, proofs: readonly StoredFact[]): TimelineItem[] {
  const timeline: TimelineItem[] = []
  review({ ...session, bookmark: undefined }, proofs, timeline)
  return timeline.sort((a, b) => a.turn - b.turn || a.at - b.at)
}

/** The verdict on a session's edits as they stand, whatever it has said of them. Null if it made none. */
export function judgeWork({ root, children }: SessionLedgers): Judgement | null {
  const evidence = new Evidence(root.cwd)
  for (const { entries } of historyOf(root, children)) for (const entry of entries) evidence.add(entry)
  return evidence.lastEdit && judgementOf(evidence.forWork())
}

/** The verdict on the code as it was before `until`, with stored proofs, even if the session only ran checks on it. */
export function judgeCode(session: SessionLedgers, proofs: readonly StoredFact[], until: number): Judgement {
  return judgementOf(codeBefore(session, proofs, until).forWork())
}
