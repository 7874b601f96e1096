// Synthetic Claude Code sessions, the same bytes on every run.
import fs from 'node:fs'

/** Heavy-tailed, and 517 MB in all. */
export const usualSizes = [100e6, ...Array(5).fill(20e6), ...Array(100).fill(2e6), ...Array(400).fill(0.24e6)]

const words =
  'const let return function import value error test build result file path index config async await { } ( ) => "name" \\ \n \n \t é → ok'.split(
    ' ',
  )

/**
 * Writes a session of about each size under a HOME, and gives the true totals. `brief` turns have the same prompts, steps
 * and claims, without the bulk that an audit never keeps.
 */
export function writeCorpus(home: string, sizes: number[] = usualSizes, { brief = false } = {}) {
  let seed = 42
  let serial = 0
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32
  const below = (most: number) => Math.floor(random() * most)
  let pool = ''
  while (pool.length < 2e6) pool += `${words[below(words.length)]} `
  const text = (length: number) => pool.slice(below(pool.length - length)).slice(0, length)
  const uuid = () => `00000000-0000-4000-8000-${(++serial).toString(16).padStart(12, '0')}`
  const output = (roll = random()) =>
    text(brief ? 60 : roll < 0.8 ? 200 + below(1500) : roll < 0.99 ? 2e3 + below(12e3) : 6e4)
  const totals = { files: [] as string[], bytes: 0, turns: 0, llmCalls: 0, shellCommands: 0 }

  for (const [index, size] of sizes.entries()) {
    const cwd = `/srv/p${index % 20}`
    const folder = `${home}/.claude/projects/${cwd.replaceAll('/', '-')}`
    const sessionId = uuid()
    fs.mkdirSync(folder, { recursive: true })
    totals.files.push(`${folder}/${sessionId}.jsonl`)
    const file = fs.openSync(totals.files[index], 'w')
    const end = totals.bytes + size
    let parentUuid: string | null = null
    let time = Date.UTC(2026, 10, 1) + index * 36e5
    let context = 2e4

    const write = (row: object, toolUseResult?: unknown) => {
      const common = { parentUuid, isSidechain: false, userType: 'external', cwd, sessionId, version: '2.1.100' }
      const stamp = { uuid: (parentUuid = uuid()), timestamp: new Date((time += 2000)).toISOString() }
      const line = JSON.stringify({ ...common, gitBranch: 'main', ...row, ...stamp, toolUseResult })
      totals.bytes += fs.writeSync(file, `${line}\n`)
    }
    const reply = (blocks: object[], stop_reason: string) => {
      context = context > 16e4 ? 2e4 : context + 900
      const id = `msg_${++serial}`
      const cached = { cache_creation_input_tokens: 900, cache_read_input_tokens: context }
      const usage = { input_tokens: 4, ...cached, output_tokens: 50 + below(400) }
      const message = { id, type: 'message', role: 'assistant', model: 'claude-sonnet-4-5-20250929' }
      for (const block of blocks)
        write({
          type: 'assistant',
          requestId: `req_${id}`,
          message: { ...message, content: [block], stop_reason, usage },
        })
      totals.llmCalls++
    }
    const call = (name: string, input: object, stdout: string, is_error = false) => {
      const id = `toolu_${++serial}`
      const remarks = brief ? [] : [{ type: 'text', text: text(300) }]
      reply([...remarks, { type: 'tool_use', id, name, input }], 'tool_use')
      const content = is_error ? `Exit code 1\n${stdout}` : stdout
      write(
        {
          type: 'user',
          message: { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content, is_error }] },
        },
        is_error ? content : { stdout, stderr: '', interrupted: false },
      )
    }
    const step = (name = `src/part${below(500)}.ts`, roll = random()) => {
      const file_path = `${cwd}/${name}`
      if (roll < 0.35) return call('Read', { file_path }, output())
      if (roll < 0.55)
        return call('Edit', { file_path, old_string: text(120), new_string: text(160) }, 'The file has been updated.')
      const oneTest = `npx vitest run ${name} 2>&1 | tail -${5 + below(40)}`
      const commands = ['npm test', oneTest, `grep -n value${below(999)} ${name}`, 'git status --short']
      totals.shellCommands++
      call('Bash', { command: commands[below(commands.length)] }, output(), random() < 0.08)
    }

    while (totals.bytes < end) {
      write({ type: 'user', message: { role: 'user', content: text(200) } })
      totals.turns++
      for (let steps = 0; steps < 8; steps++) step()
      const claim = random() < 0.5 ? 'The change is in place and works. ' : ''
      reply([{ type: 'text', text: claim + text(500) }], 'end_turn')
    }
    fs.closeSync(file)
  }
  return totals
}
