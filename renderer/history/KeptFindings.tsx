import type { ReactNode } from 'react'
import { useReply } from '../bridge/reply.ts'
import { Quote } from '../controls/text.tsx'
import { CorrectClaim, CorrectCycle, Correcting, YourCorrections } from '../evidence/Corrections.tsx'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'

/** The findings of a session with no transcript, ready to be corrected. `children` stand in where it can't be judged again. */
export function KeptFindings({ agentId, children }: { agentId: string; children: ReactNode }): ReactNode {
  const { value: audit, busy } = useReply('keptAudit', { agentId })
  if (!audit) return busy ? null : children
  return (
    <Correcting value={agentId}>
      <Section title="Claims">
        {audit.claims.length === 0 ? (
          <p className="card padded quiet">None was kept.</p>
        ) : (
          <Rows items={audit.claims}>
            {(claim) => (
              <Row
                title={<Quote text={withoutMarkdown(claim.sentence)} look="block" />}
                end={<GradeBadge claim={claim} />}
              >
                <Quote
                  text={[`Turn ${claim.turn}. ${claim.why}`, ...claim.caveats.map(({ why }) => why)].join('\n')}
                  look="block"
                />
                <CorrectClaim claim={claim} />
              </Row>
            )}
          </Rows>
        )}
      </Section>
      {audit.cycles.length > 0 && (
        <Section title="Failure cycles">
          <Rows items={audit.cycles}>
            {(cycle) => (
              <Row title={<Quote text={cycle.fault} look="block" />} end={`turn ${cycle.complaintTurn}`}>
                <CorrectCycle cycle={cycle} />
              </Row>
            )}
          </Rows>
        </Section>
      )}
      <YourCorrections audit={audit} />
    </Correcting>
  )
}
