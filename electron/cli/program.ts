/** The commands and flags of `vantage`. Each command's code loads only when it runs, so that hooks start quickly. */
import { Command, Option } from 'commander'
import { description, version } from '../../package.json'

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`
}

export function vantageProgram(): Command {
  const program = new Command('vantage')
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
  program.addHelpText(
    'after',
    `${examples('vantage status', 'vantage audit ~/.claude/projects', 'vantage doctor')}

Config is ~/.config/vantage/config.jsonc, or config.jsonc in $VANTAGE_HOME.
Exit codes: 0 it ran; 1 --check, verify or gate commit found a problem; 2 bad usage or config.`,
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
    .command('audit')
    .description('Set each "done" in past sessions beside its evidence')
    .argument('<path...>', 'session files, or folders above some')
    .addOption(new Option('--json', 'print JSON'))
    .action(async (paths: string[]) => (await import('./audit.ts')).audit(paths))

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

  return program
}
