// Vantage's stop gate for OpenCode's terminal. `vantage gate uninstall` removes this file.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

interface Message {
  id: string
  agent: string
  providerID: string
  modelID: string
  variant?: string
  path: { cwd: string }
  finish?: string
  error?: unknown
  summary?: unknown
}

/** The part of OpenCode's client that is used. */
interface Client {
  session: {
    get(request: object): Promise<{ data?: { parentID?: string; revert?: unknown } }>
    messages(request: object): Promise<{ data?: { info: Message }[] }>
    promptAsync(request: object): Promise<unknown>
  }
  tui: { showToast(request: object): Promise<unknown> }
}

interface Hooks {
  event?(given: { event: { type: string; properties: { sessionID: string } } }): Promise<void>
}

const launcher = 'LAUNCHER'
const timeLimit = 30_000

/** Builds from other release channels have their own `opencode-<channel>.db`. Ours has just been written. */
function database(): string | undefined {
  const { OPENCODE_DB, XDG_DATA_HOME } = process.env
  const folder = path.join(XDG_DATA_HOME || path.join(os.homedir(), '.local/share'), 'opencode')
  if (OPENCODE_DB) return path.resolve(folder, OPENCODE_DB)
  const writtenAt = (file: string): number => fs.statSync(`${file}-wal`, { throwIfNoEntry: false })?.mtimeMs ?? 0
  return fs
    .readdirSync(folder)
    .filter((name) => /^opencode.*\.db$/.test(name))
    .map((name) => path.join(folder, name))
    .sort((a, b) => writtenAt(b) - writtenAt(a))[0]
}

/** What the gate printed. Nothing, if it lets the agent through, fails or hangs. */
function askGate(input: object): Promise<string> {
  return new Promise((resolve) => {
    const options = { timeout: timeLimit, killSignal: 'SIGKILL' } as const
    const words = ['gate', 'stop', '--agent', 'opencode']
    const gate = execFile(launcher, words, options, (error, stdout) => resolve(error ? '' : stdout))
    gate.stdin?.on('error', () => {}).end(JSON.stringify(input))
  })
}

/** @public OpenCode calls each function that a plugin exports. */
export async function VantageStopGate({ client }: { client: Client }): Promise<Hooks> {
  // `opencode run` exits before a prompt is answered, and a server's client may have left.
  if (!/\btui\b/.test(process.argv[1] ?? '')) return {}
  const sentBack = new Set<string>()

  /** The reply with which the model ended its turn. Null after an interrupt, an error, a compaction or an undo. */
  async function closingReply(id: string): Promise<Message | null> {
    const { data: session } = await client.session.get({ path: { id } })
    // A sub-agent's answer is with its parent already.
    if (!session || session.parentID || session.revert) return null
    const { data: messages } = await client.session.messages({ path: { id }, query: { limit: 1 } })
    const info = messages?.[0]?.info
    return info?.finish && info.finish !== 'tool-calls' && !info.error && !info.summary ? info : null
  }

  async function judge(id: string): Promise<void> {
    const afterBlock = sentBack.delete(id)
    const reply = await closingReply(id)
    if (!reply) return
    const input = { transcript_path: `${database()}#${id}`, cwd: reply.path.cwd, stop_hook_active: afterBlock }
    const { decision, reason } = JSON.parse((await askGate(input)) || '{}') as Record<string, unknown>
    // The user may have gone on meanwhile.
    if (decision !== 'block' || (await closingReply(id))?.id !== reply.id) return
    sentBack.add(id)
    const { agent, providerID, modelID, variant } = reply
    // A synthetic part reaches the model, and is not shown as the user's words.
    const parts = [{ type: 'text', text: reason, synthetic: true }]
    await client.session.promptAsync({ path: { id }, body: { agent, model: { providerID, modelID }, variant, parts } })
    await client.tui.showToast({ body: { message: reason, variant: 'warning' } })
  }

  return {
    async event({ event }) {
      // It is not waited for, and whatever goes wrong lets the agent through.
      if (event.type === 'session.idle') judge(event.properties.sessionID).catch(() => {})
    },
  }
}
