// The index is the only copy of a session whose agent has deleted the transcript.
import fs from 'node:fs'
import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { agents } from '../../../electron/agents/registry.ts'
import { unpacked } from '../../../electron/sessions/reading.ts'
import { applyRetention } from '../../../electron/engine/retention.ts'
import { fillFrom } from '../../../electron/fleet/index-round.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { attemptLoad } from '../../../electron/store/config-file.ts'
import { ConfigInUse } from '../../../electron/store/config-in-use.ts'
import { connect } from '../../../electron/store/database.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { vantagePaths } from '../../../electron/store/paths.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { day, hour } from '../../../shared/duration.ts'
import { periodGaps } from '../../../shared/left-out.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'

afterEach(() => void vi.useRealTimers())

const everything = configSchema.parse({ history: '36500d' })

/** The parts of a running Vantage that keep history, on a real config file and data folder. */
class Keeper {
  home = scratchFolder()
  paths = vantagePaths({ HOME: this.home, VANTAGE_HOME: scratchFolder() })
  clockOffset = 0
  store
  index
  inUse

  constructor(config = {}) {
    this.start()
    this.configure(config)
  }

  start() {
    this.store = openStore(this.paths.dataFolder)
    this.index = new SessionIndex(this.paths.dataFolder, this.store)
    this.inUse = new ConfigInUse(this.paths)
    this.run(0)
  }

  stop() {
    this.index.close()
    this.store.close()
  }

  /** Null removes the file, and text is written as it is. */
  configure(config) {
    const file = this.paths.configFile
    if (config === null) fs.rmSync(file, { force: true })
    else fs.writeFileSync(file, typeof config === 'string' ? config : JSON.stringify(config))
    this.inUse.take(attemptLoad(file))
    this.run(0)
  }

  run(elapsed: number) {
    applyRetention(this.store, this.index, this.inUse, elapsed)
  }

  session(name: string, daysAgo: number) {
    const at = Date.now() - daysAgo * day
    return claudeSession(this.home, { cwd: `/srv/${name}`, clock: () => at })
      .prompt(`Polish the ${name}zeppelin`)
      .edit()
      .say('Fixed.')
  }

  async fill(machine = 'lab') {
    const { home, index, clockOffset } = this
    const folders = agents.map((agent) => ({ agent, folders: [agent.folder(home, {})] }))
    const from = {
      machine,
      clockOffset,
      home,
      files: localFiles(home),
      folders,
      shelf: this.store.folds(machine),
      proofs: new Map(),
    }
    await fillFrom(from, { index, config: this.inUse.config, onProgress() {} })
    this.run(0)
  }

  /** Indexes sessions of these names and ages, and deletes their transcripts. */
  async archive(ages: Record<string, number>) {
    const sessions = Object.entries(ages).map(([name, age]) => this.session(name, age))
    await this.fill()
    for (const { file } of sessions) fs.rmSync(file)
    await this.fill()
  }

  shown(config = this.inUse.config): string[] {
    return this.index.search({}, config).sessions.map(({ repository }) => repository)
  }

  leftOut(query = {}) {
    return this.index.leftOut(query, this.inUse.config)
  }

  /** All that the data folder holds, with the packed readings opened. */
  stored(): string {
    this.stop()
    const { dataFolder } = this.paths
    const database = connect(`${dataFolder}/index.db`)
    const readings = database.prepare('SELECT value FROM readings').all()
    database.close()
    const files = fs.globSync(`${dataFolder}/*.db*`).map((file) => fs.readFileSync(file, 'latin1'))
    this.start()
    return [...files, ...readings.map(({ value }) => JSON.stringify(unpacked(value)))].join()
  }
}

test('a session that falls out is hidden, comes back, and goes after 30 unbroken days of running', async () => {
  const keeper = new Keeper()
  await keeper.archive({ shop: 40 })
  keeper.configure({ history: '6m' })
  keeper.run(29 * day)
  expect(keeper.shown()).toEqual([])
  keeper.configure({})
  expect(keeper.shown()).toEqual(['shop'])
  keeper.configure({ history: '6m' })
  keeper.run(30 * day - hour)
  keeper.configure('{ "history": ')
  keeper.run(100 * day)
  expect(keeper.shown(everything)).toEqual(['shop'])
  keeper.configure({ history: '6m' })
  keeper.run(hour)
  expect([keeper.shown(everything), keeper.stored().includes('zeppelin')]).toEqual([[], false])
  expect(periodGaps(keeper.leftOut({ since: 0 }), Date.now())).toEqual([expect.stringContaining('were deleted')])
})

