/** A session's audit as a post-mortem. */
import type { Report, SessionAudit } from '../../shared/audit.ts'
import { markWords } from '../../shared/correction.ts'
import { causeSection } from './causes.ts'
import { doneWhenSection } from './done-when.ts'
import { cycleSections, otherClaims } from './episodes.ts'
import { findingsOf, hasFindings } from './findings.ts'
import { promptingSection, systemicSection } from './habits.ts'
import { timelineSection } from './phases.ts'
import { recommendationSection } from './recommendations.ts'
import { link, list, projectOf, type Section, section, strong } from './spans.ts'
import { cleanSummary, summary } from './summary.ts'

function correctionSection({ corrections = [] }: SessionAudit): Section[] {
  const items = corrections.map(({ turn, mark, quote, position }) => [
    strong(markWords[mark]),
    ' (',
    link(`turn ${turn}`, position),
    `): “${quote}”`,
  ])
  return section('Corrected by the user', list(items))
}

export function reportOf(audit: SessionAudit): Report {
  const title = `Session report: ${projectOf(audit)}`
  const findings = findingsOf(audit)
  if (!hasFindings(findings))
    return { title, sections: [cleanSummary(audit), ...correctionSection(audit), ...doneWhenSection(audit)] }
  const sections = [
    summary(findings),
    correctionSection(audit),
    doneWhenSection(audit),
    cycleSections(findings),
    otherClaims(findings),
    causeSection(findings),
    promptingSection(findings),
    systemicSection(findings),
    recommendationSection(findings),
    timelineSection(findings),
  ]
  return { title, sections: sections.flat() }
}
