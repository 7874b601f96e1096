import fs from 'node:fs'
import path from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { ReadFrom } from '../../../electron/agents/agent.ts'
import { fileSource } from '../../../electron/agents/file-source.ts'
import { openJsonl } from '../../../electron/agents/jsonl-reader.ts'
import type { RowFormat } from '../../../electron/agents/row-format.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { SessionEvent } from '../../../shared/events.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { ofType, readOn } from '../../support/session-events.ts'

const format: RowFormat<{ rows: number }> = {
  start: () => ({ rows: 0 }),
  timeOf: () => null,
  parse(state, row, emit) {
    if (state.rows++ === 0) emit({ type: 'session', sessionId: 's', parentId: null })
    if (typeof row.used === 'number') emit({ type: 'usage', usedTokens: row.used })
    if (typeof row.say === 'string') emit({ type: 'text', text: row.say })
    return 'say' in row
  },
}
const say = (text: string, more = {}) => `${JSON.stringify({ say: text, ...more })}\n`

function following(content: string | Buffer, start: ReadFrom = { from: 'start' }, name = 'log.jsonl') {
  const file = path.join(scratchFolder(), name)
  fs.writeFileSync(file, content)
  const disk = localFiles('/')
  const events: SessionEvent[] = []
  const log = {
    file,
    events,
    fetched: 0,
    reader: openJsonl(format, start),
    restart: () =>
      void (log.reader = openJsonl(format, {
        from: 'cursor',
        cursor: JSON.parse(JSON.stringify(log.reader.cursor())),
      })),
    async read() {
      const read: typeof disk.read = async (...request) => {
        const chunk = await disk.read(...request)
        log.fetched += chunk.bytes.length
        return chunk
      }
      await readOn(log.reader, fileSource((await disk.stat(file))!), events, { ...disk, read })
      return ofType(events, 'text').map(({ text, position }) => `${position.line}:${text.slice(0, 20)}`)
    },
  }
  return log
}

test.each([
  ['a byte order mark', `\ufeff${say('a')}${say('é')}`, ['1:a', '2:é']],
  ['CRLF', (say('a') + say('é')).replaceAll('\n', '\r\n'), ['1:a', '2:é']],
  ['blank lines', `\n${say('a')} \r\n${say('é')}\n`, ['2:a', '4:é']],
  ['no final newline', say('a') + say('é').trim(), ['1:a', '2:é']],
  ['zero bytes left by a crash', `${say('a')}\0\0\0${say('é')}`, ['1:a', '2:é']],
  ['invalid UTF-8', Buffer.from(say('a\xff') + say('b'), 'latin1'), ['1:a\ufffd', '2:b']],
  ['a half-written last line', `${say('a')}{"say":{"x":1}`, ['1:a']],
])('reads a file with %s', async (_, content, expected) => {
  const log = following(content)
  expect(await log.read()).toEqual(expected)
  expect(log.reader.tally).toMatchObject({ corrupt: 0, refused: 0 })
})

test('counts corrupt and unknown rows, and reads on', async () => {
  const log = following(`${say('a')}{"say":"cut\n[1]\n{"new":1}\n${say('b')}`)
  expect(await log.read()).toEqual(['1:a', '5:b'])
  expect(log.reader.tally).toEqual({ understood: 2, unknown: 1, corrupt: 2, refused: 0 })
})

test('reads a 19 MB line, and refuses only a line past the length or nesting limit', async () => {
  const nested = `{"say":"deep","x":${'['.repeat(60_000)}${']'.repeat(60_000)}}\n`
  const log = following(say('a'.repeat(19e6)) + say('b'.repeat(68e6)) + nested + say('['.repeat(200_000)))
  expect(await log.read()).toEqual([`1:${'a'.repeat(20)}`, `4:${'['.repeat(20)}`])
  expect(log.reader.tally.refused).toBe(2)
})

test('fetches only what was appended and a short overlap, also after a restart', async () => {
  const log = following(say('a'.repeat(100_000)))
  await log.read()
  log.restart()
  log.fetched = 0
  fs.appendFileSync(log.file, say('b'))
  expect((await log.read()).at(-1)).toBe('2:b')
  expect(log.fetched).toBe(256 + say('b').length)
})

test.each([
  ['truncated', (file: string) => fs.writeFileSync(file, say('x')), ['1:x']],
  [
    'rewritten in place and longer',
    (file: string) => fs.writeFileSync(file, say('x') + say('y') + say('z')),
    ['1:x', '2:y', '3:z'],
  ],
  [
    'replaced',
    (file: string) => {
      fs.writeFileSync(`${file}.new`, say('x') + say('b'))
      fs.renameSync(`${file}.new`, file)
    },
    ['1:x', '2:b'],
  ],
])('starts again when the file is %s', async (_, change, expected) => {
  const log = following(say('a') + say('b'))
  await log.read()
  change(log.file)
  expect(await log.read()).toEqual(expected)
})

test('starts again from a cursor that it does not understand', async () => {
  expect(await following(say('a'), { from: 'cursor', cursor: { offset: 'far' } }).read()).toEqual(['1:a'])
})

test('any chunks, with restarts between, give the events of the whole file', async () => {
  const lines = fc.array(
    fc.oneof(
      fc.string({ unit: 'grapheme' }).map((text) => say(`${text}}`)),
      fc.constantFrom('\n', 'not json}\n', '{"a":{}}\r\n'),
    ),
    { minLength: 1 },
  )
  await fc.assert(
    fc.asyncProperty(
      lines,
      fc.array(fc.tuple(fc.nat(40), fc.boolean()), { maxLength: 25, size: 'max' }),
      async (rows, steps) => {
        const bytes = Buffer.from(rows.join(''))
        const [whole, log] = [following(bytes), following('')]
        let at = 0
        for (const [length, restart] of steps) {
          fs.appendFileSync(log.file, bytes.subarray(at, (at += length)))
          await log.read()
          if (restart) log.restart()
        }
        fs.appendFileSync(log.file, bytes.subarray(at))
        expect(await log.read()).toEqual(await whole.read())
        expect(log.reader.tally).toEqual(whole.reader.tally)
      },
    ),
    runs(40),
  )
})

test('from the ends, reads little of a long file and widens until it finds the context', async () => {
  const filler = say('f'.repeat(1000))
  const log = following(
    say('first') + filler.repeat(3000) + say('used', { used: 7 }) + filler.repeat(100) + say('last'),
    { from: 'ends', bytes: 50_000 },
  )
  expect((await log.read()).at(-1)).toBe('null:last')
  expect(ofType(log.events, 'usage')).toMatchObject([{ usedTokens: 7 }])
  expect(ofType(log.events, 'session')).toHaveLength(1)
  expect(log.reader.skipped).toBe(true)
  expect(log.fetched).toBeLessThan(300_000)
})

test('reads from a position, in a plain and in a compressed file', async () => {
  const content = say('a'.repeat(2e6)) + say('b') + say('c')
  const start: ReadFrom = { from: 'position', position: { source: '', line: 2, offset: say('a'.repeat(2e6)).length } }
  expect(await following(content, start).read()).toEqual(['2:b', '3:c'])
  expect(await following(zstdCompressSync(content), start, 'log.jsonl.zst').read()).toEqual(['2:b', '3:c'])
  await expect(following('not zstd', start, 'log.jsonl.zst').read()).rejects.toThrow(/decompress/)
})
