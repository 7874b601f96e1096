import type { ReactNode } from 'react'
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts'
import { gradeCounts } from '../../shared/grade-counts.ts'
import type { Insights, Interval } from '../../shared/insights.ts'
import { counted } from '../../shared/wording.ts'
import { gradeNames, gradeQuery, grades } from '../history/grades.ts'
import { spanWords } from '../history/periods.ts'
import { showSessions } from '../history/search.ts'

const weekday = new Intl.DateTimeFormat(undefined, { weekday: 'short' })
const date = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const axis = { axisLine: false, tickLine: false, tick: { fill: 'var(--quiet)', fontSize: 11 } }

export function ClaimsChart({ step, intervals }: Pick<Insights, 'step' | 'intervals'>): ReactNode {
  const labels = step === 'day' && intervals.length <= 7 ? weekday : date
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      aria-label={`Claims by grade, each ${step}`}
      data={intervals.map((interval) => ({ since: interval.since, ...gradeCounts(interval) }))}
      margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
      maxBarSize={40}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="since" tickFormatter={(since: number) => labels.format(since)} minTickGap={24} {...axis} />
      <YAxis allowDecimals={false} width={32} tickCount={4} {...axis} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: 'var(--fill)' }}
        content={({ label }) => <Counts interval={intervals.find(({ since }) => since === label)} />}
      />
      {grades.map((grade) => (
        <Bar
          key={grade}
          dataKey={grade}
          stackId="claims"
          fill={`var(--${grade})`}
          isAnimationActive={false}
          onClick={({ payload }: { payload?: { since: number } }) => {
            const clicked = intervals.find(({ since }) => since === payload?.since)
            if (clicked) showSessions({ since: clicked.since, until: clicked.until, ...gradeQuery(grade) })
          }}
        />
      ))}
    </BarChart>
  )
}

function Counts({ interval }: { interval?: Interval }): ReactNode {
  if (!interval) return null
  const counts = gradeCounts(interval)
  return (
    <output className="chart-tip">
      <strong>{spanWords(interval)}</strong>
      <span className="quiet">{counted(interval.claims, 'claim')}</span>
      {grades
        .filter((grade) => counts[grade] > 0)
        .map((grade) => (
          <span key={grade} className="inline">
            <i className="swatch" data-grade={grade} />
            {counts[grade]} {gradeNames[grade].toLowerCase()}
          </span>
        ))}
    </output>
  )
}
