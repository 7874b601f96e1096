import type { ReactNode } from 'react'
import { oneLine } from '../../shared/excerpt.ts'
import type { IssueLink } from '../../shared/issue.ts'
import { send } from '../bridge/requests.ts'

type Issue = Pick<IssueLink, 'number' | 'url'> & Partial<IssueLink>

export function IssueChip({ issue, tabIndex }: { issue: Issue; tabIndex?: number }): ReactNode {
  const guess = issue.certain === false
  const label = `Open issue ${issue.number}${guess ? ' (a guess)' : ''}`
  return (
    <button
      className="issue-chip"
      data-guess={guess}
      data-closed={issue.state === 'closed'}
      aria-label={label}
      title={oneLine([label, issue.title, issue.why].filter(Boolean).join(' · '))}
      tabIndex={tabIndex}
      onClick={(event) => {
        event.stopPropagation()
        send('openLink', { url: issue.url })
      }}
    >
      #{issue.number}
      {guess && '?'}
    </button>
  )
}
