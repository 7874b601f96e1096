/** Two lines and one badge: what the session is about, then where it is and how it stands. */
import { BellDot, BellOff, type LucideIcon, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import { sentBackWords } from '../../shared/actions.ts'
import type { Claim } from '../../shared/audit.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import type { AgentView, Snapshot } from '../../shared/snapshot.ts'
import { attentionWords, counted, outcomeWords, retriedWords, reviewWords, stateWords } from '../../shared/wording.ts'
import { canStop } from '../actions/Stop.tsx'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { Age, formatMoment } from '../controls/time.tsx'
import { ContextMeter, contextTone } from '../marks/ContextMeter.tsx'
import { doneWhenNote } from '../marks/DoneWhenLine.tsx'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, type Look, Mark, verdictLooks } from '../marks/Mark.tsx'
import { WorkBadge } from '../marks/WorkBadge.tsx'
import { type AgentEntry, isOver } from './entries.ts'
import { type Intents, snoozedUntil } from './intents.ts'
import { RowActions } from './RowActions.tsx'

/** The box under a row, in which the agent is answered. */
export interface Drawer {
  open: boolean
  toggle: () => void
}

interface Props {
  entry: AgentEntry
  snapshot: Snapshot
  intents: Intents
  drawer?: Drawer
}

/** The repository and worktree, and the machine, without what the row's heading already says. */
function whereWords(
  { agent: { project, worktree, machine }, place, nested }: AgentEntry,
  { machines }: Snapshot,
): string {
  if (nested) return worktree ?? ''
  const folder = [place !== 'repository' && project, worktree].filter(Boolean).join('/')
  const several = machines.filter(({ visibility }) => visibility.state !== 'not-watched').length > 1
  return [folder, several && place !== 'machine' && machine].filter(Boolean).join(' on ')
}

export function AgentRow({ entry, snapshot, intents, drawer }: Props): ReactNode {
  const { agent, place } = entry
  const { id, state, attention, sharesTreeWith } = agent
  const title = usePrivacy() ? null : agent.title
  const where = whereWords(entry, snapshot)
  const [look, claim] = [lookOf(entry), openClaim(agent)]
  const asks = state === 'needs-you'
  const signs: [LucideIcon, string | false][] = [
    [Users, sharesTreeWith.length > 0 && `Shares its working tree with ${counted(sharesTreeWith.length, 'agent')}`],
    [BellDot, snapshot.awaited.includes(id) && 'You will hear when it finishes'],
    [BellOff, snoozedUntil(snapshot, { type: 'agent', id }) !== null && 'Snoozed'],
  ]
  const stop = canStop(agent) ? drawer?.toggle : undefined
  const reply = drawer && !asks && !stop ? { label: claim ? 'Send back' : 'Reply', run: drawer.toggle } : undefined
  return (
    <>
      <Mark {...look} />
      <div className="row-line">
        <Name text={title ?? [agent.label, agent.branch].filter(Boolean).join(' · ')} className="row-title" />
        {agent.issue && <IssueChip issue={agent.issue} tabIndex={-1} />}
        <span className="row-end">
          {signs.map(
            ([Icon, words]) =>
              words && (
                <span key={words} title={words}>
                  <Icon aria-label={words} />
                </span>
              ),
          )}
          <Age at={place === 'needs-you' && attention ? attention.since : agent.since} />
        </span>
        <RowActions intents={intents} reply={reply} stop={stop} />
      </div>
      <div className="row-line">
        {where && <Name text={where} className="row-where" />}
        <StateLine agent={agent} drawer={drawer} />
        <span className="row-badge" data-marked={claim !== null && look === verdictLooks[claim.verdict]}>
          {asks && drawer ? (
            <Button
              look="link"
              aria-expanded={drawer.open}
              onPress={drawer.toggle}
              excludeFromTabOrder
              preventFocusOnPress
            >
              {drawer.open ? 'Hide' : attention?.cause === 'dialog' ? 'Show…' : 'Answer…'}
            </Button>
          ) : (
            place !== 'needs-you' && <RowBadge entry={entry} />
          )}
        </span>
      </div>
    </>
  )
}

function openClaim({ review, audit }: AgentView): Claim | null {
  return (review.some(({ kind }) => kind === 'claim') && audit?.unproven) || null
}

/** Under To review, an agent at rest is marked by what there is to see: its verdict, or a dot for an unread reply. */
function lookOf({ agent, place }: AgentEntry): Look {
  if (place !== 'review' || (agent.state !== 'idle' && agent.state !== 'ended')) return agentLook(agent)
  const claim = openClaim(agent)
  if (claim) return verdictLooks[claim.verdict]
  return agent.review.some(({ kind }) => kind === 'push') ? verdictLooks.unverified : { shape: 'stop', tone: 'busy' }
}

