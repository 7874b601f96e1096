/** `vantage gate verdict` and `vantage gate recall`. What they throw, `main.ts` logs, and the agent goes on untold. */
import os from 'node:os'
import { addAbortSignal } from 'node:stream'
import { text } from 'node:stream/consumers'
import { second } from '../../shared/duration.ts'
import { type JsonObject, parseObject, stringOf } from '../../shared/json.ts'
import { agents } from '../agents/registry.ts'
import { recallOf } from '../gate/briefing/recall.ts'
import { childVerdict, isNews } from '../gate/briefing/verdict.ts'
import { foldSession, type HookRun } from '../gate/session.ts'
import { gateSettings } from '../gate/settings.ts'
import { localFiles } from '../probe/local-files.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStoreAsIs } from '../store/store.ts'
import { print } from './output.ts'

export type Briefing = 'verdict' | 'recall'

/** Well within the time that the installed hook is given. */
const timeLimit = 10 * second

export async function gateBriefing(briefing: Briefing, kind: string): Promise<void> {
  const deadline = Date.now() + timeLimit
  const agent = agents.find((each) => each.kind === kind)
  if (!agent) throw new Error(`--agent must be one of ${agents.map((each) => each.kind).join(', ')}.`)
  const given = process.stdin.isTTY ? '' : await text(addAbortSignal(AbortSignal.timeout(timeLimit), process.stdin))
  const input = parseObject(given.trim())
  if (!input) throw new Error('Its input is not the JSON object that an agent gives a hook.')
  const { configFile, dataFolder } = vantagePaths()
  const store = openStoreAsIs(dataFolder)
  try {
    const config = await gateSettings(configFile, store)
    const run = { agent, files: localFiles(os.homedir(), { blocking: true }), store, config, deadline }
    const additionalContext = await (briefing === 'verdict' ? verdict : recall)(input, run)
    if (additionalContext === null) return
    print(JSON.stringify({ hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext } }))
  } finally {
    store.close()
  }
}

async function verdict(input: JsonObject, run: HookRun): Promise<string | null> {
  const transcript = stringOf(input.agent_transcript_path)
  const child = transcript && (await foldSession(transcript, stringOf(input.cwd), run))
  const found = child && childVerdict(child)
  return found && isNews(found, run.store) ? found.line : null
}

async function recall(input: JsonObject, run: HookRun): Promise<string | null> {
  const transcript = stringOf(input.transcript_path)
  const session = transcript && (await foldSession(transcript, stringOf(input.cwd), run))
  return session ? recallOf(session, run) : null
}
