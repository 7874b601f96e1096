/** Has a machine run a task with this very build of the CLI, whatever Vantage it has or lacks. */
import fs from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import type * as z from 'zod'
import { minute } from '../../../shared/duration.ts'
import { passage } from '../../../shared/excerpt.ts'
import { parseObject, stringOf } from '../../../shared/json.ts'
import { nodeRunsGates, oldestNode } from '../../../shared/node-version.ts'
import { type RemoteCall, remoteCallVariable } from '../../gate/remote-call.ts'
import type { Cli } from '../../gate/install/launcher.ts'
import loginExports from '../login-exports.sh?raw'
import { Refused } from '../outcome.ts'
import { type Host, type RunningScript, type ScriptOptions, startScript } from '../shell.ts'
import overSsh from './remote-call.sh?raw'

export interface RemoteCallOptions extends Omit<ScriptOptions, 'args'> {
  /** What its commands print, as it comes. */
  onOutput?(text: string): void
}

const here = `export ${remoteCallVariable}="$1"; shift; exec "$@" gate remote-call`

export async function callRemote<Value>(
  { host, cli }: { host: Host; cli: Cli },
  call: RemoteCall,
  reply: z.ZodType<Value>,
  options: RemoteCallOptions = {},
): Promise<Value> {
  const running = await start(host, cli, JSON.stringify(call), { timeout: 3 * minute, ...options })
  let lastWords = ''
  running.stderr.setEncoding('utf8').on('data', (piece: string) => {
    lastWords = (lastWords + piece).slice(-400)
    options.onOutput?.(piece)
  })
  const [status, printed] = await Promise.all([running.ended, text(running.stdout)]).finally(() => running.stdin.end())
  const answer = parseObject(printed)
  if (!answer) throw new Error(`Vantage ended with status ${status} on ${host.name}. ${passage(lastWords, 400)}`)
  if (typeof answer.node === 'string') throw new Refused(noNode(host.name, answer.node))
  const error = stringOf(answer.error)
  if (error === null) return reply.parse(answer.value)
  const changesNothing = answer.outdated === true || !['gate-apply', 'verify'].includes(call.task)
  throw changesNothing ? new Refused(passage(error, 1000)) : new Error(passage(error, 1000))
}

async function start(host: Host, cli: Cli, call: string, options: ScriptOptions): Promise<RunningScript> {
  if (!host.ssh) return startScript(host, here, { ...options, args: [call, ...cli.command] })
  const program = await fs.readFile(cli.file)
  const args = [call, String(program.length), nodeRunsGates.source]
  const running = await startScript(host, loginExports + overSsh, { ...options, args })
  running.stdin.write(program)
  return running
}

function noNode(machine: string, found: string): string {
  const has = /^[\d.]+$/.test(found) ? `only Node ${found}` : 'no Node'
  return `${machine} has ${has}, and this needs ${oldestNode} or later. Install one there, for example with \`nvm install 24\`; it need not be the default.`
}
