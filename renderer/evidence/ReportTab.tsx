import { EyeOff, Share } from 'lucide-react'
import { type ReactNode, use } from 'react'
import type { ReportBlock, ReportSpan } from '../../shared/audit.ts'
import type { Position } from '../../shared/events.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { plainText } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { useReply } from '../bridge/reply.ts'
import { saveFile } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Quote } from '../controls/text.tsx'
import { Body } from '../page/PageFrame.tsx'
import { AuditPending } from './AuditPending.tsx'
import { OpenTranscript, SourceLink } from './SourceLink.tsx'

export function ReportTab({ evidence }: { evidence: Evidence }): ReactNode {
  if (usePrivacy())
    return (
      <Empty icon={EyeOff} title="The report is hidden">
        It quotes the transcript. Turn off privacy mode in Settings to read it.
      </Empty>
    )
  if (!evidence.audit) return <AuditPending evidence={evidence} />
  const { turns, claims } = evidence.audit
  return <Report agentId={evidence.agent.id} revision={[turns.length, claims.length, evidence.agent.state]} />
}

function Report({ agentId, revision }: { agentId: string; revision: unknown }): ReactNode {
  const report = useReply('report', { agentId }, revision)
  return (
    <Loaded reply={report} doing="Writing the report">
      {({ title, sections }) => (
        <Body>
          <article className="report">
            <div className="report-head">
              <h2>{plainText(title)}</h2>
              <Button icon={Share} onPress={() => saveFile('exportReport', { agentId })}>
                Export Markdown…
              </Button>
            </div>
            {sections.map(({ heading, level, blocks }, index) => (
              <section key={index}>
                {heading && (level === 2 ? <h3>{heading}</h3> : <h4>{heading}</h4>)}
                {blocks.map((block, place) => (
                  <Block key={place} block={block} />
                ))}
              </section>
            ))}
          </article>
        </Body>
      )}
    </Loaded>
  )
}

function PlaceLink({ text, position }: { text: string; position: Position }): ReactNode {
  const open = use(OpenTranscript)
  return (
    <Button look="link" onPress={() => open?.(position)}>
      {text}
    </Button>
  )
}

function drawn(spans: ReportSpan[]): ReactNode {
  return spans.map((span, index) => {
    if (typeof span === 'string') return plainText(span)
    const text = plainText(span.text)
    if (span.style === 'link') return <PlaceLink key={index} text={text} position={span.position} />
    return span.style === 'code' ? <code key={index}>{text}</code> : <strong key={index}>{text}</strong>
  })
}

function Block({ block }: { block: ReportBlock }): ReactNode {
  switch (block.type) {
    case 'paragraph':
      return <p>{drawn(block.spans)}</p>
    case 'quote':
      return (
        <blockquote>
          <div className="inline quiet">
            {block.speaker}
            <SourceLink position={block.position} />
          </div>
          <Quote look="block" text={block.text} />
        </blockquote>
      )
    case 'list': {
      const List = block.ordered ? 'ol' : 'ul'
      return (
        <List>
          {block.items.map((spans, index) => (
            <li key={index}>{drawn(spans)}</li>
          ))}
        </List>
      )
    }
    case 'table':
      return (
        <table>
          {block.head.some(Boolean) && (
            <thead>
              <tr>
                {block.head.map((text, index) => (
                  <th key={index}>{text}</th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {block.rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((spans, index) => (
                  <td key={index}>{drawn(spans)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )
    default:
      return unreachable(block)
  }
}
