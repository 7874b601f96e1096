import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { second } from '../../../../shared/duration.ts'
import { claudeSession } from '../../../support/claude-session.ts'
import { sampleStatus } from '../../../support/sample-status.ts'
import { scratchFolder } from '../../../support/scratch.ts'

const start = Date.UTC(2026, 0, 5)

test.each([
  ['a1', 'b2', 7 * second],
  ['b2', 'a1', 7 * second],
  ['a1', 'b2', 0],
  ['b2', 'a1', 0],
])('sub-agent %s keeps the row until it is answered, though %s asks %i ms later', async (early, late, gap) => {
  const home = scratchFolder()
  let now = start
  const clock = () => (now += 10)
  const session = claudeSession(home, { clock }).prompt('Share it out').say('Started.')
  session.register(40, 'busy')
  const claude = { pid: 40, name: 'claude', args: 'claude', cwd: session.cwd, startedAt: start }
  const attention = async () => (await sampleStatus(home, [claude]))[0].attention

  /** Gives the file that the hook leaves. */
  function ask(agent: string) {
    const work = claudeSession(scratchFolder(), { id: session.id, cwd: session.cwd, clock })
    const rows = fs
      .readFileSync(work.prompt('Job').shell(`touch ${agent}`).file, 'utf8')
      .replace('toolu_1', `toolu_${agent}`)
    const transcript = session.file.replace(/\.jsonl$/, `/subagents/agent-${agent}.jsonl`)
    const held = `${home}/.claude/vantage-requests/${session.id}.${agent}.held`
    for (const file of [transcript, held]) fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(transcript, rows.replaceAll('"isSidechain":false', `"isSidechain":true,"agentId":"${agent}"`))
    fs.writeFileSync(held, `${Math.floor(now / second)}\n`)
    return held
  }

  const held = ask(early)
  const before = await attention()
  expect(before.detail).toBe(`touch ${early}`)
  now += gap
  ask(late)
  expect(await attention()).toMatchObject({ detail: before.detail, key: before.key })
  fs.rmSync(held)
  expect((await attention()).detail).toBe(`touch ${late}`)
})
