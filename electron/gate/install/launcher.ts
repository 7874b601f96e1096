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

export function spareFile(dataFolder: string): string {
  return `${launcherFile(dataFolder)}.mjs`
}

const spareSummary = 'A spare copy of the vantage command, for when the original has moved.'
const cannotRun = 'The vantage command has moved, or there is no suitable Node. Run "vantage gate install" again.'

const quote = (word: string): string => shellCommand([word])

/**
 * The end of a script whose own CLI is gone. It runs the spare in the data folder `$data` on the first of `nodes` that
 * can, or else says `why`, and logs it for a gate.
 */
export function fallingBack(nodes: string[], why: string): string {
  return `spare="${spareFile('$data')}"
for node in ${shellCommand(nodes)}; do
  if [ -f "$spare" ] && "$node" "$spare" --version >/dev/null 2>&1; then exec "$node" "$spare" "$@"; fi
done
why=${quote(why)}
echo "vantage: $why" >&2
if [ "$1" = gate ]; then
  umask 077
  echo "$(date -u +%Y-%m-%dT%H:%M:%S.000Z) error The $2 gate let \${4:-a commit} through: $why" >>"$data/vantage.log"
fi
exit 127
`
}

export function addingLauncher(dataFolder: string, cli: Cli, environment: NodeJS.ProcessEnv): Edit[] {
  const present = cli.command.map((word) => `[ -f ${quote(word)} ]`).join(' && ')
  // An editor or an agent may have other variables than the shell in which the gates were installed.
  const place = environment.VANTAGE_HOME
    ? `export VANTAGE_HOME=${quote(dataFolder)}`
    : `unset VANTAGE_HOME; export XDG_DATA_HOME=${quote(path.dirname(dataFolder))}`
  const script = `#!/bin/sh
# Runs Vantage for its gates. \`vantage gate uninstall\` removes this file.
${place}
if ${present}; then exec ${shellCommand(cli.command)} "$@"; fi
data=${quote(dataFolder)}
${fallingBack([...cli.command.slice(0, -1), 'node'], cannotRun)}`
  return [
    ...writing(launcherFile(dataFolder), script, { mode: 0o755 }),
    ...writing(spareFile(dataFolder), fs.readFileSync(cli.file, 'utf8'), { summary: spareSummary }),
    ...removingCompiledCode(dataFolder),
  ]
}

export function removingLauncher(dataFolder: string): Edit[] {
  return [
    ...writing(launcherFile(dataFolder), null),
    ...writing(spareFile(dataFolder), null, { summary: spareSummary }),
    ...removingCompiledCode(dataFolder),
  ]
}

/** Format version 2 keeps a cache of V8's code here, which this version does not read. */
export function removingCompiledCode(dataFolder: string): Edit[] {
  const folder = path.join(dataFolder, 'compiled')
  return fs.existsSync(folder) ? [{ kind: 'clear', path: folder }] : []
}