/** Of a claim and the context, whichever matters more now. */
function RowBadge({ entry: { agent, work } }: { entry: AgentEntry }): ReactNode {
  const { audit, state } = agent
  const context = isOver(agent) || state === 'unknown' ? null : agent.context
  const pressing = context && (contextTone(context) !== 'quiet' || context.churning)
  const claim = openClaim(agent) ?? (!pressing && audit?.claim && !audit.claim.answered ? audit.claim : null)
  // A verified claim says nothing of a conflict, a failed push or a review.
  if (claim?.verdict === 'verified' && work?.state === 'needs-round') return <WorkBadge item={work} />
  if (claim) return <GradeBadge claim={claim} />
  // At rest, its last words, which may be an offer, need the room more.
  return context && (pressing || state !== 'idle') && <ContextMeter context={context} />
}

/** The claim, and then the question with which the same turn closed. */
function claimWords({ sentence, turn }: Claim, { activity, audit, state }: AgentView): string {
  const words = withoutMarkdown(sentence)
  const asks = state === 'idle' && turn === audit?.turns && activity !== null && /[?？؟]$/.test(activity)
  return asks && !words.includes(activity) ? `${words} ${activity}` : words
}

const ordinals = ['Third', 'Fourth', 'Fifth']

/** After two failure cycles in a row, unless a command already decides. */
function proofOffer({ audit, state }: AgentView): string | null {
  const claim = audit?.claim
  if (!claim || claim.answered || claim.attempt < 3 || (state !== 'idle' && state !== 'ended')) return null
  if ((audit.doneWhen ?? claim.doneWhen)?.commands.length) return null
  const ordinal = ordinals[claim.attempt - 3]
  return `${ordinal ? `${ordinal} attempt` : `Attempt ${claim.attempt}`}. Make it prove this?`
}

function StateLine({ agent, drawer }: { agent: AgentView; drawer?: Drawer }): ReactNode {
  const { attention, lastKnown, problem, state } = agent
  if (state === 'unknown') {
    return (
      <>
        <Name className="row-state" text={problem && !lastKnown ? 'Unreadable' : stateWords.unknown} />
        {lastKnown ? (
          <span className="name row-text-end">
            last known: {stateWords[lastKnown.state].toLowerCase()}, <Age at={lastKnown.at} ago />
          </span>
        ) : (
          problem && <Name text={problem} className="row-text-end" />
        )}
      </>
    )
  }
  const offer = !attention && proofOffer(agent)
  if (offer) {
    return drawer ? (
      <Button look="link" aria-expanded={drawer.open} onPress={drawer.toggle} excludeFromTabOrder preventFocusOnPress>
        {offer}
      </Button>
    ) : (
      <Name className="row-state" text={offer} />
    )
  }
  const claim = openClaim(agent)
  const latest = claim ?? (agent.audit?.claim?.answered ? null : agent.audit?.claim)
  const doneWhen = !attention && state !== 'working' && (latest?.doneWhen ?? agent.audit?.doneWhen)
  if (doneWhen) {
    const { label, tone, text } = doneWhenNote(doneWhen)
    return (
      <>
        <span className="name row-state" data-tone={tone}>
          {label}
        </span>
        <span className="row-text-end">
          <Quote text={text} code={doneWhen.standing !== null} />
        </span>
      </>
    )
  }
  const brief = state === 'needs-you' && drawer?.open
  const text = attention?.detail ?? (claim ? claimWords(claim, agent) : agent.activity)
  const words = standingWords(agent)
  return (
    <>
      <span
        data-implied={Boolean(text) && words === stateWords.working}
        className="name row-state"
        data-tone={attention ? agentLook(agent).tone : undefined}
      >
        {words}
      </span>
      {text && !brief && (
        <span className="row-text-end">
          <Quote text={text} code={attention?.cause === 'approval'} />
        </span>
      )}
    </>
  )
}

export function standingWords(agent: AgentView): string {
  const { attention, audit, basis, outcome, review, sentBack, state, subagents } = agent
  if (attention) {
    if (agent.dismissed && !isOver(agent)) return 'Dismissed, still waiting'
    const resetsAt = attention.cause === 'failed' ? attention.resetsAt : null
    return attentionWords(attention, basis) + (resetsAt === null ? '' : ` until ${formatMoment(resetsAt)}`)
  }
  if (agent.retriedBy) return retriedWords
  if (sentBack) return sentBackWords[sentBack.outcome]
  const item = review.find(({ kind }) => kind !== 'finished') ?? review[0]
  const claim = openClaim(agent) ?? (item?.kind === 'finished' && !audit?.claim?.answered ? audit?.claim : null)
  if (claim && claim.attempt > 1) return `Attempt ${claim.attempt}`
  if (openClaim(agent)) return 'Said done'
  if (item) return reviewWords[item.kind]
  if (outcome) return outcomeWords[outcome]
  const word = basis === 'inferred' ? `Probably ${stateWords[state].toLowerCase()}` : stateWords[state]
  return subagents.working > 0 ? `${word} with ${counted(subagents.working, 'sub-agent')}` : word
}
