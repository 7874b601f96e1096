import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { minute } from '../../../shared/duration.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { sampleStatus } from '../../support/sample-status.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { copyOfHome, processOf } from '../../support/session-events.ts'

const start = Date.UTC(2026, 0, 5)
const pane = { id: '%1', socket: '/tmp/tmux', title: '[ ! ] Action Required' }

describe('Claude Code, whose pid file stays the same through a queue of requests', () => {
  function queue() {
    const [home, clock] = [scratchFolder(), { now: start }]
    const session = claudeSession(home, { clock: () => (clock.now += 100) }).prompt('Tidy up')
    const first = session.shell('rm -r build').lastCall()
    session.shell('rm -r build-cache').register(40, 'busy')('waiting', 'permission prompt')
    const claude = { pid: 40, name: 'claude', args: 'claude', cwd: session.cwd, startedAt: start, pane }
    const attention = async (screen = null, ...others) =>
      (await sampleStatus(home, [claude, ...others], { screen }))[0].attention
    return { session, clock, first, attention }
  }

  test('the second request has its own key, and waits from the end of the first', async () => {
    const { session, clock, first, attention } = queue()
    const before = await attention()
    clock.now += 5 * minute
    session.row({
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: first, content: '' }] },
    })
    const after = await attention()
    expect([before.detail, after.detail, after.since]).toEqual(['rm -r build', 'rm -r build-cache', clock.now])
    expect(after.key).not.toBe(before.key)
  })

  test('a command that runs is not the request', async () => {
    const running = { pid: 41, parentPid: 40, args: "bash -c eval 'rm -r build'", startedAt: start + 1000 }
    expect((await queue().attention(null, running)).detail).toBe('rm -r build-cache')
  })

  test('the terminal decides, and a request has one key whether or not that can be read', async () => {
    const { attention } = queue()
    const [rule, dashes] = ['─'.repeat(40), '╌'.repeat(40)]
    const dialog = (command: string) =>
      `${rule}\n Bash command\n${dashes}\n ${command}\n${dashes}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n tab to amend · esc to cancel\n`
    expect((await attention(dialog('rm -r build-cache'))).detail).toBe('rm -r build-cache')
    expect(await attention(dialog('rm -r build'))).toEqual(await attention())
  })
})

test('OpenCode asks twice for one call that leaves the project, whatever its sidebar shows', async () => {
  const home = copyOfHome('opencode/permission-pending')
  const opencode = processOf('/usr/bin/opencode', { startedAt: 1, pane })
  const keyAt = async (title: string, sidebar: string) => {
    const screen = `  ┃  △ Permission required\n  ┃    ${title}      ${sidebar}\n`
    return (await sampleStatus(home, [opencode], { screen }))[0].attention.key
  }
  const folder = await keyAt('← Access external directory /tmp', '0% used')
  expect(await keyAt('← Access external directory /tmp', '11% used')).toBe(folder)
  expect(await keyAt('# Shell command', '0% used')).not.toBe(folder)
})

describe('Codex, whose script opens all its calls at once', () => {
  const id = '01a2cdd9-d0e3-7f42-9b86-72afca247aa7'
  const patch = (file: string) =>
    `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+a\n*** End Patch`)});`
  const dialog = (asks: string, text: string) =>
    `  Would you like to ${asks}?\n  ${text}\n› 1. Yes, proceed (y)\n  2. No, and tell Codex what to do differently (esc)\n  Press enter to confirm or esc to cancel\n`
  const edit = (file: string) => dialog('make the following edits', `Destination: /shop/${file}`)

  function script(input: string) {
    const home = scratchFolder()
    const file = path.join(home, `.codex/sessions/2026/01/05/rollout-2026-01-05T00-00-00-${id}.jsonl`)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    let now = start
    const write = (type: string, payload: object) =>
      fs.appendFileSync(file, `${JSON.stringify({ timestamp: new Date((now += 1000)), type, payload })}\n`)
    write('session_meta', { id, cwd: '/shop', cli_version: '0.177.3', originator: 'codex-tui', source: 'cli' })
    write('event_msg', { type: 'task_started' })
    write('response_item', { type: 'custom_tool_call', call_id: 'call_1', name: 'exec', input })
    const codex = {
      pid: 40,
      name: 'codex',
      args: 'codex',
      cwd: '/shop',
      tty: 'pts/1',
      startedAt: start,
      openFiles: [file],
      pane,
    }
    return {
      record: (item: object) =>
        write('event_msg', { type: 'item_completed', item: { id: `exec-${now}`, status: 'completed', ...item } }),
      attention: async (screen = null) => (await sampleStatus(home, [codex], { screen }))[0].attention,
    }
  }

  test('with no screen to read, each is asked in turn', async () => {
    const { record, attention } = script(patch('first.txt') + patch('second.txt'))
    const before = await attention()
    record({ type: 'FileChange', changes: { '/shop/first.txt': { type: 'add' } } })
    const after = await attention()
    expect([before.detail, after.detail]).toEqual(['/shop/first.txt', '/shop/second.txt'])
    expect(after.key).not.toBe(before.key)
  })

  test.each(['second.txt', 'docs/first.txt'])('the row names %s when the terminal does', async (file) => {
    const { attention } = script(patch('first.txt') + patch('second.txt'))
    expect((await attention(edit(file))).detail).toBe(`/shop/${file}`)
  })

  test('a command that a loop asks for twice is two requests', async () => {
    const { record, attention } = script("for (const _ of [1, 2]) await tools.exec_command({ cmd: 'make' })")
    const screen = dialog('run the following command', '$ make')
    const before = await attention(screen)
    record({ type: 'CommandExecution', command: ['bash', '-lc', 'make'], exit_code: 0 })
    const after = await attention(screen)
    expect([before.detail, after.detail]).toEqual(['make', 'make'])
    expect(after.key).not.toBe(before.key)
  })
})
