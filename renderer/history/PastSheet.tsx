import type { ReactNode } from 'react'
import { caveatWords } from '../../shared/grade.ts'
import type { PastSession } from '../../shared/history.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { agentWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { Loaded } from '../controls/Loaded.tsx'
import { Quote } from '../controls/text.tsx'
import { Badge, gradeLooks } from '../marks/Mark.tsx'
import { VerdictBadge } from '../marks/VerdictBadge.tsx'
import { Details, Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { KeptFindings } from './KeptFindings.tsx'
import { fullDate } from './periods.ts'

const caveatNames: Partial<Record<string, string>> = caveatWords

/** What the index kept of a session whose transcript can't be read. */
export function PastSheet({ session, onClose }: { session: PastSession; onClose: () => void }): ReactNode {
  const { id, kind, machine, repository, branch, title, sessionId, source, gone, lastActivityAt } = session
  const findings = useReply('pastFindings', { agentId: id })
  return (
    <Sheet
      title={repository}
      lead={`${gone ? 'Its transcript has been deleted' : `${machine} can’t be seen now`}. This is what Vantage kept.`}
      onClose={onClose}
    >
      <div className="card padded">
        <Details
          rows={[
            ['About', title && <Quote key="title" text={title} look="block" />],
            ['Branch', branch],
            ['Agent', `${agentWords[kind]} on ${machine}`],
            ['Last active', fullDate.format(lastActivityAt)],
            ['Session', sessionId],
            ['Read from', source],
          ]}
        />
      </div>
      <KeptFindings agentId={id}>
        <Loaded reply={findings} doing="Reading the index">
          {(found) => (
            <Section title="Claims">
              {found && found.claims.length > 0 ? (
                <Rows items={found.claims}>
                  {({ turn, verdict, sentence, why, caveats }) => (
                    <Row
                      title={<Quote text={withoutMarkdown(sentence)} look="block" />}
                      end={
                        verdict === 'verified' && caveats.length > 0 ? (
                          <Badge look={gradeLooks.qualified}>With a caveat</Badge>
                        ) : (
                          <VerdictBadge verdict={verdict} />
                        )
                      }
                    >
                      <Quote
                        text={[`Turn ${turn}. ${why}`, ...caveats.map((code) => caveatNames[code] ?? code)].join('\n')}
                        look="block"
                      />
                    </Row>
                  )}
                </Rows>
              ) : (
                <p className="card padded quiet">None was kept.</p>
              )}
            </Section>
          )}
        </Loaded>
      </KeptFindings>
    </Sheet>
  )
}
