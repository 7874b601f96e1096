import './insights.css'
import { ChartColumn, Merge } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState, useSyncExternalStore } from 'react'
import { gradeCounts, unproven } from '../../shared/grade-counts.ts'
import {
  compared,
  formatCost,
  formatEstimate,
  formatSpent,
  gateSentences,
  groupName,
  previousGapWords,
} from '../../shared/insights-report.ts'
import type { Grouping, Insights } from '../../shared/insights.ts'
import { groupings } from '../../shared/vocabulary.ts'
import { counted, cycleCountWords, formatShare } from '../../shared/wording.ts'
import { cell } from '../bridge/cell.ts'
import { useReply } from '../bridge/reply.ts'
import { perform, request, saveFile } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { gradeNames, gradeQuery, grades } from '../history/grades.ts'
import { IndexStatus } from '../history/IndexStatus.tsx'
import { LeftOut } from '../history/LeftOut.tsx'
import { PeriodChoice } from '../history/PeriodChoice.tsx'
import { type Span, spanWords, usePeriods } from '../history/periods.ts'
import { showSessions } from '../history/search.ts'
import { SessionRow, Spent } from '../history/SessionRow.tsx'
import { Body, PageFrame, Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { goTo } from '../window/trail.ts'
import { CostTable } from './CostTable.tsx'
import { Figure } from './Figure.tsx'
import { GroupTable } from './GroupTable.tsx'
import { RepositorySheet } from './RepositorySheet.tsx'

/** The chart library is larger than the rest of the window, so only this page loads it. */
const ClaimsChart = lazy(async () => ({ default: (await import('./ClaimsChart.tsx')).ClaimsChart }))

/** Outlives the page, so that Back finds it as it was left. */
const chosen = cell<{ period?: Span; by: Grouping }>({ by: 'repository' })

export function InsightsPage(): ReactNode {
  const { snapshot, settings } = useView()
  const { period, by } = useSyncExternalStore(chosen.subscribe, chosen.get)
  const periods = usePeriods()
  const { since, until } = period ?? periods.find(({ label }) => label === 'Past 7 days') ?? {}
  const reply = useReply('insights', { since, until, by }, [snapshot.index?.revision, settings.privacy])
  const choosePeriod = (next: Span): void => chosen.set({ by, period: next })
  const [opened, setOpened] = useState<string | null>(null)
  const [merged, setMerged] = useState<{ name: string; into: string } | null>(null)
  const groups = reply.value?.groups ?? []
  const group = groups.find(({ name }) => name === opened)
  const merge = (name: string, into?: string): void =>
    perform(async () => {
      await request('editConfig', [{ path: ['repositories', 'merge', name], value: into }])
      setMerged(into === undefined ? null : { name, into })
      if (into !== undefined) setOpened(null)
      reply.reload()
    })
  return (
    <PageFrame
      title="Insights"
      subtitle={since === undefined && until === undefined ? 'Every session in History' : spanWords({ since, until })}
      tools={
        <>
          <PeriodChoice span={{ since, until }} onChange={choosePeriod} />
          <Button onPress={() => saveFile('exportInsights', { since, until, by })}>Export Markdown…</Button>
        </>
      }
    >
      <IndexStatus />
      <LeftOut since={since} until={until} />
      {merged && (
        <Banner
          icon={Merge}
          title={`${merged.name} now counts as ${merged.into}`}
          action={<Button onPress={() => merge(merged.name)}>Undo</Button>}
        />
      )}
      {group && (
        <RepositorySheet
          group={group}
          others={groups.flatMap(({ name }) => (name === opened ? [] : name)).sort()}
          onMerge={merge}
          onClose={() => setOpened(null)}
        />
      )}
      <Loaded reply={reply} doing="Counting">
        {(insights) =>
          insights.total.sessions === 0 ? (
            <Empty
              icon={ChartColumn}
              title="No sessions in this period"
              action={(since ?? until) !== undefined && <Button onPress={() => choosePeriod({})}>Show all time</Button>}
            />
          ) : (
            <Body>
              <Summary insights={insights} />
              <Comparison insights={insights} />
              <Section
                title="Breakdown"
                note={`A claim without proof is unverified or contradicted.${by === 'repository' ? ' Click a repository for its causes and its gate.' : ''}`}
                aside={
                  <Choice
                    label="Group by"
                    value={by}
                    options={groupings.map((each) => [each, `By ${each}`])}
                    onChange={(next) => chosen.set({ period, by: next })}
                  />
                }
              >
                <GroupTable insights={insights} onOpen={setOpened} />
              </Section>
              <CostTable insights={insights} />
              <Costliest insights={insights} />
              <Gates insights={insights} />
            </Body>
          )
        }
      </Loaded>
    </PageFrame>
  )
}

function Comparison({ insights: { total, previous } }: { insights: Insights }): ReactNode {
  return (
    previous && (
      <Section
        title={`Against ${spanWords(previous)}`}
        note={previous.gaps.length > 0 ? previousGapWords(previous.gaps) : undefined}
      >
        <dl className="card comparison">
          {compared.map(([label, words]) => (
            <div key={label}>
              <dt className="quiet">{label}</dt>
              <dd>
                <strong>{words(total)}</strong>
              </dd>
              <dd className="quiet">Before: {words(previous.total)}</dd>
            </div>
          ))}
        </dl>
      </Section>
    )
  )
}

function Summary({ insights }: { insights: Insights }): ReactNode {
  const { total, groups, by, step, intervals } = insights
  const { query, claims, sessions, cycles, cost, tokens } = total
  const counts = gradeCounts(total)
  const [worst, second] = groups
  return (
    <div className="card insights-summary">
      <h2>
        {claims === 0 ? (
          'No agent claimed to be done'
        ) : (
          <Figure count={unproven(total)} query={{ ...query, has: 'unproven-claims' }}>
            {unproven(total)} of {counted(claims, 'claim')} had no proof
          </Figure>
        )}
      </h2>
      {worst && second && unproven(worst) > 0 && (
        <p>
          <Figure count={unproven(worst)} query={{ ...worst.query, has: 'unproven-claims' }}>
            <strong>
              <bdi>{groupName(worst, by)}</bdi>
            </strong>{' '}
            {unproven(second) === unproven(worst) ? 'ties for the most' : `is the ${by} with the most`}:{' '}
            {unproven(worst)} of its {counted(worst.claims, 'claim')}
          </Figure>
        </p>
      )}
      <p className="totals">
        <Figure count={sessions} query={query}>
          {counted(sessions, 'session')}
        </Figure>
        <Figure count={cycles} query={{ ...query, has: 'cycles' }}>
          {cycleCountWords(total)}
        </Figure>
        <Figure count={total.unprovenPushes} query={{ ...query, has: 'unproven-pushes' }}>
          {counted(total.unprovenPushes, 'unproven push', 'unproven pushes')}
        </Figure>
        {tokens !== null && (
          <Figure count={tokens} query={{ ...query, order: 'costliest' }}>
            {formatSpent(tokens)} tokens
          </Figure>
        )}
        {cost !== null && (
          <Figure count={total.sessionsWithCost} query={{ ...query, has: 'cost', order: 'costliest' }}>
            {formatCost(cost)} recorded
          </Figure>
        )}
      </p>
      {claims > 0 && (
        <>
          <div className="claims-chart">
            <Suspense>
              <ClaimsChart step={step} intervals={intervals} />
            </Suspense>
          </div>
          <div className="grade-legend">
            {grades.toReversed().map((grade) => (
              <Figure key={grade} count={counts[grade]} query={{ ...query, ...gradeQuery(grade) }}>
                <span className="inline">
                  <i className="swatch" data-grade={grade} />
                  {gradeNames[grade]}
                </span>
                <strong>{counts[grade]}</strong>
                <span className="quiet">{formatShare(counts[grade] / claims)}</span>
              </Figure>
            ))}
          </div>
        </>
      )}
    </div>
  )
}

function Costliest({ insights: { costliest, total } }: { insights: Insights }): ReactNode {
  return (
    costliest.length > 0 && (
      <Section
        title="Costliest sessions"
        aside={
          <Button look="link" onPress={() => showSessions({ ...total.query, order: 'costliest' })}>
            Show all
          </Button>
        }
      >
        <Rows items={costliest.slice(0, 5)} keyOf={({ id }) => id}>
          {(session) => (
            <SessionRow session={session}>
              {session.cost === null && session.estimate.cost !== null && (
                <span className="spent" title="Estimated at list prices">
                  {formatEstimate(session.estimate)}
                </span>
              )}
              <Spent session={session} />
            </SessionRow>
          )}
        </Rows>
      </Section>
    )
  )
}

function Gates({ insights: { gates, total } }: { insights: Insights }): ReactNode {
  const sentences = gateSentences(gates)
  return (
    <Section title="Gates on this machine">
      <div className="card padded">
        {sentences.length > 0 ? (
          <Row
            title={sentences.join(' ')}
            end={<Button onPress={() => showSessions({ ...total.query, has: 'stops' })}>Show sessions</Button>}
          />
        ) : (
          <Row
            title="No gate stopped anything in this period."
            end={<Button onPress={() => goTo({ type: 'gates' })}>Open Gates</Button>}
          />
        )}
      </div>
    </Section>
  )
}
