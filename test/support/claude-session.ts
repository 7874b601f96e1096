// Writes a Claude Code session row by row, and can give it a real process and pid file.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { scratchFolder } from './scratch.ts'

export function claudeSession(
  home: string,
  {
    cwd = path.join(home, 'shop'),
    id = randomUUID() as string,
    folder = path.join(home, '.claude'),
    branch = 'main',
    clock = () => Date.now(),
  } = {},
) {
  const file = path.join(folder, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${id}.jsonl`)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  let serial = 0
  let tokens = 20_000
  const row = (fields: object) => {
    const common = { sessionId: id, cwd, version: '2.1.358', gitBranch: branch, isSidechain: false, parentUuid: null }
    const now = new Date(clock())
    fs.appendFileSync(
      file,
      `${JSON.stringify({ ...common, uuid: randomUUID(), timestamp: now.toISOString(), ...fields })}\n`,
    )
    fs.utimesSync(file, now, now)
    return session
  }
  const reply = (block: object, stop_reason: string) => {
    const usage = { input_tokens: tokens, output_tokens: 10 }
    return row({
      type: 'assistant',
      message: {
        id: `msg_${randomUUID()}`,
        role: 'assistant',
        model: 'claude-opus-4-6',
        content: [block],
        stop_reason,
        usage,
      },
    })
  }
  const call = (name: string, input: object, result?: string, failed = false) => {
    const callId = `toolu_${++serial}`
    reply({ type: 'tool_use', id: callId, name, input }, 'tool_use')
    if (result === undefined) return session
    return row({
      type: 'user',
      message: {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: callId, content: result, is_error: failed }],
      },
    })
  }
  const session = {
    id,
    file,
    cwd,
    row,
    prompt: (text: string) => row({ type: 'user', message: { role: 'user', content: text } }),
    say: (text: string) => reply({ type: 'text', text }, 'end_turn'),
    edit: (name = 'cart.js') =>
      call('Edit', { file_path: path.join(cwd, name), old_string: 'a', new_string: 'b' }, 'Updated.'),
    read: (content: string) => call('Read', { file_path: path.join(cwd, 'cart.js') }, content),
    /** With no output, the command is still running. */
    shell: (command: string, output?: string, exitCode = 0) =>
      call('Bash', { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, exitCode !== 0),
    /** The id of the call that was just started. */
    lastCall: () => `toolu_${serial}`,
    /** Writes a sub-agent that has edited a file, and gives its transcript. */
    subagent() {
      const transcript = file.replace(/\.jsonl$/, '/subagents/agent-a1b2c3.jsonl')
      const work = claudeSession(scratchFolder(), { id, cwd, clock }).prompt('Correct it').edit()
      const rows = fs.readFileSync(work.file, 'utf8')
      fs.mkdirSync(path.dirname(transcript), { recursive: true })
      fs.writeFileSync(transcript, rows.replaceAll('"isSidechain":false', '"isSidechain":true,"agentId":"a1b2c3"'))
      fs.utimesSync(transcript, new Date(clock()), new Date(clock()))
      return transcript
    },
    using(count: number) {
      tokens = count
      return session
    },
    /** Writes the pid file of a process, and gives the function that changes its status. */
    register(pid: number, status: string) {
      const pidFile = path.join(folder, 'sessions', `${pid}.json`)
      fs.mkdirSync(path.dirname(pidFile), { recursive: true })
      const startedAt = Date.now()
      const report = (state: string, waitingFor?: string) =>
        fs.writeFileSync(
          pidFile,
          JSON.stringify({
            pid: pid,
            sessionId: id,
            cwd,
            startedAt,
            kind: 'interactive',
            status: state,
            waitingFor,
            statusUpdatedAt: clock(),
          }),
        )
      report(status)
      return report
    },
    /** Starts a process under the agent's name, which ends with the test. */
    run(status = 'busy', environment = {}) {
      fs.mkdirSync(cwd, { recursive: true })
      // macOS hides the environment of its own programs.
      const child = spawn(process.platform === 'darwin' ? process.execPath : 'cat', [], {
        argv0: 'claude',
        cwd,
        env: { HOME: home, PATH: process.env.PATH, ...environment },
      })
      onTestFinished(() => void child.kill())
      const report = session.register(child.pid!, status)
      return { report, kill: () => child.kill('SIGKILL') }
    },
  }
  return session
}
