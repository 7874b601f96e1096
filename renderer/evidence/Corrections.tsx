/** The buttons with which the user overrules a finding, and the list from which each mark can be undone. */
import './corrections.css'
import { createContext, type ReactNode, use } from 'react'
import type { Claim, Cycle, SessionAudit } from '../../shared/audit.ts'
import { isCheckedByHand, type Mark, markWords } from '../../shared/correction.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { correctionsMade } from '../bridge/reply.ts'
import { perform, request } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { offerUndo } from '../window/Undo.tsx'

/** The id of the session whose findings are shown. With none, there are no buttons. */
export const Correcting = createContext<string | null>(null)

async function correct(agentId: string, turn: number, mark: Mark, on: boolean): Promise<void> {
  await request('correct', { agentId, turn, mark, on })
  correctionsMade.set(correctionsMade.get() + 1)
  if (on) offerUndo(`Turn ${turn}: ${markWords[mark]}`, () => correct(agentId, turn, mark, false))
}

function MarkButton({ turn, mark, undo = false }: { turn: number; mark: Mark; undo?: boolean }): ReactNode {
  const agentId = use(Correcting)
  if (agentId === null) return null
  return (
    <Button
      look="link"
      aria-label={undo ? `Undo “${markWords[mark]}” in turn ${turn}` : undefined}
      onPress={() => perform(() => correct(agentId, turn, mark, !undo))}
    >
      {undo ? 'Undo' : mark === 'confirmed' ? 'Confirm' : markWords[mark]}
    </Button>
  )
}

export function CorrectClaim({ claim }: { claim: Pick<Claim, 'turn' | 'verdict' | 'rule'> }): ReactNode {
  const { turn, verdict } = claim
  if (use(Correcting) === null) return null
  return (
    <div className="correct">
      <span className="quiet">{isCheckedByHand(claim) ? 'You marked this' : 'Mark as'}</span>
      {!isCheckedByHand(claim) && <MarkButton turn={turn} mark="not-a-claim" />}
      {verdict !== 'verified' && <MarkButton turn={turn} mark="checked-by-hand" undo={isCheckedByHand(claim)} />}
    </div>
  )
}

export function CorrectCycle({ cycle: { complaintTurn: turn, confirmed } }: { cycle: Cycle }): ReactNode {
  if (use(Correcting) === null) return null
  return (
    <div className="correct">
      <span className="quiet">{confirmed ? 'You confirmed this' : 'Is this right?'}</span>
      <MarkButton turn={turn} mark="confirmed" undo={confirmed} />
      {!confirmed && <MarkButton turn={turn} mark="not-a-complaint" />}
      {!confirmed && <MarkButton turn={turn} mark="about-something-else" />}
    </div>
  )
}

export function YourCorrections({ audit }: { audit: Pick<SessionAudit, 'corrections'> | null }): ReactNode {
  if (!audit?.corrections) return null
  return (
    <Section title="Your corrections">
      <Rows items={audit.corrections.toReversed()}>
        {({ turn, mark, quote }) => (
          <Row title={`Turn ${turn}: ${markWords[mark]}`} end={<MarkButton turn={turn} mark={mark} undo />}>
            <Quote text={withoutMarkdown(quote)} />
          </Row>
        )}
      </Rows>
    </Section>
  )
}
