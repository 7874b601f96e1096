/** The flags of `vantage verify` and `vantage gate`. */
import { type Command, Option } from 'commander'
import type { BriefingCommand } from './gate-briefing.ts'
import type { InstallOptions } from './gate-install.ts'
import type { StatusOptions } from './gate-status.ts'
import type { VerifyOptions } from './verify.ts'

export function addGateCommands(program: Command, examples: (...lines: string[]) => string): void {
  program
    .command('verify')
    .description('Run the project’s checks in a clean copy of only what git would commit')
    .usage('[options] [-- command...]')
    .argument('[command...]', 'run this in place of the project’s checks')
    .option('--staged', 'take the index, and not the tracked files as they are now')
    .option('--without-change', 'also run the checks with all but the tests taken back, to see if any test notices')
    .option('--timeout <time>', 'stop after this long (default: 15m)')
    .addOption(new Option('--session <session>', 'verify that session’s tree, on its own machine').conflicts('staged'))
    .option('--machine <name>', 'look for the session only on this machine')
    .option('--yes', 'run the session’s checks without asking')
    .addOption(new Option('--dry-run', 'only show the session’s checks').conflicts('yes'))
    .passThroughOptions()
    .addHelpText(
      'after',
      examples('vantage verify', 'vantage verify --timeout 5m -- make test', 'vantage verify --session 30917ffa'),
    )
    .action(async (command: string[], options: VerifyOptions) => {
      if (!options.dryRun) await (await import('./gate-refresh.ts')).gateRefresh()
      await (await import('./verify.ts')).verify(command, options)
    })

  const gate = program.command('gate').description('Stop an unverified "done" or commit before it reaches you')
  const changing = (name: 'install' | 'uninstall', description: string): Command =>
    gate
      .command(name)
      .description(description)
      .option('--agent <kind...>', 'only these agents')
      .option('--machine <name>', 'on this machine of the fleet, over ssh')
      .option('--yes', 'make the changes without asking')
      .addOption(new Option('--dry-run', 'only show the changes').conflicts('yes'))
      .action(async (options: InstallOptions) => (await import('./gate-install.ts')).changeGates(name, options))

  changing('install', 'Add the stop gate and the skill to this machine’s agents, and the commit gate to a repository')
    .option('--repository <folder>', 'the repository to gate (default: the current one, if any)')
    .option('--no-repository', 'add no commit gate')
    .option('--answers', 'add the hooks for answering Amplifier, and Claude Code outside tmux')
    .option('--no-answers', 'take those hooks out')
    .option('--verdicts', 'tell a parent of its sub-agent’s unproven edits (default: as last chosen, at first on)')
    .option('--no-verdicts', 'leave that out, in later installs too')
    .option('--recall', 'give an agent your latest prompts again after a compaction (default: likewise)')
    .option('--no-recall', 'leave that out, in later installs too')
    .addHelpText(
      'after',
      examples('vantage gate install --dry-run', 'vantage gate install --agent codex --no-repository'),
    )
  changing('uninstall', 'Remove the gates, and put every file back as it was')
    .option('--repository <folder>', 'only this repository’s commit gate')
    .addHelpText('after', examples('vantage gate uninstall', 'vantage gate uninstall --repository .'))

  gate
    .command('status')
    .description('Show what is gated, and what the gates stopped')
    .option('--json', 'print JSON')
    .option('--machine <name>', 'on this machine of the fleet, over ssh')
    .action(async (options: StatusOptions) => (await import('./gate-status.ts')).showGates(options))
  gate
    .command('stop')
    .description('The stop hook: reads the hook’s JSON on stdin, and always exits 0')
    .requiredOption('--agent <kind>', 'the agent that runs the hook')
    .action(async ({ agent }: { agent: string }) => (await import('./gate-stop.ts')).gateStop(agent))
  const telling = (name: BriefingCommand, description: string): Command =>
    gate
      .command(name)
      .description(`${description}: reads the hook’s JSON on stdin, and always exits 0`)
      .requiredOption('--agent <kind>', 'the agent that runs the hook')
      .action(async ({ agent }: { agent: string }) => (await import('./gate-briefing.ts')).gateBriefing(name, agent))
  telling('verdict', 'The hook that tells a parent of its sub-agent’s unproven edits')
  telling('recall', 'The hook that repeats your prompts after a compaction')
  gate
    .command('commit')
    .description('The pre-commit hook: exits 1 unless the staged tree has passed `vantage verify`')
    .action(async () => (await import('./gate-commit.ts')).gateCommit())
  gate
    .command('remote-call', { hidden: true })
    .action(async () => (await import('./gate-remote-call.ts')).gateRemoteCall())
}
