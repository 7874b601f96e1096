/** `vantage gate stop`. What it throws, `main.ts` logs, and the agent is let through. */
import os from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import v8 from 'node:v8'
import { second } from '../../shared/duration.ts'
import { objectOf, parseObject } from '../../shared/json.ts'
import { agents } from '../agents/registry.ts'
import { noteReturn } from '../gate/briefing/returns.ts'
import { judgeStop } from '../gate/stop-gate.ts'
import { blockCounts, passedSelfTests } from '../gate/journal.ts'
import { gateSettings } from '../gate/settings.ts'
import { parseHookInput } from '../gate/stop.ts'
import { localFiles } from '../probe/local-files.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStoreAsIs } from '../store/store.ts'
import { hookInput } from './hook-input.ts'
import { print } from './output.ts'

/** Well within the time that the installed hook is given. */
const timeLimit = 20 * second
/** An agent may write its transcript a moment late. Starting up takes most of this. */
const writeLag = 120

export async function gateStop(kind: string): Promise<void> {
  const deadline = Date.now() + timeLimit
  const agent = agents.find((each) => each.kind === kind)
  if (!agent) throw new Error(`--agent must be ${agents.map((each) => each.kind).join(' or ')}.`)
  const given = await hookInput(timeLimit)
  const input = parseHookInput(given)
  const { configFile, dataFolder } = vantagePaths()
  const store = openStoreAsIs(dataFolder)
  // The self-test opens the real config and database, but what it stops is kept out of them.
  const rehearsal = process.env.VANTAGE_SELF_TEST ? openStoreAsIs(process.env.VANTAGE_SELF_TEST) : null
  try {
    const config = await gateSettings(configFile, store)
    // After a session's first stop there is little to read, so each pattern is compiled once and plainly, and the heap is not worth marking.
    if (input.transcript !== null && blockCounts(store).get(input.transcript))
      v8.setFlagsFromString('--no-regexp-optimization --no-regexp-tier-up --no-incremental-marking')
    await sleep(Math.max(0, writeLag - process.uptime() * second))
    const reason = await judgeStop(input, {
      agent,
      files: localFiles(os.homedir(), { blocking: true }),
      store: rehearsal ?? store,
      config,
      deadline,
    })
    if (reason === null) return noteReturn(objectOf(parseObject(given)), agent, dataFolder)
    print(JSON.stringify({ decision: 'block', reason }))
    if (rehearsal) passedSelfTests(store).set(agent.kind, Date.now())
  } finally {
    rehearsal?.close()
    store.close()
  }
}
