/** `vantage gate verdict` and `vantage gate recall`. What they throw, `main.ts` logs, and the agent goes on untold. */
import os from 'node:os'
import { second } from '../../shared/duration.ts'
import { type JsonObject, parseObject, stringOf } from '../../shared/json.ts'
import { agents } from '../agents/registry.ts'
import { recallOf } from '../gate/briefing/recall.ts'
import { takeReturns } from '../gate/briefing/returns.ts'
import { childVerdict, isNews } from '../gate/briefing/verdict.ts'
import { foldSession, type HookRun } from '../gate/session.ts'
import { gateSettings } from '../gate/settings.ts'
import { localFiles } from '../probe/local-files.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStoreAsIs } from '../store/store.ts'
import { hookInput } from './hook-input.ts'
import { print } from './output.ts'

export type BriefingCommand = 'verdict' | 'recall'

/** Within the time that each installed hook is given. */
const timeLimits = { verdict: 8 * second, recall: 20 * second }

export async function gateBriefing(briefing: BriefingCommand, kind: string): Promise<void> {
  const deadline = Date.now() + timeLimits[briefing]
  const agent = agents.find((each) => each.kind === kind)
  if (!agent) throw new Error(`--agent must be one of ${agents.map((each) => each.kind).join(', ')}.`)
  const input = parseObject(await hookInput(timeLimits[briefing]))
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
  const lines: string[] = []
  for (const transcript of takeReturns(input, run.agent, vantagePaths().dataFolder)) {
    const child = await foldSession(transcript, stringOf(input.cwd), run)
    const found = child && childVerdict(child)
    if (found && isNews(found, run.store)) lines.push(found.line)
  }
  return lines.join('\n') || null
}

async function recall(input: JsonObject, run: HookRun): Promise<string | null> {
  // A sub-agent's hook may be given its parent's transcript.
  if (input.agent_id !== undefined) return null
  const transcript = stringOf(input.transcript_path)
  const session = transcript && (await foldSession(transcript, stringOf(input.cwd), run))
  return session ? recallOf(session, run) : null
}
