import './history.css'
import { History } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from 'react'
import { markWords } from '../../shared/correction.ts'
import { gradeCounts, isOnlyByHand } from '../../shared/grade-counts.ts'
import type { Grade } from '../../shared/grade.ts'
import type { HistoryQuery, PastSession } from '../../shared/history.ts'
import type { Opening } from '../../shared/ipc.ts'
import { cycleCountWords, counted } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { SearchBox } from '../controls/SearchBox.tsx'
import { Badge, gradeLooks } from '../marks/Mark.tsx'
import { Body, PageFrame, Section } from '../page/PageFrame.tsx'
import { Filters, isFiltered } from './Filters.tsx'
import { gradeNames, grades } from './grades.ts'
import { IndexStatus } from './IndexStatus.tsx'
import { moveFocus, pressFirstRow } from './keys.ts'
import { LeftOut } from './LeftOut.tsx'
import { monthAndYear } from './periods.ts'
import { pageSize, search, setQuery } from './search.ts'
import { SessionRow, Spent } from './SessionRow.tsx'

const focus = (input: HTMLInputElement | null): void => input?.focus()

export function HistoryPage(): ReactNode {
  const { snapshot, settings } = useView()
  const { query, limit, opened } = useSyncExternalStore(search.subscribe, search.get)
  const [fresh] = useState(opened === undefined)
  const revision = [snapshot.index?.revision, settings.privacy]
  const found = useReply('searchHistory', { ...query, limit }, revision)
  // The row that was opened takes the focus back only once.
  const drawn = found.value !== undefined
  useEffect(() => {
    if (drawn) search.set({ ...search.get(), opened: undefined })
  }, [drawn])
  // Return opens the first row of what was typed, so it waits for that answer.
  const opensFirst = useRef(false)
  useEffect(() => {
    if (found.busy || !opensFirst.current) return
    opensFirst.current = false
    pressFirstRow()
  })
  const narrowed = Boolean(query.text?.trim()) || isFiltered(query)
  return (
    <PageFrame title="History" subtitle={<output>{found.value && counted(found.value.total, 'session')}</output>}>
      <search className="toolbar history-search">
        <div className="inline">
          <SearchBox
            ref={fresh ? focus : undefined}
            label={
              settings.privacy ? 'Search folders and branches' : 'Search by topic, file, command, commit or #issue'
            }
            value={query.text ?? ''}
            onChange={(text) => {
              opensFirst.current = false
              setQuery({ ...query, text })
            }}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.nativeEvent.isComposing) return moveFocus(event)
              event.preventDefault()
              if (found.busy) opensFirst.current = true
              else pressFirstRow()
            }}
          />
        </div>
        <Filters query={query} revision={revision} />
      </search>
      <IndexStatus />
      <LeftOut {...query} />
      <Loaded reply={found} doing="Searching">
        {({ sessions, total }) =>
          sessions.length > 0 ? (
            <Body>
              {[...Map.groupBy(sessions, (session) => headingOf(session, query))].map(([heading, some]) => (
                <Section key={heading} title={heading}>
                  <ul className="card rows">
                    {some.map((session) => (
                      <li key={session.id}>
                        <SessionRow
                          session={session}
                          resumed={session.id === opened}
                          on={openingOf(session, query)}
                          onKeyDown={moveFocus}
                          onOpen={() => search.set({ query, limit, opened: session.id })}
                        >
                          <Figure session={session} query={query} />
                        </SessionRow>
                      </li>
                    ))}
                  </ul>
                </Section>
              ))}
              {total > sessions.length && (
                <div className="more">
                  <Button look="link" onPress={() => search.set({ query, limit: limit + pageSize })}>
                    Show more ({total - sessions.length})
                  </Button>
                </div>
              )}
            </Body>
          ) : (
            <Empty
              icon={History}
              title={narrowed ? 'No session matches' : 'No sessions yet'}
              action={
                isFiltered(query) && <Button onPress={() => setQuery({ text: query.text })}>Search all sessions</Button>
              }
            >
              {narrowed ? 'A session must hold every word, and pass every filter.' : 'Each session is kept here.'}
            </Empty>
          )
        }
      </Loaded>
    </PageFrame>
  )
}

function headingOf({ lastActivityAt }: PastSession, { order }: HistoryQuery): string {
  if (order === 'costliest') return 'Costliest first'
  const today = new Date(lastActivityAt).toDateString() === new Date().toDateString()
  return today ? 'Today' : monthAndYear.format(lastActivityAt)
}

function gradeShown(session: PastSession, { has, verdict }: HistoryQuery): Grade | undefined {
  const asked: Grade[] = verdict === 'verified' ? ['verified', 'qualified'] : verdict ? [verdict] : grades
  return has === 'caveats' ? 'qualified' : asked.find((each) => gradeCounts(session)[each] > 0)
}

/** The finding that a row's figure names. */
function openingOf(session: PastSession, query: HistoryQuery): Opening | undefined {
  const { has, order } = query
  if (has === 'cycles') return { finding: 'cycle' }
  if (has === 'unproven-pushes') return { finding: 'push' }
  if (has === 'compactions' || has === 'cost' || order === 'costliest') return undefined
  const grade = gradeShown(session, query)
  if (grade === 'qualified') return { finding: 'caveat' }
  return grade && grade !== 'verified' ? { finding: grade } : undefined
}

/** What was asked for, or else the session's gravest grade. */
function Figure({ session, query }: { session: PastSession; query: HistoryQuery }): ReactNode {
  const { has, order } = query
  if (has === 'cycles') return <span>{cycleCountWords(session)}</span>
  if (has === 'compactions') return <span>{counted(session.compactions, 'compaction')}</span>
  if (has === 'unproven-pushes')
    return <span>{counted(session.unprovenPushes, 'unproven push', 'unproven pushes')}</span>
  if (has === 'cost' || order === 'costliest') return <Spent session={session} />
  const counts = gradeCounts(session)
  const grade = gradeShown(session, query)
  if (!grade) return null
  const name = grade === 'unclear' && isOnlyByHand(session) ? markWords['checked-by-hand'] : gradeNames[grade]
  return (
    <Badge look={gradeLooks[grade]}>
      {session.claims > 1 ? `${counts[grade]} of ${session.claims} ${name.toLowerCase()}` : name}
    </Badge>
  )
}
