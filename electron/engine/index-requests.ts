/** Answers the requests about past sessions, from the index. */
import type { HistoryPage } from '../../shared/history.ts'
import { insightsReport } from '../../shared/insights-report.ts'
import { type Insights, type InsightsQuery, withGaps } from '../../shared/insights.ts'
import type { Handlers } from '../../shared/ipc.ts'
import { markdownOf } from '../report/markdown.ts'
import { stoppedSoFar } from '../gate/journal.ts'
import type { Parts } from './parts.ts'

type Names =
  'searchHistory' | 'historyChoices' | 'pastFindings' | 'leftOut' | 'purgeHistory' | 'insights' | 'insightsMarkdown'

export function indexHandlers({ index, filler, fleet, store, config, isConfigSound }: Parts): Handlers<Names> {
  async function insights(query: InsightsQuery): Promise<Insights> {
    await filler.saveFollowed('all')
    const local = fleet.members.find(({ machine }) => machine.local)?.machine.name
    if (local !== undefined) filler.attempt(() => index.noteStops(local, stoppedSoFar(store), config()))
    const { listPrices } = await import('../prices/price-list.ts')
    const figures = index.insights(query, config(), Date.now(), listPrices)
    return withGaps(figures, [...filler.progress.gaps, ...index.losses])
  }
  return {
    async searchHistory(query): Promise<HistoryPage> {
      await filler.saveFollowed('all')
      const { sessions, total } = index.search(query, config())
      const states = new Map(fleet.members.flatMap(({ agents }) => agents).map(({ id, state }) => [id, state]))
      return {
        total,
        sessions: sessions.map((session) => ({ ...session, state: states.get(session.id) ?? session.state })),
      }
    },
    historyChoices: ({ repository }) => index.choices(repository, config()),
    pastFindings: ({ agentId }) => index.findings(agentId, config()),
    leftOut: (query) => index.leftOut(query, config()),
    purgeHistory({ count }) {
      if (!isConfigSound()) throw new Error('Nothing is deleted while the config has a mistake.')
      index.purge(count, config())
    },
    insights,
    insightsMarkdown: async (query) => markdownOf(insightsReport(await insights(query))),
  }
}
