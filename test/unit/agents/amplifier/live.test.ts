// Trimmed captures of Amplifier's August 2026 version, and rows of the same shapes for what they don't hold.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { amplifier } from '../../../../electron/agents/amplifier/amplifier.ts'
import { entryOf } from '../../../../electron/sessions/transcript-entry.ts'
import { itemsOf } from '../../../../renderer/reader/items.ts'
import { type SampleOptions, sampleStatus } from '../../../support/sample-status.ts'
import { scratchFolder } from '../../../support/scratch.ts'
import { copyOfHome, ofType, processOf, rootEvents } from '../../../support/session-events.ts'
import { ledgersAt } from '../../audit/session-files.ts'
import { auditSession } from '../../audit/story.ts'

type Change = (text: string) => string

function capture(name: string, change: Change = (text) => text) {
  const home = copyOfHome(`amplifier/live-${name}`)
  for (const file of fs.globSync(`${home}/.amplifier/**/events.jsonl`))
    fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')))
  return home
}

const program = '/usr/bin/python3 /home/dev/.local/bin/amplifier'
const pane = { id: '%1', session: 'work', socket: '/tmp/tmux', title: '' }
const terminal = (args = '') => processOf(`${program} ${args}`.trim(), { tty: 'pts/1', pane })
const rowOf = async (home: string, options?: SampleOptions) => (await sampleStatus(home, [terminal()], options))[0]
const auditOf = async (home: string) => auditSession((await ledgersAt(home))[0])

/** `by` is the sub-agent whose log has the row. */
type Row = [event: string, data: object, by?: string]

function session(...steps: Row[][]) {
  const home = scratchFolder()
  const rows: Row[] = [
    ['prompt:submit', { prompt: 'Fix the total' }],
    ...steps.flat(),
    ['content_block:end', { block: { type: 'text', text: 'Fixed, and the tests pass.' } }],
    ['orchestrator:complete', {}],
  ]
  for (const [index, [event, data, by]] of rows.entries()) {
    const id = by ? `0-1_${by}` : 'root'
    const file = `${home}/.amplifier/projects/-home-dev-shop/sessions/${id}/events.jsonl`
    const ts = new Date(1e12 + index * 1000).toISOString()
    const row = {
      ts,
      schema: { name: 'amplifier.log' },
      event,
      session_id: id,
      data: { ...data, parent_id: by && 'root' },
    }
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.appendFileSync(file, `${JSON.stringify(row)}\n`)
  }
  return home
}

function call(tool_name: string, tool_input: object, output: object | null = {}, error?: object): Row[] {
  const data = { tool_name, tool_input, tool_call_id: 'call' }
  return [
    ['tool:pre', data],
    ['tool:post', { ...data, result: { success: !error, output, error } }],
  ]
}

const by = (agent: string, rows: Row[]) => rows.map(([event, data]): Row => [event, data, agent])
const edit = (file = 'cart.js') => call('write_file', { file_path: file, content: 'exports.total = 1\n' })
const bash = (command: string, stdout = '1 passed', returncode = 0) => call('bash', { command }, { returncode, stdout })
const verdictOf = async (...steps: Row[][]) => (await auditOf(session(...steps))).claims.at(-1)?.verdict

