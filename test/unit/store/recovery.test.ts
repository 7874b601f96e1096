import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { connect } from '../../../electron/store/database.ts'
import { listPrices } from '../../../electron/prices/price-list.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { recoveriesIn } from '../../../electron/store/recovery/recover.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { scratchFolder } from '../../support/scratch.ts'

const config = configSchema.parse({})
const pageSize = 4096
const at = Date.now()

function entry(n: number) {
  const claim = { turn: 1, at, verdict: 'unverified', caveats: [], line: null, strength: null, command: null }
  return {
    kind: 'claude-code',
    sessionId: `session-${n}`,
    source: `/gone/${n}`,
    path: `/gone/${n}`,
    cwd: '/srv/shop',
    remote: null,
    repository: 'shop',
    guessed: false,
    branch: 'main',
    issue: n,
    title: `修复 invoice ${n}`,
    model: 'opus',
    state: 'ended',
    problem: null,
    startedAt: at,
    lastActivityAt: at + n,
    changedAt: at + n,
    passages: [{ kind: 'prompt', text: `Mend the totals ${'again '.repeat(n === 1 ? 2000 : 1)}`, place: null }],
    turns: [{ turn: 1, startedAt: at, at, compactions: 0, tokens: 1000, cost: 0.5 }],
    claims: [{ ...claim, sentence: 'Fixed.', why: 'Nothing ran. '.repeat(n === 1 ? 200 : 10) }],
    cycles: [{ turn: 1, at, basis: 'observed', cause: null, timeLost: 5 }],
    commits: [{ turn: 1, at, verdict: 'unverified', pushVerdict: null }],
  }
}

function withIndex(folder: string, work) {
  const store = openStore(folder)
  const index = new SessionIndex(folder, store)
  try {
    return work(index)
  } finally {
    index.close()
    store.close()
  }
}

/** A copy of the database for each of its pages, with that page overwritten. */
function* damagedCopies(file: string) {
  const database = connect(file)
  const listed = database.prepare('SELECT pageno, name, pagetype FROM dbstat').all()
  database.close()
  const sound = fs.readFileSync(file)
  for (let page = 1; page <= sound.length / pageSize; page++) {
    const { name = 'pointer map', pagetype = 'internal' } = listed.find(({ pageno }) => pageno === page) ?? {}
    const bytes = Buffer.from(sound).fill(page % 2 ? 0 : 0xa5, (page - 1) * pageSize, page * pageSize)
    const folder = scratchFolder()
    fs.writeFileSync(path.join(folder, path.basename(file)), bytes)
    yield { folder, name, holdsRows: pagetype !== 'internal', page: [page, pagetype, name].join() }
  }
}

test('whichever page of the index is damaged, every session stays, and all that is lost is told', () => {
  const source = scratchFolder()
  const answers = (index) => ({
    all: index.search({}, config).sessions,
    found: index.search({ text: 'totals' }, config).total,
    totals: index.insights({ by: 'repository' }, config, at, listPrices).total,
  })
  const sound = withIndex(source, (index) => {
    for (let n = 1; n <= 40; n++) index.save({ machine: 'lab', clockOffset: 0 }, entry(n))
    return answers(index)
  })
  const named = ({ id, title, cwd, repository, lastActivityAt }) => [id, title, cwd, repository, lastActivityAt]
  const kept = ['sessions', 'turns', 'claims', 'cycles', 'commits', 'stops', 'words_content', 'passages_content']
  for (const { folder, name, holdsRows, page } of damagedCopies(`${source}/index.db`))
    withIndex(folder, (index) => {
      index.cache('lab').headings()
      answers(index)
      const now = answers(index)
      expect([page, now.all.map(named)]).toEqual([page, sound.all.map(named)])
      // An inner page of a table without rowids holds rows too. Passages have no index to show that none was lost.
      const mayLose = kept.includes(name) && (holdsRows || name === 'claims' || name === 'passages_content')
      const isTold = mayLose && index.losses.length > 0
      expect([page, isTold || [now, index.losses]]).toEqual([page, isTold || [sound, []]])
      index.save({ machine: 'lab', clockOffset: 0 }, entry(41))
      expect([page, index.search({}, config).total]).toEqual([page, 41])
    })
}, 60_000)

test('whichever page of the records is damaged, only its own are lost, and they are counted', () => {
  const source = scratchFolder()
  const store = openStore(source)
  for (let n = 0; n < 400; n++) store.corrections.set(`lab/codex/session-${n}`, n)
  for (let n = 100; n < 200; n++) store.corrections.delete(`lab/codex/session-${n}`)
  store.close()
  for (const { folder, name, holdsRows, page } of damagedCopies(`${source}/vantage.db`)) {
    const damaged = openStore(folder)
    const lost = 300 - damaged.corrections.all().size
    const told = Number(/(\d+) corrected issues/.exec(damaged.problems()[0]?.text)?.[1] ?? 0)
    expect([page, lost > 0, lost < 100, told]).toEqual([page, name === 'records' && holdsRows, true, lost])
    damaged.close()
  }
})

test('what is only in the write-ahead log is salvaged, and a second connection moves to the new file', () => {
  const folder = scratchFolder()
  const first = openStore(folder)
  for (let n = 0; n < 50; n++) first.folds('lab').set(`${n}`, 'x'.repeat(1000))
  first.close()
  const app = openStore(folder)
  app.corrections.set('before', 1)
  const file = fs.openSync(`${folder}/vantage.db`, 'r+')
  fs.writeSync(file, Buffer.alloc(pageSize), 0, pageSize, 8 * pageSize)
  fs.closeSync(file)
  const command = openStore(folder)
  command.shelf('folds/lab').all()
  app.corrections.set('after', 2)
  app.close()
  expect(Object.fromEntries(command.corrections.all())).toEqual({ before: 1, after: 2 })
  expect(recoveriesIn(folder)).toMatchObject([{ lostAny: false }])
})

test.each([0, 0xa5])('a sector of the sessions that is filled with %i is noticed, and hides none', (byte) => {
  const folder = scratchFolder()
  withIndex(folder, (index) => [1, 2, 3].forEach((n) => index.save({ machine: 'lab', clockOffset: 0 }, entry(n))))
  const bytes = fs.readFileSync(`${folder}/index.db`)
  const end = Math.ceil(bytes.indexOf('/gone/1') / pageSize) * pageSize
  fs.writeFileSync(`${folder}/index.db`, bytes.fill(byte, end - 512, end))
  withIndex(folder, (index) => {
    expect(index.search({}, config).sessions.map(({ title }) => title)).toEqual([3, 2, 1].map((n) => entry(n).title))
    expect(index.losses).toHaveLength(1)
  })
})

test('a loss is told until the damaged file is deleted', () => {
  const folder = scratchFolder()
  fs.writeFileSync(`${folder}/index.db`, 'x'.repeat(5000))
  withIndex(folder, (index) => index.search({}, config))
  const [loss] = withIndex(folder, (index) => index.losses)
  expect(loss).toContain('Lost: an unknown number of sessions')
  const aside = /set aside as (\S+)\./.exec(loss)[1]
  expect(fs.readFileSync(aside, 'utf8')).toBe('x'.repeat(5000))
  fs.rmSync(aside)
  expect(withIndex(folder, (index) => index.losses)).toEqual([])
})
