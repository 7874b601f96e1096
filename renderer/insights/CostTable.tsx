import type { ReactNode } from 'react'
import { costCells, costHeads, costSentences } from '../../shared/insights-report.ts'
import type { Insights } from '../../shared/insights.ts'
import { Name } from '../controls/text.tsx'
import { Section } from '../page/PageFrame.tsx'

export function CostTable({ insights: { models, total } }: { insights: Insights }): ReactNode {
  return (
    models.length > 0 && (
      <Section title="Estimated cost" note={costSentences(total).join(' ')}>
        <div className="card groups costs">
          <table>
            <thead>
              <tr>
                {['Model', ...costHeads].map((head) => (
                  <th key={head} scope="col">
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {models.map((each) => (
                <tr key={each.model}>
                  <th scope="row">
                    <Name text={each.model} />
                  </th>
                  {costCells(each).map((cell, place) => (
                    <td key={place}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Section>
    )
  )
}
