/** The commands and flags of `vantage`. Each command's code loads only when it runs, so that hooks start quickly. */
import { Command, Option } from 'commander'
import { description, version } from '../../package.json'
import { addActionCommands } from './action-commands.ts'
import type { AuditOptions } from './audit.ts'
import { addGateCommands } from './gate-commands.ts'
import { addHistoryCommands } from './history-commands.ts'
import { endProgress, startProgress } from './progress.ts'

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`
}

/** What a command is said to be doing while it is silent. Hooks say nothing, and `watch` has output of its own. */
function taskOf(command: Command): string | null {
  const name = command.name()
  const { machine, session } = command.opts()
  if (command.parent?.name() === 'gate') return typeof machine === 'string' ? `Waiting for ${machine}` : null
  if (name === 'watch' || (name === 'verify' && session === undefined)) return null
  const tasks: Record<string, string> = {
    status: 'Looking at the machines',
    review: 'Reading sessions and asking git',
    audit: 'Looking for the sessions',
    history: 'Bringing the index up to date',
    insights: 'Bringing the index up to date',
    doctor: 'Checking the set-up',
  }
  return tasks[name] ?? `Working on “vantage ${name}”`
}

export function vantageProgram(): Command {
  const program = new Command('vantage')
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .hook('preAction', (_, command) => {
      const task = taskOf(command)
      if (task !== null) startProgress(task)
    })
    .hook('postAction', endProgress)
  program.addHelpText(
    'after',
    `${examples('vantage status', 'vantage audit ~/.claude/projects', 'vantage doctor')}

Config is ~/.config/vantage/config.jsonc, or config.jsonc in $VANTAGE_HOME.

Exit codes:
  0  It ran.
  1  --check, verify or gate commit found a problem, or an action fell short.
  2  Bad usage or config.`,
  )

  program
    .command('status')
    .description('Look at every watched machine once')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('vantage status', `vantage status --json | jq '.agents[] | select(.state == "needs-you")'`),
    )
    .action(async (options: { json?: boolean }) => (await import('./status.ts')).status(options))

  program
    .command('review')
    .description('List your agents’ work, and say what can be merged')
    .argument('[work]', 'the id of an item or of its session: show its blockers and its diff')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('vantage review', 'vantage review 3fa2'))
    .action(async (work: string | undefined, options: { json?: boolean }) =>
      (await import('./review.ts')).review(work, options),
    )

  program
    .command('watch')
    .description('Print changes and alerts until stopped, and deliver alerts to ntfy or a webhook')
    .option('--json', 'print one JSON event a line')
    .option('--metrics [address]', 'serve Prometheus metrics at PORT on loopback, or at HOST:PORT (default: 9464)')
    .option('--retry', 'have the watch that is running connect again, after you have mended an ssh failure')
    .addHelpText('after', examples('vantage watch', 'vantage watch --json --metrics 9464'))
    .action(async (options: { json?: boolean; metrics?: string | true; retry?: boolean }) =>
      (await import('./watch.ts')).watch(options),
    )

  program
    .command('audit')
    .description('Set each "done" in past sessions beside its evidence')
    .argument('<session...>', 'session ids, session files, or folders that hold sessions')
    .option('--all', 'after a folder’s summary, print every session in full')
    .option('--machine <name>', 'look only on this machine; paths are then paths there')
    .addOption(new Option('--json', 'print JSON').conflicts('markdown'))
    .option('--markdown', 'print the session report')
    .option('--check', 'exit 1 on findings')
    .option('--no-cache', 'read every file afresh, and keep nothing')
    .addHelpText(
      'after',
      examples(
        'vantage audit 30917ffa',
        'vantage audit ~/.codex/sessions',
        'vantage audit session.jsonl --markdown > report.md',
        'vantage audit --machine lab 30917ffa --check',
      ),
    )
    .action(async (targets: string[], options: AuditOptions) => (await import('./audit.ts')).audit(targets, options))

  addHistoryCommands(program, examples)

  program
    .command('doctor')
    .description('Check the set-up, and say how to mend what is wrong')
    .option('--json', 'print JSON')
    .option('--check', 'exit 1 if a check failed')
    .addOption(
      new Option('--export', 'print a report for a bug tracker, with no secrets or transcript text').conflicts('json'),
    )
    .addHelpText('after', examples('vantage doctor', 'vantage doctor --export > diagnostics.txt'))
    .action(async (options: { json?: boolean; export?: boolean; check?: boolean }) =>
      (await import('./doctor.ts')).doctor(options),
    )

  addActionCommands(program, examples)
  addGateCommands(program, examples)
  return program
}
