/** The one path that every hook names. It stays the same when the CLI moves, so hooks need no new trust. */
import fs from 'node:fs'
import path from 'node:path'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { type Edit, writing } from './edits.ts'

/** The CLI as a command with its first arguments, and its single file. */
export interface Cli {
  command: string[]
  file: string
}

export function launcherFile(dataFolder: string): string {
  return path.join(dataFolder, 'gate', 'vantage')
}

const spareSummary = 'A spare copy of the vantage command, for when the original has moved.'

export function addingLauncher(dataFolder: string, cli: Cli, environment: NodeJS.ProcessEnv): Edit[] {
  const launcher = launcherFile(dataFolder)
  const quote = (word: string): string => shellCommand([word])
  const present = cli.command.map((word) => `[ -f ${quote(word)} ]`).join(' && ')
  const spare = quote(`${launcher}.mjs`)
  const nodes = [...cli.command.slice(0, -1).map(quote), 'node'].join(' ')
  const script = `#!/bin/sh
# Runs Vantage for its gates. \`vantage gate uninstall\` removes this file.
${environment.VANTAGE_HOME ? `export VANTAGE_HOME=${quote(dataFolder)}\n` : ''}if ${present}; then exec ${shellCommand(cli.command)} "$@"; fi
for node in ${nodes}; do
  if [ -f ${spare} ] && "$node" -e 'require("node:sqlite")' 2>/dev/null; then exec "$node" ${spare} "$@"; fi
done
echo 'vantage: The command has moved, so its gates are off. Run "vantage gate install" again.' >&2
exit 127
`
  return [
    ...writing(launcher, script, { mode: 0o755 }),
    ...writing(`${launcher}.mjs`, fs.readFileSync(cli.file, 'utf8'), { summary: spareSummary }),
  ]
}

export function removingLauncher(dataFolder: string): Edit[] {
  const launcher = launcherFile(dataFolder)
  return [...writing(launcher, null), ...writing(`${launcher}.mjs`, null, { summary: spareSummary })]
}
