import './history.css'
import { type KeyboardEventHandler, type ReactNode, useState } from 'react'
import { Button } from 'react-aria-components'
import { plainText } from '../../shared/excerpt.ts'
import type { PassageKind, PastSession } from '../../shared/history.ts'
import { formatCost, formatSpent } from '../../shared/insights-report.ts'
import type { Opening } from '../../shared/ipc.ts'
import { agentWords } from '../../shared/wording.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Name, Quote } from '../controls/text.tsx'
import { Row } from '../page/Rows.tsx'
import { goTo } from '../window/trail.ts'
import { PastSheet } from './PastSheet.tsx'
import { fullDate } from './periods.ts'

interface Props {
  session: PastSession
  /** Takes the focus when it is first drawn. */
  resumed?: boolean
  /** What its page opens on, unless a search has found a place in it. */
  on?: Opening
  onOpen?: () => void
  onKeyDown?: KeyboardEventHandler<HTMLElement>
  /** What stands at its end, over the date. */
  children: ReactNode
}

/** The index keeps text on one line, and a match in pieces, so marks can’t be told by their place or paired. */
const markdownMarks = /`+|\*{2,}|(?<!\S)#+ /g

const kindWords: Record<PassageKind, string> = {
  commit: 'Commit',
  prompt: 'Prompt',
  file: 'Edited',
  reply: 'Reply',
  command: 'Ran',
  title: 'Title',
}

const resume = (row: HTMLElement | null): void => {
  row?.scrollIntoView({ block: 'center' })
  row?.focus()
}

export function SessionRow({ session, resumed = false, on, onOpen, onKeyDown, children }: Props): ReactNode {
  const { id, kind, machine, repository, branch, issue, title, gone, problem, lastActivityAt } = session
  const { match, matchIn, matchAt } = session
  const { machines } = useView().snapshot
  const privacy = usePrivacy()
  const [recalling, setRecalling] = useState(false)
  const sight = machines.find(({ name }) => name === machine)?.visibility.state
  const readable = !gone && (sight === 'visible' || sight === 'partial')
  const open = (): void => {
    if (!readable) return setRecalling(true)
    onOpen?.()
    const words = match?.find(({ hit }) => hit)?.text.slice(0, 200)
    const opening = matchAt ? { place: matchAt, words } : on
    goTo(opening ? { type: 'agent', id, on: opening } : { type: 'agent', id })
  }
  const isProse = matchIn === 'prompt' || matchIn === 'reply'
  const where = [repository, branch, issue && `#${issue}`, `${agentWords[kind]} on ${machine}`]
  return (
    <>
      <Button
        ref={resumed ? resume : undefined}
        className="row-button past-session"
        onPress={open}
        onKeyDown={(event) => {
          onKeyDown?.(event)
          event.continuePropagation()
        }}
      >
        <Row
          title={
            <>
              {title && !privacy ? <Quote text={title.replace(markdownMarks, '')} /> : <Name text={repository} />}
              {gone && <span className="tag">Transcript deleted</span>}
            </>
          }
          end={
            <>
              {children}
              <time>{fullDate.format(lastActivityAt)}</time>
            </>
          }
        >
          <Name text={where.filter(Boolean).join(' · ')} />
          {problem && <Name text={problem} className="note" />}
          {match && matchIn && !privacy && (
            <bdi className="match">
              <span className="match-kind">{kindWords[matchIn]} </span>
              {match.map(({ text, hit }, place) =>
                hit ? (
                  <mark key={place}>{plainText(text)}</mark>
                ) : isProse ? (
                  plainText(text).replace(markdownMarks, '')
                ) : (
                  plainText(text)
                ),
              )}
            </bdi>
          )}
        </Row>
      </Button>
      {recalling && <PastSheet session={session} onClose={() => setRecalling(false)} />}
    </>
  )
}

export function Spent({ session: { cost, tokens } }: { session: PastSession }): ReactNode {
  const parts = [formatCost(cost), tokens !== null && `${formatSpent(tokens)} tokens`]
  return <span className="spent">{parts.filter(Boolean).join(' · ')}</span>
}
