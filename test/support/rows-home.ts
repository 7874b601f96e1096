// Agents' rows, written as the files of a scratch HOME.
import fs from 'node:fs'
import path from 'node:path'
import { scratchFolder } from './scratch.ts'

const start = Date.parse('2030-01-07T12:00:00Z')

/** An id that sorts by time, as Codex's do. */
export const codexId = (serial: number) => `${String(serial).padStart(8, '0')}-0000-7000-8000-000000000000`
export const uuidOf = (serial: number) => `${String(serial).padStart(8, '0')}-0000-4000-8000-000000000000`

export function rowsHome() {
  const home = scratchFolder()
  let at = start
  /** Rows are a millisecond apart. A number among them is a pause. */
  function write(name: string, rows: (object | number)[], common = {}) {
    const lines = rows.flatMap((row) => {
      at += typeof row === 'number' ? row : 1
      if (typeof row === 'number') return []
      return `${JSON.stringify({ timestamp: new Date(at).toISOString(), ...common, ...row })}\n`
    })
    fs.mkdirSync(path.dirname(`${home}/${name}`), { recursive: true })
    fs.appendFileSync(`${home}/${name}`, lines.join(''))
  }
  const claudeFields = (serial: number) => ({ sessionId: uuidOf(serial), cwd: '/shop', entrypoint: 'sdk-cli' })
  return {
    home,
    claude: (serial: number, ...rows: (object | number)[]) =>
      write(`.claude/projects/-shop/${uuidOf(serial)}.jsonl`, rows, claudeFields(serial)),
    subagent: (serial: number, agentId: string, ...rows: (object | number)[]) =>
      write(`.claude/projects/-shop/${uuidOf(serial)}/subagents/agent-${agentId}.jsonl`, rows, {
        ...claudeFields(serial),
        isSidechain: true,
        agentId,
      }),
    amplifier: (serial: number, ...rows: object[]) =>
      write(`.amplifier/projects/-shop/sessions/${uuidOf(serial)}/events.jsonl`, rows),
    codex: (serial: number, ...rows: (object | number)[]) =>
      write(`.codex/sessions/2030/01/07/rollout-2030-01-07T12-00-00-${codexId(serial)}.jsonl`, rows),
  }
}

export const claudeRow = {
  user: (uuid: string, content: unknown = uuid, more = {}) => ({ type: 'user', uuid, message: { content }, ...more }),
  reply: (id: string, tokens: number, usage = {}) => ({
    type: 'assistant',
    message: {
      id,
      content: [{ type: 'text', text: 'Looked.' }],
      stop_reason: 'end_turn',
      usage: { input_tokens: tokens, ...usage },
    },
  }),
  call: (id: string, name: string, input: object) => ({
    type: 'assistant',
    message: { id, content: [{ type: 'tool_use', id, name, input }] },
  }),
}

const event = (payload: object) => ({ type: 'event_msg', payload })
const item = (payload: object) => ({ type: 'response_item', payload })

export const codexRow = {
  event,
  item,
  header: (serial: number, more = {}) => ({
    type: 'session_meta',
    payload: { id: codexId(serial), cwd: '/shop', originator: 'codex_exec', ...more },
  }),
  ask: (turn_id: string, id?: string) => [
    event({ type: 'task_started', turn_id }),
    item({ type: 'message', id, role: 'user', content: [{ text: 'Look' }] }),
  ],
  say: item({ type: 'message', role: 'assistant', content: [{ text: 'Looked.' }] }),
  end: event({ type: 'task_complete' }),
  count: (last: number | object, total_tokens: number, primary?: object) =>
    event({
      type: 'token_count',
      info: {
        last_token_usage: typeof last === 'number' ? { total_tokens: last } : last,
        total_token_usage: { total_tokens },
      },
      rate_limits: { primary },
    }),
}
