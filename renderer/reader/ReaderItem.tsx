import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TranscriptEntry } from '../../shared/evidence.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Quote } from '../controls/text.tsx'
import { formatMoment } from '../controls/time.tsx'
import { FindingMark } from './FindingMark.tsx'
import type { Item } from './items.ts'
import { Markdown } from './Markdown.tsx'
import type { Finding } from './marks.ts'

interface Props {
  item: Item
  /** The row that a link or a search led to. */
  cited: boolean
  /** A sub-agent's transcript has no turns. */
  turn: number | undefined
  findings: Finding[]
  speakers: Record<'user' | 'agent', string>
  /** The session's folder, which is left off the paths below it. */
  cwd: string
}

export function ReaderItem({ item, cited, turn, findings, speakers, cwd }: Props): ReactNode {
  const { role, label, text } = item.entry
  const marks = (wanted: (finding: Finding) => boolean): ReactNode =>
    findings.filter(wanted).map((finding, index) => <FindingMark key={index} finding={finding} />)
  const [badges, claims] = [marks(({ kind }) => kind !== 'claim'), marks(({ kind }) => kind === 'claim')]
  if (role === 'tool' || role === 'result') {
    return (
      <>
        <Call item={item} cited={cited} cwd={cwd} badges={badges} />
        {claims}
      </>
    )
  }
  return (
    <>
      <div className="reader-head">
        <strong>{role === 'system' ? label : speakers[role]}</strong>
        {turn !== undefined && role !== 'system' && <span className="reader-turn">Turn {turn}</span>}
        {badges}
        <Place entry={item.entry} />
      </div>
      {role === 'agent' ? <Markdown text={text} /> : text && <Quote look="block" text={text} />}
      {claims}
    </>
  )
}

function Place({ entry: { at, position } }: { entry: TranscriptEntry }): ReactNode {
  return (
    <span className="reader-place">
      {[at > 0 && formatMoment(at), position.line !== null && `line ${position.line}`].filter(Boolean).join(' · ')}
    </span>
  )
}

function Call({
  item: { entry, results },
  cited,
  cwd,
  badges,
}: Pick<Props, 'item' | 'cited' | 'cwd'> & { badges: ReactNode }): ReactNode {
  const [chosen, setChosen] = useState<boolean | null>(null)
  const open = chosen ?? cited
  const outputs = entry.role === 'result' ? [entry] : results
  const last = outputs.at(-1)
  const brief = entry.text.slice(0, 400)
  const changes = entry.diff?.split('\n') ?? []
  const count = (sign: string): number => changes.filter((line) => line.startsWith(sign)).length
  return (
    <>
      <button type="button" className="reader-call" aria-expanded={open} onClick={() => setChosen(!open)}>
        <ChevronRight className="chevron" />
        {entry.label !== 'Tool' && <span className="reader-kind">{entry.label}</span>}
        <Quote code text={cwd.length > 1 ? brief.replaceAll(`${cwd}/`, '') : brief} />
        {count('+') > 0 && <span data-tone="good">+{count('+')}</span>}
        {count('-') > 0 && <span data-tone="bad">−{count('-')}</span>}
        {badges}
        {/* An exit status alone is no verdict: `git diff` and `grep` exit 1 when all is well. */}
        {last && last !== entry && !/^(Result|Exit 0)$/.test(last.label) && <span data-tone="quiet">{last.label}</span>}
        {entry.position.line !== null && <span className="reader-place">line {entry.position.line}</span>}
      </button>
      {open && (
        <div className="reader-detail">
          {entry.role === 'tool' &&
            (entry.diff ? <Diff lines={changes} /> : <Quote code look="block" text={entry.text} />)}
          {outputs.map((output, index) => (
            <div key={index} className="reader-output">
              <div className="reader-head">
                <strong>{output.label}</strong>
                <Place entry={output} />
              </div>
              {output.text && <Quote code look="block" text={output.text} />}
            </div>
          ))}
        </div>
      )}
    </>
  )
}

const signTones: Record<string, string> = { '+': 'good', '-': 'bad', '*': 'quiet' }

function Diff({ lines }: { lines: string[] }): ReactNode {
  if (usePrivacy()) return <Quote text="" />
  return (
    <div className="reader-diff mono">
      {lines.map((line, index) => (
        <bdi key={index} className="passage" data-tone={signTones[line.charAt(0)]}>
          {line.replace(/^\*/, '')}
        </bdi>
      ))}
    </div>
  )
}