test.each([
  ['cut short', (first: string) => first],
  ['cut in a row', (first: string) => `${first}{"type":"us`],
  ['emptied', () => ''],
  [
    'in an unknown form',
    (first: string) => first.replaceAll(/"type":"(user|assistant)"/g, '"type":"other"').repeat(20),
  ],
])('a transcript that is %s takes no turn out of the index', async (_, damaged) => {
  const keeper = new Keeper()
  let at = Date.now() - day
  const session = claudeSession(keeper.home, { cwd: '/srv/shop', clock: () => (at += 1000) })
  const first = fs.readFileSync(session.prompt('Look at the cart').say('Looked.').file, 'utf8')
  session.prompt('Look at the zeppelin').say('Looked.')
  await keeper.fill()
  fs.writeFileSync(session.file, damaged(first))
  await keeper.fill()
  expect(keeper.index.search({ text: 'zeppelin' }, everything).sessions).toHaveLength(1)
  expect(keeper.index.search({ text: 'airship' }, everything).sessions).toHaveLength(0)
})

test('running time counts once, however many processes run', async () => {
  const keeper = new Keeper()
  await keeper.archive({ shop: 40 })
  keeper.configure({ history: '6m' })
  keeper.run(20 * day)
  applyRetention(openStore(keeper.paths.dataFolder), keeper.index, keeper.inUse, 20 * day)
  expect(keeper.shown(everything)).toEqual(['shop'])
})

test('nothing new is kept from an ignored folder, and a purge of the count that was shown leaves no trace', async () => {
  const keeper = new Keeper()
  await keeper.archive({ shop: 1 })
  keeper.session('hr/old', 2)
  await keeper.fill()
  keeper.store.folds('lab').set('old', 'Polish the hr/oldzeppelin')
  keeper.configure({ ignore: ['/srv/hr'] })
  keeper.session('hr/new', 1)
  await keeper.fill()
  expect(keeper.stored()).not.toContain('newzeppelin')
  expect(keeper.leftOut().hidden).toEqual({ total: 1, ignored: 1, onlyCopies: 0 })
  expect(() => keeper.index.purge(2, keeper.inUse.config)).toThrow('is now 1')
  keeper.index.purge(1, keeper.inUse.config)
  await keeper.fill()
  expect(keeper.stored()).not.toMatch(/(old|new)zeppelin/)
  keeper.configure({})
  await keeper.fill()
  expect(keeper.shown().toSorted()).toEqual(['new', 'old', 'shop'])
})

test('older sessions are counted, whether hidden or never read, in the periods that they cut short', async () => {
  const keeper = new Keeper()
  await keeper.archive({ deleted: 60 })
  for (const [name, age] of Object.entries({ recent: 1, read: 50, unread: 400, 'hr/a': 400 })) keeper.session(name, age)
  await keeper.fill()
  keeper.configure({ history: '10d', ignore: ['/srv/hr'] })
  await keeper.fill()
  const olderWithin = (days: number) => keeper.leftOut({ since: Date.now() - days * day }).older
  expect([20, 55, 365, 500].map(olderWithin)).toEqual([0, 1, 2, 3])
  expect(keeper.leftOut().hidden).toEqual({ total: 2, ignored: 0, onlyCopies: 1 })
  expect(periodGaps(keeper.leftOut(), Date.now())).toEqual([
    '"history" leaves out 3 older sessions. Set it to "730d" to include them.',
  ])
  keeper.configure({ history: '730d', ignore: ['/srv/hr'] })
  await keeper.fill()
  expect([keeper.shown(), keeper.leftOut().older]).toEqual([['recent', 'read', 'deleted', 'unread'], 0])
})

