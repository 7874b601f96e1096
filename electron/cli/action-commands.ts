/** The flags of the commands that act on an agent. */
import { type Command, InvalidArgumentError, Option } from 'commander'
import type { AnswerOptions, PostOptions, ReplyOptions, RequestOptions, SessionOptions } from './actions.ts'
import type { ResumeOptions } from './round.ts'

const load = (): Promise<typeof import('./actions.ts')> => import('./actions.ts')
const loadRound = (): Promise<typeof import('./round.ts')> => import('./round.ts')

function numbers(text: string, before: number[] = []): number[] {
  if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(text)) throw new InvalidArgumentError('Give an option’s number, from 1.')
  return [...before, ...text.split(',').map(Number)]
}

function issueNumber(text: string): number {
  if (!/^#?[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give the issue’s number.')
  return Number(text.replace('#', ''))
}

export function addActionCommands(program: Command, examples: (...lines: string[]) => string): void {
  const onSession = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<session>', 'a session’s id, or the start of it')
      .option('--machine <name>', 'look for the session only on this machine')

  onSession('request', 'Show the whole of what a waiting agent asks')
    .option('--json', 'print JSON')
    .option('--reveal', 'show what is masked, and print the id with which it can be allowed')
    .action(async (session: string, options: RequestOptions) => (await load()).request(session, options))

  onSession('answer', 'Allow once, deny or answer the request that an agent waits on')
    .requiredOption('--request <id>', 'its id, from `vantage request` or `vantage status --json`')
    .addOption(new Option('--allow', 'allow it once').conflicts(['deny', 'option', 'text']))
    .addOption(new Option('--deny [reason]', 'deny it, and tell the agent why').conflicts(['option', 'text']))
    .addOption(
      new Option('--option <number...>', 'choose these options, counted from 1').argParser(numbers).conflicts('text'),
    )
    .option('--text <text>', 'answer a question in your own words')
    .addHelpText(
      'after',
      examples(
        'vantage answer 30917ffa --request 5c1e0a77b2 --allow',
        'vantage answer 30917ffa --request 5c1e0a77b2 --deny "Not on main"',
      ),
    )
    .action(async (session: string, options: AnswerOptions) => (await load()).answer(session, options))

  onSession('reply', 'Send a message to an idle agent')
    .argument('[text]', 'the message')
    .addOption(new Option('--prove', 'ask for the proof that its newest claim lacks').conflicts('compact'))
    .option('--compact', 'have it compact its context, keeping your instructions')
    .addHelpText('after', examples('vantage reply 30917ffa --prove', 'vantage reply 30917ffa "Now update the docs"'))
    .action(async (session: string, text: string | undefined, options: ReplyOptions) =>
      (await load()).reply(session, text, options),
    )

  onSession('resume', 'Start another round for an ended run, on its own machine')
    .argument('<text>', 'the message')
    .option('--yes', 'start it without asking')
    .option('--permissions <choice>', 'what it may do, if the permissions that it had were not seen')
    .addHelpText('after', examples('vantage resume 30917ffa "Commit notes.md and push" --yes'))
    .action(async (session: string, text: string, options: ResumeOptions) =>
      (await loadRound()).resume(session, text, options),
    )

  onSession('stop', 'Interrupt a working agent').action(async (session: string, options: SessionOptions) =>
    (await loadRound()).stop(session, options),
  )

  onSession('hand-off', 'Print what a new session needs to take over from this one').action(
    async (session: string, options: SessionOptions) => (await load()).printHandOff(session, options),
  )

  onSession('post', 'Preview a comment with its newest claim and the evidence, for its Gitea issue')
    .option('--yes', 'post it, or update the earlier one')
    .option('--issue <number>', 'confirm its issue, which is needed where that is a guess', issueNumber)
    .option('--reopen', 'reopen the issue, if it was closed on a contradicted claim')
    .action(async (session: string, options: PostOptions) => (await load()).post(session, options))

  program
    .command('merge')
    .description('Merge a piece of work through its pull request on Gitea')
    .argument('<work>', 'its id from `vantage review`, or the start of it')
    .option('--yes', 'do not ask first, even if it has blockers')
    .addHelpText('after', examples('vantage merge 3fa2'))
    .action(async (work: string, options: { yes?: boolean }) => (await import('./merge.ts')).merge(work, options))

  program
    .command('actions')
    .description('Show the log of what Vantage did when you asked')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => (await load()).showLog(options))
}
