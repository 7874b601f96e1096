// One long Amplifier session with raw logging, where each model call logs its whole history again.
import fs from 'node:fs'

export const rawSessionId = '30917ffa-0000-4000-8000-000000000001'

/** Tool results and replies have the sizes of real ones, since they are what must cross the network. */
export function writeRawSession(home: string, size = 287e6) {
  const folder = `${home}/.amplifier/projects/-srv-relay/sessions/${rawSessionId}`
  fs.mkdirSync(folder, { recursive: true })
  const file = fs.openSync(`${folder}/events.jsonl`, 'w')
  const totals = { bytes: 0, turns: 0, llmCalls: 0, shellCommands: 0 }
  const who = { provider: 'anthropic', model: 'claude-sonnet-4-5' }
  const messages: { role: string; content: string }[] = []
  let time = Date.now() - 3_600_000
  let seed = 7
  const noise = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0).toString(36)

  function log(event: string, data: object) {
    const head = {
      ts: new Date((time += 500)).toISOString(),
      lvl: 'INFO',
      schema: { name: 'amplifier.log', ver: '1.0.0' },
    }
    const row = { ...head, event, session_id: rawSessionId, data: { parent_id: null, ...data } }
    totals.bytes += fs.writeSync(file, `${JSON.stringify(row)}\n`)
  }
  function callModel(block: object) {
    const history = messages.slice(-400)
    const abridged = history.map(({ role, content }) => ({ role, content: content.slice(0, 180) }))
    const usage = { input: 5, output: 80, cache_read: history.length * 350 }
    log('llm:request', { ...who, message_count: history.length, has_system: true })
    log('llm:request:debug', { request: { messages: abridged } })
    log('llm:request:raw', { params: { messages: history, system: 'Standing guidance. '.repeat(4000) } })
    log('llm:response', { ...who, usage })
    log('llm:response:raw', { response: { content: [block], usage } })
    log('content_block:end', { block_index: 0, total_blocks: 1, block })
    messages.push({ role: 'assistant', content: JSON.stringify(block) })
    totals.llmCalls++
  }

  while (totals.bytes < size) {
    log('prompt:submit', { prompt: `Go on with part ${++totals.turns}.` })
    for (let step = 0; step < 18; step++) {
      const tool_input = { command: `cat src/${noise()}.py` }
      const call = { tool_name: 'bash', tool_call_id: `toolu_${++totals.shellCommands}`, tool_input }
      const stdout = Array.from({ length: 60 }, () => `    self.${noise()} = load("${noise()}")`).join('\n')
      callModel({ type: 'tool_call', id: call.tool_call_id, name: 'bash', arguments: tool_input })
      log('tool:pre', call)
      log('tool:post', { ...call, result: { success: true, output: { stdout, stderr: '', returncode: 0 } } })
      messages.push({ role: 'tool', content: stdout })
    }
    callModel({ type: 'text', text: 'That part has been read.' })
    log('prompt:complete', {})
  }
  fs.closeSync(file)
  return totals
}
