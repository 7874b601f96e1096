import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { amplifier } from '../../../../electron/agents/amplifier/amplifier.ts'
import { guessFolder } from '../../../../electron/agents/amplifier/layout.ts'
import { amplifierRows } from '../../../../electron/agents/amplifier/rows.ts'
import type { SessionEvent } from '../../../../shared/events.ts'
import {
  callsIn,
  copyOfHome,
  fixtures,
  listedIn,
  ofType,
  rootEvents,
  sourcesIn,
} from '../../../support/session-events.ts'

const homeOf = (name: string) => path.join(fixtures, 'amplifier', name, 'home')
const eventsOf = (name: string) => rootEvents(amplifier, homeOf(name))

function parse(...rows: [string, object?][]) {
  const events: object[] = []
  const state = amplifierRows.start('/h/.amplifier/projects/-srv-web-shop/sessions/root/events.jsonl')
  for (const [event, data] of rows) amplifierRows.parse(state, { event, data }, (each) => events.push(each))
  return events as SessionEvent[]
}

describe.each(['jan', 'later'])('the %s format', (generation) => {
  test('pairs parallel calls with their results', async () => {
    expect(callsIn(await eventsOf(`${generation}-tool-errors`))).toEqual([
      'pytest -q 2>&1 | tail -3: ok 0',
      'nosuchcmd --check: error 127',
      'read_file: error',
      'no_such_tool: error',
      'edit: error',
      'sleep 1: background',
      'edit: ok',
      'pytest -q: ok 0',
    ])
  })

  test('a call that the user or a hook refused never ran', async () => {
    expect(callsIn(await eventsOf(`${generation}-approval`))).toEqual([
      'pytest -q: error 1',
      'rm -r .pytest_cache: refused',
    ])
    expect(callsIn(await eventsOf(`${generation}-gate`))).toContain('git commit -am "fix total": refused')
  })

  test("a refused request ends its turn with the provider's words", async () => {
    const failures = ofType(await eventsOf(`${generation}-tool-errors`), 'turn-end').filter(
      (end) => end.reason === 'error',
    )
    expect(failures.at(-1)?.error).toMatchObject({ kind: 'api', message: 'mock: request rejected' })
  })

  test("reads a root's metadata and never a sub-agent's", async () => {
    const home = copyOfHome(`amplifier/${generation}-delegation`)
    for (const { file } of await sourcesIn(amplifier, home))
      fs.appendFileSync(file.path.replace('events.jsonl', 'metadata.json'), '')
    const [root] = ofType(await rootEvents(amplifier, home), 'session')
    const notes = amplifier.notes(`${home}/.amplifier`, await listedIn(amplifier, home))
    expect(notes.map((note) => path.basename(path.dirname(note.path)))).toEqual([root?.sessionId])
  })
})

test('the context-intelligence log tells the same story, and is left out beside a top-level log', async () => {
  const story = async (name: string) =>
    (await eventsOf(name))
      .filter(({ type }) => type !== 'exit')
      .map((event) => ({ ...event, at: null, position: null }))
  expect(await story('later-ci-only')).toEqual(await story('later-delegation'))
  const home = copyOfHome('amplifier/later-ci-only')
  fs.cpSync(homeOf('later-delegation'), home, { recursive: true })
  expect((await sourcesIn(amplifier, home)).map(({ key }) => key.includes('intelligence'))).toEqual([
    false,
    false,
    false,
  ])
})

test.each(['jan-unverified', 'later-unverified', 'later-ci-only'])(
  'clipping the requests of %s loses nothing',
  async (name) => {
    const clip = amplifierRows.clip!
    const { markers, keep } = clip
    const [source] = await sourcesIn(amplifier, homeOf(name))
    const lines = fs.readFileSync(source!.file.path, 'utf8').trim().split('\n')
    const isBulky = (line: string) => markers.some((marker) => line.slice(0, keep).includes(marker))
    const read = (rows: Record<string, unknown>[]) => {
      const seen: unknown[] = []
      const state = amplifierRows.start(source!.key)
      for (const row of rows) amplifierRows.parse(state, row, (event) => seen.push([event, amplifierRows.timeOf(row)]))
      return seen
    }
    expect(lines.filter((line) => line.includes('"llm:request')).every(isBulky)).toBe(true)
    expect(read(lines.map((line) => (isBulky(line) ? clip.rowOf(line.slice(0, keep)) : JSON.parse(line))))).toEqual(
      read(lines.map((line) => JSON.parse(line))),
    )
  },
)

test('ids that the scrubber damaged still pair up', () => {
  const call = { tool_name: 'bash', tool_call_id: 'toolu_[REDACTED:PII]x' }
  const events = parse(
    [
      'content_block:end',
      { block: { type: 'tool_call', id: 'toolu_012345678x', name: 'bash', arguments: { command: 'make' } } },
    ],
    ['tool:pre', call],
    ['tool:post', { ...call, result: { output: { returncode: 2 } } }],
  )
  expect(callsIn(events)).toEqual(['make: error 2'])
  const child = parse(
    ['session:start', { session_id: 'a_b', parent_id: 'c[REDACTED:PII]' }],
    ['execution:start', { session_id: 'a_b', parent_id: 'c123456789' }],
  )
  expect(child).toEqual([{ type: 'session', sessionId: 'a_b', parentId: 'c123456789', name: 'b' }])
})

test("usage stays the untrimmed history when a trim is not logged again, and ignores a hook's own call", () => {
  const reply = (tokens: number): [string, object] => ['llm:response', { usage: { input_tokens: tokens } }]
  const trim = { before_tokens: 200_000, after_tokens: 170_000, budget: 166_200, user_messages_stubbed: 1 }
  const events = parse(
    ['provider:request'],
    ['context:compaction', trim],
    reply(9),
    ['provider:request'],
    reply(171_000),
    reply(500),
  )
  expect(ofType(events, 'usage').map(({ usedTokens }) => usedTokens)).toEqual([200_000, 201_000])
  expect(ofType(events, 'compaction')[0]?.trimming).toEqual({
    hiddenShare: 0.15,
    userWordsDropped: true,
    overflowing: true,
  })
})

test('the rounds of a goal are one turn', () => {
  const round = (final: boolean): [string, object][] => [
    ['prompt:submit', { prompt: 'Go' }],
    ['orchestrator:complete', { status: 'success', goal_final: final }],
  ]
  expect(parse(...round(false), ...round(true)).map(({ type }) => type)).toEqual([
    'session',
    'prompt',
    'wake',
    'turn-end',
  ])
})

test('a tool path settles which dashes of the slug are slashes', () => {
  const paths = ['/etc/hosts', '/srv/web-shopping/a', '/srv/web-shop/cart.py']
  const events = parse(...paths.map((each): [string, object] => ['artifact:read', { path: each }]))
  expect(ofType(events, 'details')).toEqual([{ type: 'details', details: { cwd: '/srv/web-shop' } }])
  expect(guessFolder('-home-ci-bot-shop', ['/home/ci-bot/.amplifier'])).toBe('/home/ci-bot/shop')
})

test('the folder is known before the first edit in it', () => {
  const block = { type: 'tool_call', id: 'a', name: 'write_file', arguments: { file_path: '/srv/web-shop/cart.js' } }
  expect(parse(['content_block:end', { block }]).slice(-2)).toMatchObject([
    { type: 'details', details: { cwd: '/srv/web-shop' } },
    { type: 'tool-start' },
  ])
})
