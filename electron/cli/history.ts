/** `vantage history` */
import { isOnlyByHand } from '../../shared/grade-counts.ts'
import type { HistoryQuery, PastSession } from '../../shared/history.ts'
import { formatDay } from '../../shared/insights-report.ts'
import { periodGaps } from '../../shared/left-out.ts'
import { type AgentKind, type Verdict } from '../../shared/vocabulary.ts'
import { agentWords, counted } from '../../shared/wording.ts'
import { isRefusal } from '../agents/limits.ts'
import { withCurrentIndex } from './history-index.ts'
import { publicSession } from './history-json.ts'
import { type Cell, jsonText, print, table, verdictStyles, warn } from './output.ts'
import { shortenerFor } from './session-ids.ts'

export interface HistoryOptions extends Pick<
  HistoryQuery,
  'since' | 'until' | 'repository' | 'branch' | 'issue' | 'machine' | 'verdict' | 'limit'
> {
  agent?: AgentKind
  json?: boolean
}

const mostListed = 50
const worstFirst: Verdict[] = ['contradicted', 'unverified', 'unclear', 'verified']

export function history(words: string[], { agent, json, limit, ...filters }: HistoryOptions): Promise<void> {
  const query = { ...filters, text: words.join(' '), kind: agent, limit: limit ?? (json ? 2 ** 31 : mostListed) }
  return withCurrentIndex(({ index, config, gaps: unread }) => {
    const { sessions, total } = index.search(query, config)
    const gaps = [...unread, ...periodGaps(index.leftOut(query, config), Date.now()), ...index.losses]
    if (json) print(jsonText({ sessions: sessions.map(publicSession), total, complete: gaps.length === 0, gaps }, 2))
    else if (total === 0) print('No session matches.')
    else {
      const short = shortenerFor(index.sessions(config).map(({ sessionId }) => sessionId))
      const rows = sessions.map((session) => cellsOf(session, short(session.sessionId)))
      print(table(['DAY', 'SESSION', 'MACHINE', 'REPOSITORY', 'CLAIMS', 'ABOUT'], rows))
      if (total > sessions.length)
        print(`\nThe newest ${sessions.length} of ${counted(total, 'session')}. --limit shows more.`)
    }
    for (const { sessionId, problem } of sessions) if (isRefusal(problem)) warn(`${sessionId}: ${problem}`)
    for (const gap of gaps) warn(`The index is incomplete. ${gap}`)
  })
}

function cellsOf(session: PastSession, id: string): Cell[] {
  const { lastActivityAt, kind, machine, repository, issue, claims, verdicts, match, title, problem } = session
  const worst = worstFirst.find((verdict) => verdicts[verdict] > 0)
  const word = worst === 'unclear' && isOnlyByHand(session) ? 'checked by hand' : worst
  return [
    formatDay(lastActivityAt),
    id,
    machine,
    issue === null ? repository : `${repository} #${issue}`,
    worst ? [`${verdicts[worst]} of ${claims} ${word}`, verdictStyles[worst]] : '',
    [agentWords[kind], match?.map(({ text }) => text).join('') ?? title ?? problem].filter(Boolean).join(' · '),
  ]
}
