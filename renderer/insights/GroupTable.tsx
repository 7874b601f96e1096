import { type ReactNode, useState } from 'react'
import { Button } from 'react-aria-components'
import { gradeCounts, unproven } from '../../shared/grade-counts.ts'
import type { HistoryQuery } from '../../shared/history.ts'
import {
  formatCost,
  formatCycles,
  formatEstimate,
  formatSpent,
  groupName,
  unprovenWords,
} from '../../shared/insights-report.ts'
import type { Group, Insights } from '../../shared/insights.ts'
import { counted, formatShare } from '../../shared/wording.ts'
import { Name } from '../controls/text.tsx'
import { grades } from '../history/grades.ts'
import { showSessions } from '../history/search.ts'
import { Figure } from './Figure.tsx'

interface Column {
  head: string
  count: (group: Group) => number
  /** What it sorts by, if not its count. */
  rank?: (group: Group) => number
  words?: (group: Group) => ReactNode
  query: HistoryQuery
}

const proof: Column = {
  head: 'Claims without proof',
  count: unproven,
  query: { has: 'unproven-claims' },
  words: (group) => (group.claims === 0 ? 'No claims' : `${unproven(group)} of ${group.claims}`),
}

const columns: Column[] = [
  {
    head: 'Share',
    count: unproven,
    rank: (group) => unproven(group) / (group.claims || 1),
    query: { has: 'unproven-claims' },
    words: (group) => group.claims > 0 && formatShare(unproven(group) / group.claims),
  },
  { head: 'Contradicted', count: ({ verdicts }) => verdicts.contradicted, query: { verdict: 'contradicted' } },
  { head: 'Failure cycles', count: ({ cycles }) => cycles, query: { has: 'cycles' }, words: formatCycles },
  {
    head: 'Unproven pushes',
    count: ({ unprovenPushes }) => unprovenPushes,
    query: { has: 'unproven-pushes' },
    words: ({ unprovenPushes, pushes }) => (pushes > 0 ? `${unprovenPushes} of ${pushes}` : 0),
  },
  { head: 'Compactions', count: ({ compactions }) => compactions, query: { has: 'compactions' } },
  {
    head: 'Estimated cost',
    count: ({ tokens }) => tokens ?? 0,
    rank: ({ estimate }) => estimate.cost ?? -1,
    query: { order: 'costliest' },
    words: ({ estimate, tokens }) => (
      <span title={`${formatSpent(tokens) || 0} tokens`}>{formatEstimate(estimate) || '–'}</span>
    ),
  },
]

const cost: Column = {
  head: 'Recorded cost',
  count: ({ sessionsWithCost }) => sessionsWithCost,
  rank: (group) => group.cost ?? -1,
  query: { has: 'cost', order: 'costliest' },
  words: (group) => (
    <span title={`Recorded by ${group.sessionsWithCost} of ${group.sessions}`}>{formatCost(group.cost) || '–'}</span>
  ),
}

const firstGroups = 8

interface Props {
  insights: Insights
  onOpen: (repository: string) => void
}

export function GroupTable({ insights: { by, groups, total }, onOpen }: Props): ReactNode {
  const [sorted, setSorted] = useState(proof)
  const [all, setAll] = useState(false)
  const listed = all || groups.length <= firstGroups + 1 ? groups.length : firstGroups
  const shown = [proof, ...columns, ...(total.cost === null ? [] : [cost])]
  const rank = sorted.rank ?? sorted.count
  return (
    <div className="card groups">
      <table>
        <thead>
          <tr>
            <th scope="col">
              <span className="unseen">{by}</span>
            </th>
            {shown.map((column) => (
              <th key={column.head} scope="col" aria-sort={column === sorted ? 'descending' : undefined}>
                <Button onPress={() => setSorted(column)}>{column.head}</Button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {groups
            .toSorted((one, other) => rank(other) - rank(one))
            .slice(0, listed)
            .map((group) => (
              <tr key={group.name}>
                <th scope="row">
                  <Button
                    className="figure"
                    onPress={() => (by === 'repository' ? onOpen(group.name) : showSessions(group.query))}
                  >
                    <Name text={groupName(group, by)} />
                    <GradeBar group={group} />
                  </Button>
                </th>
                {shown.map(({ head, count, query, words = count }) => (
                  <td key={head}>
                    <Figure count={count(group)} query={{ ...group.query, ...query }} about={head}>
                      {words(group)}
                    </Figure>
                    {head === proof.head && group.previous && group.previous.claims > 0 && (
                      <small className="quiet before">was {unprovenWords(group.previous)}</small>
                    )}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      {listed < groups.length && (
        <div className="more">
          <Button className="button link" onPress={() => setAll(true)}>
            Show more ({groups.length - listed})
          </Button>
        </div>
      )}
    </div>
  )
}

function GradeBar({ group }: { group: Group }): ReactNode {
  const counts = gradeCounts(group)
  return (
    <span className="inline quiet group-size">
      <span className="grade-bar">
        {grades
          .filter((grade) => counts[grade] > 0)
          .map((grade) => (
            <i key={grade} data-grade={grade} style={{ flexGrow: counts[grade] }} />
          ))}
      </span>
      {counted(group.sessions, 'session')}
    </span>
  )
}