test('a session that was read while this machine’s clock was behind does not grow old by that', async () => {
  const keeper = new Keeper()
  const { file } = keeper.session('shop', 1)
  vi.setSystemTime(Date.now() - 365 * day)
  keeper.clockOffset = 365 * day
  await keeper.fill()
  fs.rmSync(file)
  vi.useRealTimers()
  expect(keeper.shown()).toEqual(['shop'])
})

test('an earlier copy of a session does not replace that of a machine which left the config', async () => {
  const keeper = new Keeper()
  let at = Date.now() - day
  const session = claudeSession(keeper.home, { clock: () => (at += hour) })
    .prompt('One')
    .say('Here.')
  await keeper.fill('laptop')
  session.prompt('Two').say('Here.')
  await keeper.fill('lab')
  keeper.index.dropRenamed(['laptop'])
  expect(keeper.index.search({ text: 'two' }, everything).total).toBe(1)
})

test('a transcript that is emptied or garbled does not take its claims with it', async () => {
  for (const rewrite of [() => '', (text) => `${text.split('\n')[0]}\n${'{"type":"novel"}\n\0\0\n'.repeat(50)}`]) {
    const keeper = new Keeper()
    const { file } = keeper.session('shop', 1)
    await keeper.fill()
    fs.writeFileSync(file, rewrite(fs.readFileSync(file, 'utf8')))
    await keeper.fill()
    expect(keeper.index.search({ text: 'shopzeppelin' }, everything).sessions).toMatchObject([{ claims: 1 }])
  }
})

const sequences = runs(25)

const anyStep = fc.oneof(
  fc.record({
    config: fc.constantFrom(
      ...['6m', '40d', '400d', '0s'].map((history) => ({ history })),
      ...['/srv/young', '**'].map((pattern) => ({ history: '400d', ignore: [pattern] })),
      '{ "history": "400d"',
      '{ "history": 400 }',
      '',
      null,
    ),
  }),
  fc.record({ clock: fc.constantFrom(-3650, -365, 0, 31, 365, 3650) }),
  fc.record({ days: fc.constantFrom(1, 12, 29) }),
  fc.record({ damage: fc.nat(), file: fc.constantFrom('index.db', 'vantage.db') }),
  fc.constant({ restart: true }),
)

test(
  'no mix of config edits, clock steps, damage and restarts loses a session before its 30 days are up',
  async () => {
    const ages = { young: 2, middle: 60, old: 300 }
    await fc.assert(
      fc.asyncProperty(fc.array(anyStep, { minLength: 6, maxLength: 14 }), async (steps) => {
        vi.useRealTimers()
        const start = Date.now()
        const keeper = new Keeper({ history: '400d' })
        await keeper.archive(ages)
        const daysHidden = { young: 0, middle: 0, old: 0 }
        const owed = new Set(Object.keys(ages))
        for (const step of steps) {
          if ('config' in step) keeper.configure(step.config)
          else if ('clock' in step) vi.setSystemTime(start + step.clock * day)
          else if ('days' in step) keeper.run(step.days * day)
          else {
            keeper.stop()
            if ('damage' in step) overwritePage(`${keeper.paths.dataFolder}/${step.file}`, step.damage)
            keeper.start()
          }
          await keeper.fill()
          const { config, problem } = keeper.inUse
          for (const name of problem === null ? owed : []) {
            const isIgnored = config.ignore.some((pattern) => pattern === '**' || pattern === `/srv/${name}`)
            const isHidden = isIgnored || Date.now() - start + ages[name] * day > config.history
            daysHidden[name] = isHidden ? daysHidden[name] + ('days' in step ? step.days : 0) : 0
            if (daysHidden[name] >= 30) owed.delete(name)
          }
          expect(keeper.shown(everything)).toEqual(expect.arrayContaining([...owed]))
        }
        keeper.stop()
      }),
      sequences,
    )
  },
  60_000 + 4000 * sequences.numRuns,
)

function overwritePage(file: string, place: number) {
  const bytes = fs.readFileSync(file)
  const start = (place * 4096) % bytes.length
  fs.writeFileSync(file, bytes.fill(place % 2 ? 0 : 0xa5, start, start + 4096))
}
