/** The JSON of `vantage audit`. Programs depend on it: add fields, never rename or remove one. */
import type { SessionAudit } from '../../shared/audit.ts'

export function publicAudit({ turns: _turns, ...session }: SessionAudit): object {
  const { samples: _samples, ...pressure } = session.pressure
  return {
    ...session,
    pressure,
    claims: session.claims.map(({ position, ...claim }) => ({
      source: position.source,
      line: position.line,
      ...claim,
    })),
  }
}