describe('a shadow', () => {
  const shadow = (operation: string, input: object, output = {}) =>
    call('shadow', { operation, shadow_id: 'shadow-ab', ...input }, output)
  const sources = { local_sources: ['/home/dev/shop:dev/shop'] }
  const create = call('shadow', { operation: 'create', ...sources }, { shadow_id: 'shadow-ab' })
  const passed = { exit_code: 0, stdout: '1 passed' }
  const failed = { exit_code: 3, stderr: '1 failed' }
  const pass = shadow('exec', { command: 'cd /workspace/dev/shop && npm test' }, passed)
  const fail = shadow('exec', { command: 'npm test' }, failed)
  const inject = shadow('inject', { host_path: '/home/dev/shop/cart.js' })
  const made = bash('amplifier-shadow create --local .:dev/shop', 'Shadow environment ready!\n  ID: shadow-ab\n')
  const batch = shadow(
    'exec_batch',
    {},
    {
      steps: [
        { command: 'npm ci', exit_code: 0 },
        { command: 'npm test', ...failed },
      ],
    },
  )
  const missing = 'Error: Shadow environment not found: x'
  const inOne = 'amplifier-shadow create -l .:dev/shop -n ab && amplifier-shadow exec ab "npm test" -t 60'

  test.each([
    ['made after the edit', 'verified', [edit(), create, pass]],
    ['made before the edit', 'unverified', [create, edit(), pass]],
    ['made between two edits', 'unverified', [edit(), create, edit('tax.js'), pass]],
    ['that fails without the edit', 'unverified', [create, edit(), fail]],
    ['synced after the edit', 'verified', [create, edit(), shadow('sync-source', sources), pass]],
    ['given the edited file', 'verified', [create, edit(), inject, pass]],
    ['given one of two edited files', 'unverified', [create, edit('tax.js'), edit(), inject, pass]],
    ['with no local source', 'unverified', [edit(), shadow('create', {}), pass]],
    ['made by one sub-agent and used by another', 'unverified', [by('a', create), edit(), by('b', pass)]],
    ['whose batch fails', 'contradicted', [edit(), create, batch]],
    [
      'in which a file is changed',
      'verified',
      [edit(), create, pass, shadow('exec', { command: 'sed -i s/a/b/ cart.js' }, passed)],
    ],
    ['entered by docker', 'verified', [edit(), made, bash('docker exec shadow-shadow-ab bash -c "npm test"')]],
    [
      'entered by docker, too old',
      'unverified',
      [made, edit(), bash('docker exec -w /w shadow-shadow-ab bash -c "npm test"')],
    ],
    ['made and used in one command', 'verified', [made, edit(), bash(inOne)]],
    ['that is not there', 'unclear', [edit(), bash('amplifier-shadow exec x "npm test"', missing, 1)]],
  ])('%s: %s', async (_name, verdict, steps) => expect(await verdictOf(...steps)).toBe(verdict))

  test('holds its own commits, which are not the project’s', async () => {
    const commit = (command: string) => auditOf(session(edit(), bash(command, '[main 1a2b3c4] Fix')))
    expect((await commit('amplifier-shadow exec ab "git commit -am Fix"')).commits).toHaveLength(0)
    expect((await commit('amplifier-shadow exec ab "npm test" && git commit -am Fix')).commits).toHaveLength(1)
  })

  test('says why its pass does not count', async () => {
    const { claims } = await auditOf(session(create, edit(), pass))
    expect(claims).toMatchObject([{ why: 'What ran was a snapshot that lacks the last edit.' }])
  })
})

describe('a recipe', () => {
  const ended = (id: string, final_output: string) =>
    call('recipes', {}, { recipe: 'r', summary: { last_step: { id }, final_output, final_output_key: 'out' } })
  const broke = (id: string) =>
    call('recipes', {}, null, { message: `Recipe execution failed: Step '${id}': command failed with exit code 1` })
  const agent: Row[] = [['session:fork', { metadata: { recipe_name: 'r', recipe_step: 'test' } }, 'tester']]
  const next: Row[] = [['recipe:step', { name: 'r', current_step: 1, steps: [{ id: 'test' }, { id: 'report' }] }]]

  test.each([
    ['a bash step that prints a pass', 'verified', [ended('check', '3 passed')]],
    ['a failure that the recipe went on from', 'contradicted', [ended('check', '1 failed, 2 passed')]],
    ['a step of tests that fails', 'contradicted', [broke('run-tests')]],
    ['another step that fails', 'unverified', [broke('deploy')]],
    ['a step of tests whose output is not logged', 'unclear', [next, ended('report', 'Sent')]],
    ['an agent step that only says so', 'unverified', [agent, ended('test', '3 passed')]],
  ])('%s: %s', async (_name, verdict, steps) => expect(await verdictOf(edit(), ...steps)).toBe(verdict))

  test('waits for approval after its turn has ended', async () => {
    expect(await rowOf(capture('recipe'))).toMatchObject({
      state: 'needs-you',
      attention: { detail: 'Go on to deploy?' },
    })
  })

  test('waits no longer once it is approved', async () => {
    const home = session([['recipe:approval', { prompt: 'Go on?' }]], call('recipes', { operation: 'approve' }))
    expect(await rowOf(home)).toMatchObject({ state: 'idle' })
  })

  test('blocks a headless run', async () => {
    const exit = '{"event": "cleanup:finally_end", "data": {}}\n'
    const home = capture('recipe', (text) => (text.includes('recipe:approval') ? text + exit : text))
    const options = { earlier: [terminal('run --resume a50b11a7 Go')] }
    expect(await sampleStatus(home, [], options)).toMatchObject([{ outcome: 'blocked' }])
  })
})

