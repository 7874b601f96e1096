import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Finding, HistoryQuery } from '../../shared/history.ts'
import { agentKinds, verdicts } from '../../shared/vocabulary.ts'
import { agentWords, verdictWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { PeriodChoice } from './PeriodChoice.tsx'
import { setQuery } from './search.ts'

const findingWords: Record<Finding, string> = {
  claims: 'With claims',
  'unproven-claims': 'With claims without proof',
  caveats: 'With a caveat',
  cycles: 'With failure cycles',
  'unproven-pushes': 'With unproven pushes',
  compactions: 'With compactions',
  cost: 'With a cost',
  stops: 'Stopped by a gate',
}

export function isFiltered(query: HistoryQuery): boolean {
  return Object.entries(query).some(([key, value]) => key !== 'text' && value !== undefined)
}

export function Filters({ query, revision }: { query: HistoryQuery; revision: unknown }): ReactNode {
  const choices = useReply('historyChoices', { repository: query.repository }, revision).value
  const change = (part: HistoryQuery): void => setQuery({ ...query, ...part })
  const { repository, branch, issue, machine, verdict, kind, model, has, order } = query
  const { repositories = [], branches = [], issues = [], machines = [] } = choices ?? {}
  const removable = (label: string, without: HistoryQuery): ReactNode => (
    <span className="filter" data-set>
      <Button aria-label={`Remove filter: ${label}`} onPress={() => change(without)}>
        {label}
        <X />
      </Button>
    </span>
  )
  return (
    <div className="filters">
      <span className="filter" data-set={(query.since ?? query.until) !== undefined || undefined}>
        <PeriodChoice span={query} onChange={change} />
      </span>
      <Filter
        label="Repository"
        value={repository}
        among={repositories}
        onChange={(next) => change({ repository: next, branch: undefined, issue: undefined })}
      />
      <Filter label="Branch" value={branch} among={branches} onChange={(next) => change({ branch: next })} />
      <Filter
        label="Issue"
        value={issue}
        among={issues}
        words={(number) => `#${number}`}
        onChange={(next) => change({ issue: next })}
      />
      <Filter
        label="Machine"
        value={machine}
        among={machines.length > 1 ? machines : []}
        onChange={(next) => change({ machine: next })}
      />
      <Filter
        label="Agent"
        value={kind}
        among={agentKinds}
        words={(each) => agentWords[each]}
        onChange={(next) => change({ kind: next })}
      />
      <Filter
        label="Verdict"
        value={verdict}
        among={verdicts}
        words={(each) => verdictWords[each]}
        onChange={(next) => change({ verdict: next })}
      />
      {model !== undefined && removable(model || 'Unknown model', { model: undefined })}
      {has && removable(findingWords[has], { has: undefined })}
      {order === 'costliest' && removable('Costliest first', { order: undefined })}
      {isFiltered(query) && (
        <Button look="link" onPress={() => setQuery({ text: query.text })}>
          Clear filters
        </Button>
      )}
    </div>
  )
}

interface FilterProps<Value> {
  label: string
  value: Value | undefined
  among: readonly Value[]
  words?: (value: Value) => string
  onChange: (value: Value | undefined) => void
}

/** Left out while there is nothing to choose. */
function Filter<Value extends string | number>({
  label,
  value,
  among,
  words = String,
  onChange,
}: FilterProps<Value>): ReactNode {
  const values = [...new Set(value === undefined ? among : [...among, value])]
  return (
    values.length > 0 && (
      <span className="filter" data-set={value !== undefined || undefined}>
        <Choice
          label={label}
          value={String(value ?? '')}
          options={[['', `Any ${label.toLowerCase()}`], ...values.map((each) => [String(each), words(each)] as const)]}
          onChange={(chosen) => onChange(values.find((each) => String(each) === chosen))}
        />
      </span>
    )
  )
}
