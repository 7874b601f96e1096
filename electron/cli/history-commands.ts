/** The flags of `vantage history` and `vantage insights`. */
import { type Command, InvalidArgumentError, Option } from 'commander'
import { parseDuration } from '../../shared/duration.ts'
import { agentKinds, groupings, verdicts } from '../../shared/vocabulary.ts'
import type { HistoryOptions } from './history.ts'
import type { InsightsOptions } from './insights.ts'

/** A duration counts back from now. A date stands for that `hour` of it, where 24 is its end. */
function momentOf(text: string, hour: 0 | 24): number {
  const length = parseDuration(text.trim())
  if (length !== null) return Math.max(0, Date.now() - length)
  // With a time of day and no zone, it is read as local.
  const day = /^\d{4}-\d\d-\d\d$/.test(text) ? new Date(`${text}T00:00`) : null
  if (day?.getDate() === Number(text.slice(-2))) return day.setHours(hour)
  throw new InvalidArgumentError('Write a duration such as 7d or 12h, or a date such as 2026-03-09.')
}

function wholeNumber(text: string): number {
  if (/^#?[1-9]\d{0,8}$/.test(text)) return Number(text.replace('#', ''))
  throw new InvalidArgumentError('Write a whole number above 0.')
}

const since = (): Option =>
  new Option('--since <when>', 'a duration such as 7d, or a date (default: all of the history)').argParser((text) =>
    momentOf(text, 0),
  )

const until = (): Option =>
  new Option('--until <when>', 'the last day to include, or a duration before now').argParser((text) =>
    momentOf(text, 24),
  )

function requireOrderedPeriod(command: Command): void {
  const period = command.opts<{ since?: number; until?: number }>()
  if ((period.until ?? Infinity) <= (period.since ?? -Infinity))
    command.error('error: --until must be later than --since')
}

export function addHistoryCommands(program: Command, examples: (...lines: string[]) => string): void {
  program
    .command('history')
    .description('Find past sessions on every watched machine')
    .argument('[words...]', 'from its prompts, replies, files, commands, commits, folder, branch or id')
    .addOption(since())
    .addOption(until())
    .hook('preAction', requireOrderedPeriod)
    .option('--repository <name>', 'only in this repository')
    .option('--branch <name>', 'only on this branch')
    .option('--issue <number>', 'only for this issue', wholeNumber)
    .option('--machine <name>', 'only on this machine')
    .addOption(new Option('--agent <kind>', 'only of this agent').choices(agentKinds))
    .addOption(new Option('--verdict <verdict>', 'only with such a claim').choices(verdicts))
    .option('--limit <count>', 'the most to list (default: 50, and all with --json)', wholeNumber)
    .option('--json', 'print JSON')
    .option('--purge', 'count the sessions that "history" or "ignore" hides, and delete them for good')
    .option('--yes', 'with --purge, do not ask first')
    .addHelpText(
      'after',
      examples('vantage history login redirect', 'vantage history --since 7d --verdict contradicted'),
    )
    .action(
      async (
        words: string[],
        { purge, yes, ...options }: HistoryOptions & { purge?: boolean; yes?: boolean },
        command: Command,
      ) => {
        if (!purge) return (await import('./history.ts')).history(words, options)
        if (words.length > 0 || Object.keys(options).length > 0)
          command.error('error: --purge deletes every hidden session, and takes no words or option but --yes')
        return (await import('./history-purge.ts')).purge({ yes })
      },
    )

  program
    .command('insights')
    .description('Count claims, cycles, unproven pushes and cost over past sessions')
    .addOption(since())
    .addOption(until())
    .hook('preAction', requireOrderedPeriod)
    .addOption(new Option('--by <what>', 'how to group them').choices(groupings).default('repository'))
    .addOption(new Option('--json', 'print JSON').conflicts('markdown'))
    .option('--markdown', 'print Markdown')
    .addHelpText('after', examples('vantage insights --since 7d', 'vantage insights --by model --markdown > week.md'))
    .action(async (options: InsightsOptions) => (await import('./insights.ts')).insights(options))
}
