/**
 * Which sub-agents have just come back. Where a hook's input does not say, the stop gate leaves a file for each one that it
 * lets go. The file's name starts with that of the parent's transcript, so a shell can tell whether there is any news.
 */
import fs from 'node:fs'
import path from 'node:path'
import { day } from '../../../shared/duration.ts'
import { codeOf } from '../../../shared/errors.ts'
import { type JsonObject, stringOf } from '../../../shared/json.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { Agent } from '../../agents/agent.ts'
import { makePrivateFolder } from '../../store/paths.ts'
import { launcherFile } from '../install/launcher.ts'

/** A parent that has not gone on by then is taken to have ended. */
const keptFor = 7 * day

export function verdictScriptFile(dataFolder: string, { kind }: Agent): string {
  return `${launcherFile(dataFolder)}-verdict-${kind}`
}

export function returnsFolder(dataFolder: string, { kind }: Agent): string {
  return path.join(dataFolder, 'gate', `returned-${kind}`)
}

/** It runs on every prompt, and for some agents after every call, so it starts Vantage only for a sub-agent. */
export function verdictScript(dataFolder: string, agent: Agent): string {
  const cues = agent.gate.briefing?.returned?.cues.map((cue) => `*${shellCommand([cue])}*`)
  const guard = cues
    ? `case $input in ${cues.join(' | ')}) tell ;; esac`
    : `# A file is renamed first, so that a Vantage that fails or hangs is started only once for it.
news=
for file in ${shellCommand([returnsFolder(dataFolder, agent)])}/*.new; do
  name=\${file##*/}
  case $input in *"\${name%%@*}"*) if mv "$file" "\${file%.new}" 2>/dev/null; then news=yes; fi ;; esac
done
if [ -n "$news" ]; then tell; fi`
  return `#!/bin/sh
# Tells a parent when its sub-agent comes back with unproven edits. \`vantage gate uninstall\` removes this file.
input=$(cat)
tell() {
  printf '%s' "$input" | ${shellCommand([launcherFile(dataFolder), 'gate', 'verdict', '--agent', agent.kind])}
  exit 0
}
${guard}
`
}

/** `input` is that of a stop which was not blocked. */
export function noteReturn(input: JsonObject, agent: Agent, dataFolder: string): void {
  const [parent, child] = [stringOf(input.transcript_path), stringOf(input.agent_transcript_path)]
  if (!parent || !child || agent.gate.briefing?.returned || !fs.existsSync(verdictScriptFile(dataFolder, agent))) return
  const folder = returnsFolder(dataFolder, agent)
  makePrivateFolder(folder)
  for (const file of fs.readdirSync(folder).map((name) => path.join(folder, name)))
    if ((fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - keptFor)
      fs.rmSync(file, { force: true })
  // The parent's hook may look at any moment.
  const draft = path.join(folder, `${process.pid}.tmp`)
  fs.writeFileSync(draft, child)
  fs.renameSync(draft, path.join(folder, `${path.basename(parent)}@${path.basename(child)}.new`))
}

/** Their transcripts. Those that the stop gate left word of are given once. */
export function takeReturns(input: JsonObject, agent: Agent, dataFolder: string): string[] {
  const given = stringOf(input.agent_transcript_path)
  if (given) return [given]
  const named = agent.gate.briefing?.returned?.transcripts(input)
  // A background command is announced as a sub-agent is, and has no transcript.
  if (named) return named.filter((file) => fs.existsSync(file))
  const parent = stringOf(input.transcript_path)
  const folder = returnsFolder(dataFolder, agent)
  if (!parent || !fs.existsSync(folder)) return []
  return fs
    .readdirSync(folder)
    .filter((name) => name.startsWith(`${path.basename(parent)}@`))
    .flatMap((name) => take(path.join(folder, name)))
}

/** The hooks of calls that were made together race for the file, and only one can remove it. */
function take(file: string): string[] {
  try {
    const transcript = fs.readFileSync(file, 'utf8')
    fs.unlinkSync(file)
    return [transcript]
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return []
    throw error
  }
}
