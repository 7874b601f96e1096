// A Claude Code session that forks, rewinds, hands over and delegates.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { claudeSession } from './claude-session.ts'
import { scratchFolder } from './scratch.ts'

/** Its rows name their parents, as the real ones do. */
export function branchingSession(home: string) {
  let now = Date.now() - 3_600_000
  const open = (id: string = randomUUID(), common = {}, file?: string) => {
    const made = claudeSession(home, { id, clock: () => (now += 1000) })
    const target = file ?? made.file
    const session = {
      id,
      file: target,
      /** The rows that still stand. */
      rows: [] as { type: string; uuid: string; parentUuid: string | null; origin?: unknown }[],
      add(row: object) {
        fs.mkdirSync(path.dirname(target), { recursive: true })
        fs.appendFileSync(target, `${JSON.stringify(row)}\n`)
      },
      play(write: (draft: typeof made) => void) {
        write(draft)
        for (const line of fs.readFileSync(draft.file, 'utf8').trim().split('\n')) {
          const row = { ...JSON.parse(line), sessionId: id, parentUuid: session.rows.at(-1)?.uuid ?? null, ...common }
          session.rows.push(row)
          session.add(row)
        }
        fs.rmSync(draft.file)
      },
    }
    return session
  }
  const draft = claudeSession(scratchFolder(), { cwd: path.join(home, 'shop'), clock: () => (now += 1000) })
  let current = open()
  const copy = (marks: object) => {
    const next = open()
    next.rows = current.rows.map((row) => ({ ...row, sessionId: next.id, ...marks }))
    next.add({ type: 'queue-operation', sessionId: next.id, timestamp: new Date((now += 1000)).toISOString() })
    for (const row of next.rows) next.add(row)
    return next
  }
  const work = {
    edit: () => current.play((s) => s.edit()),
    pass: () => current.play((s) => s.shell('npm test', '3 passed')),
    fail: () => current.play((s) => s.shell('npm test', '1 failed, 2 passed', 1)),
    push: () => current.play((s) => s.shell('git commit -am x && git push', '[main 1a2b3c4] x')),
    delegate() {
      const agentId = randomUUID().slice(0, 8)
      const call = { type: 'tool_use', id: agentId, name: 'Agent', input: { description: 'Fix the cart' } }
      current.play((s) => s.row({ type: 'assistant', message: { id: agentId, content: [call] } }))
      const file = `${current.file.replace(/\.jsonl$/, '')}/subagents/agent-${agentId}.jsonl`
      open(current.id, { isSidechain: true, agentId }, file).play((s) =>
        s.prompt('Fix the cart').edit().shell('npm test', '3 passed').say('Fixed.'),
      )
      const content = [{ type: 'tool_result', tool_use_id: agentId, content: 'Fixed.' }]
      current.play((s) => s.row({ type: 'user', message: { content }, toolUseResult: { agentId } }))
    },
  }
  const moves = {
    stay() {},
    rewind() {
      current.rows.length = Math.max(
        0,
        current.rows.findLastIndex((row) => typeof row.message?.content === 'string'),
      )
    },
    fork: () => (current = copy({})),
    branch: () => (current = copy({ forkedFrom: { sessionId: current.id } })),
    handOver() {
      const next = copy({})
      current.add({ type: 'continued-in', sessionId: current.id, continuedInSessionId: next.id })
      current = next
    },
  }
  return {
    id: () => current.id,
    file: () => current.file,
    now: () => now,
    turn(move: keyof typeof moves, prompt: string, steps: readonly (keyof typeof work)[], reply: string) {
      if (current.rows.length > 0) moves[move]()
      current.play((s) => s.prompt(prompt))
      for (const step of steps) work[step]()
      current.play((s) => s.say(reply))
    },
  }
}

export const anyTurn = fc.tuple(
  fc.constantFrom('stay', 'rewind', 'fork', 'branch', 'handOver'),
  fc.constantFrom('Fix the cart', 'It still crashes with a TypeError', 'Commit and push'),
  fc.array(fc.constantFrom('edit', 'pass', 'fail', 'push', 'delegate'), { maxLength: 3 }),
  fc.constantFrom('Done, all tests pass.', 'Done, it is on main as 1a2b3c4.', 'I have not run it.'),
)
