import { Gauge, Repeat, Scissors } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ContextSample } from '../../shared/audit.ts'
import { formatDuration } from '../../shared/duration.ts'
import type { Evidence } from '../../shared/evidence.ts'
import { contextWords, formatShare, formatTokens, limitSourceWords } from '../../shared/wording.ts'
import { Banner } from '../controls/Banner.tsx'
import { Empty } from '../controls/Empty.tsx'
import { formatMoment } from '../controls/time.tsx'
import { ContextMeter } from '../marks/ContextMeter.tsx'
import { Body, Details, Section } from '../page/PageFrame.tsx'
import { AuditPending } from './AuditPending.tsx'

export function ContextTab({ evidence }: { evidence: Evidence }): ReactNode {
  const {
    audit,
    agent: { context },
  } = evidence
  if (!audit) return <AuditPending evidence={evidence} />
  const { samples, peakTokens, peakHiddenShare, userWordsDroppedInTurn } = audit.pressure
  if (samples.length === 0)
    return (
      <Empty icon={Gauge} title="No token counts yet">
        They appear after the model’s first reply.
      </Empty>
    )
  const limit = context?.limitTokens ?? audit.pressure.limitTokens
  const timeLeft = context?.timeLeft ?? null
  return (
    <Body>
      {context?.overflowing && (
        <Banner tone="bad" icon={Gauge} title="About to overflow">
          Start a new session with a summary of where the work stands.
        </Banner>
      )}
      {userWordsDroppedInTurn !== null && (
        <Banner tone="warn" icon={Scissors} title={`Your own words were dropped in turn ${userWordsDroppedInTurn}`}>
          Repeat any requirement that still matters.
        </Banner>
      )}
      {context?.churning && (
        <Banner tone="warn" icon={Repeat} title="Requirements are probably being lost">
          This session compacts very often. Consider splitting the task.
        </Banner>
      )}
      <Section
        title={peakHiddenShare ? 'Tokens of history' : 'Tokens in the context'}
        note={
          peakHiddenShare
            ? 'This agent keeps its whole history, and hides from the model what does not fit under the limit.'
            : null
        }
        aside={context && <ContextMeter context={context} />}
      >
        <Chart samples={samples} peak={peakTokens} limit={limit} timeLeft={timeLeft} />
      </Section>
      <div className="card padded">
        <Details
          rows={[
            ['Now', context && contextWords(context)],
            ['Forecast', timeLeft !== null && `About ${formatDuration(timeLeft)} left at the recent rate`],
            [
              'Limit',
              context &&
                `${formatTokens(context.limitTokens)}, ${limitSourceWords[context.limitSource]}: ${context.limitWhy}`,
            ],
            ['Peak', `${formatTokens(peakTokens)} tokens`],
            ['Most history hidden', peakHiddenShare !== null && formatShare(peakHiddenShare)],
            ['Compactions', String(audit.figures.compactions)],
          ]}
        />
      </div>
    </Body>
  )
}

function Chart({
  samples,
  peak,
  limit,
  timeLeft,
}: {
  samples: ContextSample[]
  peak: number
  limit: number | null
  timeLeft: number | null
}): ReactNode {
  const first = samples[0]
  const last = samples.at(-1)
  if (!first || !last) return null
  // A distant forecast runs off the edge, so that the record keeps at least two thirds of the width.
  const end = last.at + Math.min(timeLeft ?? 0, (last.at - first.at) / 2)
  const top = Math.max(peak, limit ?? 0, 1) * 1.12
  const x = (at: number): number => (end > first.at ? ((at - first.at) / (end - first.at)) * 100 : 100)
  const y = (tokens: number): number => 100 - (tokens / top) * 100
  const line = `M0 ${y(first.usedTokens)}${samples.map(({ at, usedTokens }) => `L${x(at)} ${y(usedTokens)}`).join('')}`
  const scale = [0, (limit ?? peak) / 2, limit ?? peak].filter((tokens) => tokens === 0 || tokens > top / 12)
  if (limit !== null && peak > limit * 1.2) scale.push(peak)
  return (
    <figure className="card chart" aria-label={`Context over the session, with a peak of ${formatTokens(peak)} tokens`}>
      <div className="plot">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
          <path className="grid" d={scale.map((tokens) => `M0 ${y(tokens)}H100`).join('')} />
          <path className="area" d={`${line}V100H0z`} />
          <path className="used" d={line} />
          {limit !== null && <path className="limit" d={`M0 ${y(limit)}H100`} />}
          {limit !== null && timeLeft !== null && (
            <path
              className="used forecast"
              d={`M${x(last.at)} ${y(last.usedTokens)}L${x(last.at + timeLeft)} ${y(limit)}`}
            />
          )}
        </svg>
        {scale.map((tokens) => (
          <span key={tokens} className="scale" style={{ top: `${y(tokens)}%` }}>
            {formatTokens(tokens)}
          </span>
        ))}
        {limit !== null && (
          <span className="limit-label" style={{ top: `${y(limit)}%` }}>
            Limit
          </span>
        )}
      </div>
      <figcaption>
        <span>{formatMoment(first.at)}</span>
        <span>{timeLeft === null ? formatMoment(end) : `Dotted: forecast · ${formatMoment(end)}`}</span>
      </figcaption>
    </figure>
  )
}
