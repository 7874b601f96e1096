import { beforeAll, describe, expect, test } from 'vitest'
import { recordedIn } from '../../../electron/actions/recorded-calls.ts'
import { type Asked, tie } from '../../../electron/actions/request-tie.ts'
import { type Calls, startCall } from '../../../electron/agents/codex/calls.ts'
import { loadScriptParser, readScript } from '../../../electron/agents/codex/script.ts'
import { approvalDialog } from '../../../electron/agents/dialog.ts'
import type { SessionEvent } from '../../../shared/events.ts'

beforeAll(loadScriptParser)

const folders = { session: '/shop' }
const command = (text: string, cut = false) => approvalDialog('command', 'Run a command', text, cut)
const edit = (text: string, cut = true) => approvalDialog('edit', 'Edit files', text, cut)
const run = (cmd: string, workdir?: string) => `await tools.exec_command(${JSON.stringify({ cmd, workdir })});`
const add = (file: string, text: string) =>
  `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+${text}\n*** End Patch`)});`

function inScript(asked: Asked, input: string, ended: string[] = []) {
  const events: SessionEvent[] = []
  const calls: Calls = { open: [], closed: [], cwd: '/shop', itemised: true, asksUser: true }
  startCall(calls, 'a', 'exec', { input }, (event) => events.push(event as SessionEvent))
  return tie(
    asked,
    recordedIn(events, (id) => !ended.includes(id), folders),
    'a',
  )
}

test.each([
  [run('ls') + add('a', 'b'), true],
  ['const cmd = `ls`; text(await tools.exec_command({ cmd }))', true],
  ['let cmd = "ls"; cmd = other(); tools.exec_command({ cmd })', false],
  ['const cmd = "ls"; ((cmd) => tools.exec_command({ cmd }))(other())', false],
  ['tools.exec_command({ cmd: "ls", workdir: pick() })', false],
  ['tools.exec_command({ cmd: "ls", ...more })', false],
  ['const options = { cmd: "ls" }; options.workdir = "/"; tools.exec_command(options)', false],
  [`const { apply_patch } = tools; apply_patch(made); ${run('ls')}`, false],
  [`globalThis['too' + 'ls'].apply_patch(made); ${run('ls')}`, false],
])('the script %s spells out its calls: %s', (script, literal) => expect(readScript(script).literal).toBe(literal))

describe('a request on a screen', () => {
  test.each([
    [command('rm x'), run('ls') + run('rm x', 'data'), 'Run a command in /shop/data', 'rm x'],
    [command('rm x'), run('rm x') + run('rm x'), 'Run a command in /shop', 'rm x'],
    [edit('Destination: /shop/b.txt'), add('a.txt', '1') + add('b.txt', '2'), 'Edit a file', '*** Add File: b.txt\n+2'],
  ])('is completed by the one call that it can be: %#', (asked, script, heading, body) =>
    expect(inScript(asked, script)).toMatchObject({ whole: { heading, body }, doubt: null }),
  )

  test.each([
    ['one command in two folders', command('rm x'), run('rm x', 'scratch') + run('rm x', 'data'), []],
    ['a folder that is worked out', command('rm x'), 'tools.exec_command({ cmd: "rm x", workdir: pick() })', []],
    ['commands that differ in a space', command('rm a b'), run('rm a b') + run('rm ab'), []],
    ['a command that no call records', command('rm x'), '', []],
    ['a patch beside one that is worked out', edit('/shop/a'), `tools.apply_patch(made()); ${add('a', '1')}`, []],
    ['two patches to one file', edit('/shop/a'), add('a', '1') + add('a', '2'), []],
    ['two such, of which either may have run', edit('/shop/a'), add('a', '1') + add('a', '2'), ['a']],
  ])('can’t be allowed with %s', (_, asked, script, ended) =>
    expect(inScript(asked, script, ended)).toMatchObject({ whole: { body: asked.body }, doubt: expect.any(String) }),
  )

  const start = (callId: string, tool: object, input = {}) =>
    ({ type: 'tool-start', callId, tool, input }) as SessionEvent

  test('runs where the shell now is, even if a hook has rewritten it', () => {
    const events = [start('a', { kind: 'shell', command: 'rm x', cwd: '/shop' })]
    const calls = recordedIn(events, () => true, { ...folders, shell: '/shop/data' })
    for (const body of ['rm x', 'nice rm x'])
      expect(tie(command(body), calls, 'a')).toMatchObject({
        whole: { heading: 'Run a command in /shop/data', body },
        doubt: null,
      })
  })

  test.each([
    ['/shop/a/config.js', null],
    ['/shop/b/config.js', 'Its terminal does not say which file this changes'],
  ])('that shows a whole diff, beside an edit to %s, leaves the doubt %j', (other, doubt) => {
    const events = ['/shop/a/config.js', other].map((path, index) =>
      start(`${index}`, { kind: 'edit', files: [{ path }] }, { content: `${index}` }),
    )
    const calls = recordedIn(events, () => true, folders)
    expect(tie(edit('Do you want to create config.js?\n1', false), calls, '0').doubt).toBe(doubt)
  })
})

describe('a request that the agent gives as data', () => {
  const inData = { ...command('rm x'), heading: 'Run a command in /shop/data', complete: true as const }

  test('is shown as given, and the row’s id will not do if the row guessed otherwise', () => {
    expect(inScript(inData, run('rm x', 'scratch'))).toEqual({ whole: inData, doubt: null, described: false })
    expect(inScript(inData, run('rm x', 'data')).described).toBe(true)
  })

  test('is not replaced by the only patch that the script spells out', () => {
    const asked = { ...edit('+git push', false), paths: ['/shop/release.sh'], complete: true as const }
    expect(inScript(asked, `tools.apply_patch(made()); ${add('README.md', 'harmless')}`)).toEqual({
      whole: asked,
      doubt: null,
      described: false,
    })
  })
})
