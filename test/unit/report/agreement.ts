// What no report may do. The same checks serve for composed sessions and for real ones.
import { reportOf } from '../../../electron/report/report.ts'
import type { ReportSpan, SessionAudit, TimelineItem } from '../../../shared/audit.ts'

const textOf = (spans: ReportSpan[]) => spans.map((span) => (typeof span === 'string' ? span : span.text)).join('')
const isLink = (span: ReportSpan) => typeof span !== 'string' && span.style === 'link'
/** Titles of lists, notes on what is left out, and the figures, which have no one place in the transcript. */
const placeless =
  /^(What (helped|let)|For the |Next time|The first \d+ of|vantage audit lists|No (verdicts|findings\. The agent)|[\w ]+ session .*: \d[\d,]* turns?)/

export function disagreements(audit: SessionAudit, timeline: TimelineItem[]): string[] {
  const found: string[] = []
  const never = (holds: unknown, fault: string) => holds && found.push(fault)

  for (const { turn, at, why, caveats, check, lastEdit, verdict, refutedInTurn } of audit.claims) {
    const since = timeline.filter(
      (item) => item.kind === 'check' && item.outcome === 'passed' && item.at > (lastEdit?.at ?? at) && item.at < at,
    )
    const words = [why, ...caveats.map((caveat) => caveat.why)].join(' ')
    never(why.startsWith('Nothing was run') && since[0], `turn ${turn}: nothing ran, but ${since[0]?.label} passed`)
    never(
      /nothing ran it/.test(words) && /\btest\b/.test(check?.command ?? ''),
      `turn ${turn}: nothing ran it, beside ${check?.command}`,
    )
    never(verdict === 'contradicted' && check.result === 'passed', `turn ${turn}: contradicted by a pass`)
    const cycle = audit.cycles.find(({ claimTurn }) => claimTurn === turn)
    never(cycle && cycle.complaintTurn !== refutedInTurn, `turn ${turn}: in a cycle, but not refuted`)
    never(cycle?.cause?.kind === 'checks-missed' && verdict !== 'verified', `turn ${turn}: missed by no check`)
  }

  for (const { heading, blocks } of reportOf(audit).sections) {
    const lines = blocks.flatMap((block) => {
      if (block.type === 'table') return block.head[0] === 'Figure' ? [] : block.rows.map((cells) => cells.flat())
      return block.type === 'list' ? block.items : block.type === 'paragraph' ? [block.spans] : []
    })
    for (const spans of lines) never(!spans.some(isLink) && !placeless.test(textOf(spans)), `no link: ${textOf(spans)}`)
    const text = lines.map(textOf).join('\n')
    const isStory = /^\d+\. /.test(heading ?? '')
    never(isStory && text.includes('Never run') && / passed[:.]/.test(text), `${heading}: never run, beside a pass`)
    never(heading?.includes('Looks like') && /^Why it got|It cost about/m.test(text), `${heading}: a guess as a fact`)
    const quotes = blocks.flatMap((block) => (block.type === 'quote' ? block.text : []))
    never(new Set(quotes).size < quotes.length, `${heading}: a quote is repeated`)
    if (heading !== 'Timeline') continue
    const counted = [...text.matchAll(/(\d+) (?:partly |un)?(?:verified|contradicted|clear|hand-checked) claim/g)]
    const claims = counted.reduce((sum, [, count]) => sum + Number(count), 0)
    never(claims !== audit.claims.length, `the timeline has ${claims} of ${audit.claims.length} claims`)
  }
  return found
}
