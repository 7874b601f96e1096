/** Stores what the user says of a finding, and has the session judged again. */
import { findingOf } from '../../shared/correction.ts'
import type { Handlers } from '../../shared/ipc.ts'
import { judgeAgain } from '../fleet/judge-again.ts'
import { openKept } from '../sessions/kept-folds.ts'
import { auditOf, type LoadedSession, turnKeyAt } from '../sessions/open.ts'
import type { Parts } from './parts.ts'
import { find } from './session-requests.ts'

export function correctionHandlers(parts: Parts): Handlers<'correct' | 'keptAudit'> {
  const { fleet, index, saved, config } = parts

  function kept(agentId: string): LoadedSession | null {
    // A session that History hides has no findings there, and stays hidden here.
    const folds = index.findings(agentId, config()) && index.foldsOf(agentId)
    return folds ? openKept(folds, saved.proofs.all) : null
  }

  return {
    keptAudit({ agentId }) {
      const loaded = kept(agentId)
      return loaded && auditOf(loaded)
    },
    async correct({ agentId, turn, mark, on }) {
      // The index stands in for a transcript that is deleted or out of reach.
      const found = await find(parts, agentId).catch(() => null)
      const loaded = found?.session?.loaded() ?? kept(agentId)
      if (!loaded) throw new Error('This session can’t be read now, so nothing was changed.')
      const key = turnKeyAt(loaded, turn)
      if (!key) throw new Error(`This session has no turn ${turn}.`)
      const watch = found?.member.watch
      if (on) {
        const { claims, cycles, endedAt } = auditOf(loaded)
        const cycle = cycles.find(({ complaintTurn }) => complaintTurn === turn)
        const finding = findingOf(mark)
        if (finding === 'cycle' ? !cycle : !claims.some((claim) => claim.turn === turn))
          throw new Error(`Turn ${turn} has no ${finding}.`)
        const blamed = mark === 'confirmed' && claims.findLast((claim) => claim.turn === cycle?.claimTurn)
        const at = Math.max(endedAt ?? 0, Date.now() + (watch?.clockOffset ?? 0))
        saved.proofs.correct(loaded, { by: 'user', mark, turn: key, at, ...(blamed && { claimAt: blamed.at }) })
      } else saved.proofs.uncorrect(loaded, key, mark)
      await judgeAgain({ index, proofs: saved.proofs.all, work: saved.work, only: agentId })
      // Its row follows with this read. A slow machine must not hold up the answer.
      void watch?.read()
      fleet.work.touch()
      fleet.touch()
    },
  }
}
