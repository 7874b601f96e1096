/** In the order in which a user asks: can I merge it, what should I look at, what did others say, and who made it. */
import type { ReactNode } from 'react'
import { isSecretFile } from '../../shared/secret-files.ts'
import { shortCommit, shortSessionId } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { show } from '../bridge/requests.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { standingWords } from '../fleet/AgentRow.tsx'
import { showClaim } from '../fleet/intents.ts'
import { GradeBadge } from '../marks/GradeBadge.tsx'
import { agentLook, Mark, stateLooks } from '../marks/Mark.tsx'
import { WorkBadge } from '../marks/WorkBadge.tsx'
import { Body, Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { titleOf } from '../review/words.ts'
import { Link } from './Link.tsx'
import { Standing } from './Standing.tsx'
import { WorkFacts } from './WorkFacts.tsx'

interface Props {
  item: WorkItem
}

export function SummaryTab({ item }: Props): ReactNode {
  return (
    <Body>
      <Standing item={item} />
      <PointedOut item={item} />
      <WorkFacts item={item} />
      <Reviews item={item} />
      <Overlaps item={item} />
      <Sessions item={item} />
      <Listed title="Commits" items={item.git?.commits ?? []}>
        {({ sha, at, subject }) => (
          <Row
            title={<Quote text={subject} />}
            end={
              <>
                <code>{shortCommit(sha)}</code>
                <Age at={at} ago />
              </>
            }
          />
        )}
      </Listed>
    </Body>
  )
}

function Listed<Item>(props: { title: string; items: Item[]; children: (item: Item) => ReactNode }): ReactNode {
  const { title, items, children } = props
  if (items.length === 0) return null
  return (
    <Section title={title}>
      <Rows items={items} first={8}>
        {children}
      </Rows>
    </Section>
  )
}

function PointedOut({ item }: Props): ReactNode {
  const files = item.git?.files ?? []
  const secret = files.filter(({ path, change }) => change !== 'deleted' && isSecretFile(path))
  return (
    <Listed title="Files to look at" items={[...secret, ...files.filter(({ change }) => change === 'deleted')]}>
      {({ path, change }) => (
        <Row
          title={<Quote code text={path} />}
          end={
            <span className="work-tag tag" data-tone={change === 'deleted' ? 'warn' : 'bad'}>
              {change === 'deleted' ? 'deleted' : 'file of secrets'}
            </span>
          }
        />
      )}
    </Listed>
  )
}

function Reviews({ item: { host } }: Props): ReactNode {
  if (!host) return null
  const reviews = host.reviews.map((review) => {
    const did = review.state === 'approved' ? 'approved' : 'asked for changes'
    const earlier = host.head !== null && review.commit !== host.head
    return { ...review, did: earlier ? `${did}, at an earlier commit` : did, at: null, place: null }
  })
  const comments = host.comments.map(({ path, line, ...comment }) => ({
    ...comment,
    did: 'commented',
    place: path ? [path, line].filter(Boolean).join(':') : null,
  }))
  return (
    <Listed title="Reviews and comments" items={[...reviews, ...comments]}>
      {({ by, did, place, text, url, at }) => (
        <Row
          title={
            <>
              <Name text={`${by} ${did}`} />
              {place && <Quote code text={place} />}
            </>
          }
          end={
            <>
              {at !== null && <Age at={at} ago />}
              <Link url={url}>Open</Link>
            </>
          }
        >
          {text && <Quote look="block" text={text} />}
        </Row>
      )}
    </Listed>
  )
}

function Overlaps({ item }: Props): ReactNode {
  const { work } = useView().snapshot
  const privacy = usePrivacy()
  const overlaps = item.overlaps.flatMap(({ work: id, files }) =>
    work.filter((other) => other.id === id).map((other) => ({ other, files })),
  )
  return (
    <Listed title="Other work on the same files" items={overlaps}>
      {({ other, files }) => (
        <Row
          title={
            <Button look="link" onPress={() => show({ type: 'work', id: other.id })}>
              <Name text={titleOf(other, privacy)} />
            </Button>
          }
          end={<WorkBadge item={other} />}
        >
          <Quote code text={files.join(', ')} />
        </Row>
      )}
    </Listed>
  )
}

function Sessions({ item }: Props): ReactNode {
  const { agents } = useView().snapshot
  const newest = item.sessions.at(-1)
  return (
    <Listed title="Sessions" items={item.sessions.toReversed()}>
      {({ agentId: id, sessionId, lastActivityAt }) => {
        const agent = agents.find((each) => each.id === id)
        const claim = agent?.audit?.claim
        return (
          <Row
            mark={<Mark {...(agent ? agentLook(agent) : stateLooks.ended)} />}
            title={
              <>
                <Button look="link" onPress={() => showClaim(id, claim)}>
                  <Name text={`${agent?.label ?? 'Session'} ${shortSessionId(sessionId, 8)}`} />
                </Button>
                {claim && <GradeBadge claim={claim} />}
              </>
            }
            end={
              id === newest?.agentId &&
              item.verdict !== null &&
              item.state !== 'unknown' && (
                <Button onPress={() => show({ type: 'agent', id, verify: true })}>Verify now…</Button>
              )
            }
          >
            {agent && `${standingWords(agent)} on ${agent.machine} · `}
            <Age at={lastActivityAt} ago />
          </Row>
        )
      }}
    </Listed>
  )
}
