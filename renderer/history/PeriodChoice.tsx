import './history.css'
import { type ReactNode, useState } from 'react'
import { formatDay } from '../../shared/insights-report.ts'
import { Choice } from '../controls/Choice.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { type Span, spanOfDays, spanWords, usePeriods } from './periods.ts'

const other = 'Choose dates…'

/** The usual periods, and any range of days. */
export function PeriodChoice({ span, onChange }: { span: Span; onChange: (span: Span) => void }): ReactNode {
  const offered = usePeriods()
  const [choosing, setChoosing] = useState(false)
  const usual = offered.find(({ since, until }) => since === span.since && until === span.until)
  const current = usual ?? { label: spanWords(span), since: span.since, until: span.until }
  const periods = usual ? offered : [current, ...offered]
  return (
    <>
      <Choice
        label="Period"
        value={current.label}
        options={[...periods.map(({ label }) => label), other].map((label) => [label, label])}
        onChange={(chosen) => {
          const period = periods.find(({ label }) => label === chosen)
          if (period) onChange({ since: period.since, until: period.until })
          else setChoosing(true)
        }}
      />
      {choosing && <DatesSheet span={span} onChange={onChange} onClose={() => setChoosing(false)} />}
    </>
  )
}

function DatesSheet(props: { span: Span; onChange: (span: Span) => void; onClose: () => void }): ReactNode {
  const { span, onChange, onClose } = props
  const [first, setFirst] = useState(span.since === undefined ? '' : formatDay(span.since))
  const [last, setLast] = useState(span.until === undefined ? '' : formatDay(span.until - 1))
  async function run(): Promise<void> {
    onChange(spanOfDays(first, last))
    onClose()
  }
  return (
    <Sheet
      title="Choose dates"
      lead="Both days are included. Leave one empty for no limit."
      confirm={{ label: 'Show', run }}
      onClose={onClose}
    >
      <div className="dates">
        <label>
          First day
          <input
            className="box"
            type="date"
            max="9999-12-31"
            value={first}
            onChange={({ target }) => setFirst(target.value)}
          />
        </label>
        <label>
          Last day
          <input
            className="box"
            type="date"
            max="9999-12-31"
            value={last}
            onChange={({ target }) => setLast(target.value)}
          />
        </label>
      </div>
    </Sheet>
  )
}