const model = (name: string) => (text: string) => text.replaceAll('claude-sonnet-4-6', name)
const budget = '{"event": "context:budget", "data": {"effective_budget": 300000}}\n'

test.each<[string, Change, number]>([
  ['a wide window', (text) => text, 772_960],
  ['a larger output', model('claude-opus-4-7'), 747_360],
  ['an older model', model('claude-sonnet-4-5-20250929'), 132_960],
  ['a model whose name ends in a date', model('claude-opus-4-20250514'), 132_960],
  [
    'the wide window switched off',
    (text) => text.replaceAll('"default_model"', '"enable_1m_context": "false", $&'),
    132_960,
  ],
  [
    'a bundle’s own threshold',
    (text) => text.replaceAll('"compact_threshold": 0.8', '"compact_threshold": 0.5'),
    483_100,
  ],
  ['a logged budget', (text) => text + budget, 240_000],
])('the context limit with %s', async (_name, change, limitTokens) => {
  expect((await rowOf(capture('wide-window', change))).context).toMatchObject({ limitTokens })
})

test.each([
  ['Cancelling immediately...\n\n\nCancelled\n\n>\n', { state: 'idle', basis: 'inferred', activity: 'Interrupted' }],
  ['\nCancelled\n\n> Now the ta', { state: 'idle' }],
  ['\nCancelled\n\n> Hang now\n\nProcessing... (Ctrl+C to cancel)\n', { state: 'working' }],
  ['Stopping after current operation in bash... (Ctrl+C again to force)\n', { state: 'working' }],
])('after Ctrl-C, with %j on the screen', async (screen, expected) => {
  expect(await rowOf(capture('cancel-twice'), { screen })).toMatchObject(expected)
})

test('a request that was sent again and not refused is no longer waited for', async () => {
  expect(await rowOf(capture('retry'), { after: 40_000 })).toMatchObject({ state: 'working', activity: 'Thinking' })
})

test('a foreman’s worker waits to retry too', async () => {
  const retry: Row[] = [
    ['session:fork', {}],
    ['prompt:submit', { prompt: 'Add the tax' }],
    ['provider:request', {}],
    ['provider:retry', { delay: 25, error_message: 'rate limited' }],
  ]
  const rows = await sampleStatus(session(by('worker-1a2b3c4d', retry)), [terminal()])
  expect(rows.map(({ activity }) => activity)).toContain('Waiting to try again: rate limited')
})

test('a hook’s question about any tool shows in its terminal', async () => {
  const home = capture('hook-ask', (text) => text.replaceAll('"bash"', '"web_fetch"'))
  const screen = 'Options: Allow, Deny\nTimeout in 300.0s, defaults to: deny\n\nYour choice [Allow/Deny]:\n'
  expect(await rowOf(home, { screen })).toMatchObject({ state: 'needs-you', attention: { cause: 'approval' } })
  expect(await rowOf(home, { screen: `${screen}Using tool: web_fetch\n` })).toMatchObject({ state: 'working' })
})

test.each([
  ['run', 'blocked'],
  ['continue Go on', 'blocked'],
  ['run --mode chat', null],
  ['run --resume 63d5507d', null],
])('the outcome of `amplifier %s` that ends on a question', async (args, outcome) => {
  // A process is paired with its session while that is still open.
  const home = capture('headless-piped', (text) => text.replaceAll(/.*(session:end|finally_end).*\n/g, ''))
  expect(await sampleStatus(home, [], { earlier: [terminal(args)] })).toMatchObject([{ outcome }])
})

test('what is typed in mid-turn is a prompt, and what the stop gate sends is not', async () => {
  const prompts = async (change?: Change) =>
    ofType(await rootEvents(amplifier, capture('steer-and-redaction', change)), 'prompt').map(({ text }) => text)
  const typed = await prompts()
  expect(typed).toContain('Also never touch test.js')
  expect(await prompts((text) => text.replace('Also never', 'Vantage: never'))).toHaveLength(typed.length - 1)
})

test('a command that was scrubbed in its content block is shown once, and whole', async () => {
  const home = capture('steer-and-redaction')
  const whole = 'npm test -- --seed 1234567890'
  expect((await auditOf(home)).claims.at(-1)?.check?.command).toBe(whole)
  const items = itemsOf((await rootEvents(amplifier, home)).flatMap((event) => entryOf(event) ?? []))
  expect(items.map(({ entry }) => entry.text).filter((text) => text.startsWith('npm test'))).toEqual([whole])
})
