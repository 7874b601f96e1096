import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { connect, openDatabase } from '../../../electron/store/database.ts'
import { openLog } from '../../../electron/store/log.ts'
import { vantagePaths } from '../../../electron/store/paths.ts'
import { NewerStoreError, openStore } from '../../../electron/store/store.ts'
import { day } from '../../../shared/duration.ts'
import { scratchFolder } from '../../support/scratch.ts'

const storeModule = new URL('../../../electron/store/store.ts', import.meta.url).href
const program = (folder: string, body: string) => [
  '--input-type=module',
  '-e',
  `import { openStore } from ${JSON.stringify(storeModule)}; const folder = ${JSON.stringify(folder)}; ${body}`,
]

function filled() {
  const folder = path.join(scratchFolder(), 'data')
  const store = openStore(folder)
  for (let key = 0; key < 50; key++) store.folds('lab').set(`${key}`, { text: 'x'.repeat(2000) })
  store.close()
  return { folder, file: path.join(folder, 'vantage.db') }
}

test('paths follow VANTAGE_HOME, else the platform', () => {
  expect(vantagePaths({ HOME: '/h', VANTAGE_HOME: '~/v' })).toMatchObject({
    configFile: '/h/v/config.jsonc',
    dataFolder: '/h/v',
  })
  expect(vantagePaths({ HOME: '/h' }, 'darwin')).toMatchObject({
    configFile: '/h/.config/vantage/config.jsonc',
    dataFolder: '/h/Library/Application Support/Vantage',
  })
  expect(vantagePaths({ HOME: '/h', XDG_DATA_HOME: 'relative' }, 'linux').dataFolder).toBe('/h/.local/share/vantage')
})

test('what is saved lasts, in private files, and nothing is printed', () => {
  const { folder, file } = filled()
  const { stdout, stderr } = spawnSync(
    process.execPath,
    program(folder, `console.log(openStore(folder).folds('lab').get('7').text.length)`),
    { encoding: 'utf8' },
  )
  expect([stdout, stderr]).toEqual(['2000\n', ''])
  expect([folder, file].map((name) => fs.statSync(name).mode & 0o777)).toEqual([0o700, 0o600])
})

test('a migration keeps the data, and one that fails changes nothing', () => {
  const file = path.join(scratchFolder(), 'test.db')
  const first = 'CREATE TABLE notes (text); INSERT INTO notes VALUES (1)'
  openDatabase(file, [first]).close()
  expect(() => openDatabase(file, [first, 'DELETE FROM notes; nonsense'])).toThrow('syntax error')
  const database = openDatabase(file, [first, 'ALTER TABLE notes ADD more DEFAULT 2'])
  expect(database.prepare('SELECT * FROM notes').all()).toEqual([{ text: 1, more: 2 }])
})

test('a newer database is refused and left as it is', () => {
  const { folder, file } = filled()
  const database = connect(file)
  database.exec('PRAGMA user_version = 99')
  database.close()
  const before = fs.readFileSync(file)
  expect(() => openStore(folder)).toThrow(NewerStoreError)
  expect(fs.readFileSync(file).equals(before)).toBe(true)
})

test.each([0, 8192])('a database damaged from byte %i is set aside, and a new one works', (from) => {
  const { folder, file } = filled()
  const damaged = fs.readFileSync(file).fill(0x55, from)
  fs.writeFileSync(file, damaged)
  const store = openStore(folder)
  expect(store.folds('lab').get('7')).toBeNull()
  store.corrections.set('agent', 4)
  const aside = /set aside as (.*)\.$/.exec(store.problems()[0].text)[1]
  expect(fs.readFileSync(aside).equals(damaged)).toBe(true)
  expect(openStore(folder).corrections.get('agent')).toBe(4)
})

test('when the disk refuses writes that is reported, and they are saved once it accepts them', () => {
  const folder = path.join(scratchFolder(), 'blocked')
  fs.writeFileSync(folder, '')
  let now = 0
  const store = openStore(folder, () => now)
  store.dismissed.set('agent', ['claim:1'])
  expect(store.dismissed.get('agent')).toEqual(['claim:1'])
  expect(store.problems()[0].text).toContain('Watching goes on')
  fs.rmSync(folder)
  now += 10_000
  expect(store.problems()).toEqual([])
  expect(openStore(folder).dismissed.get('agent')).toEqual(['claim:1'])
})

test('kill -9 of two writers loses no finished write, splits no transaction and frees the lock', async () => {
  const folder = scratchFolder()
  const writer = async (name: string) => {
    const loop = `const store = openStore(folder); store.lead('${name}'); const shelf = store.shelf('${name}')
      for (let count = (shelf.get('one') ?? 0) + 1; ; count++) {
        store.atomically(() => { shelf.set('one', count); shelf.set('other', count) })
        if (store.problems().length === 0) await new Promise((done) => process.stdout.write(count + ' ', done))
        await new Promise((done) => setTimeout(done, 1))
      }`
    const child = spawn(process.execPath, program(folder, loop))
    let said = ''
    child.stdout.on('data', (chunk) => (said += chunk).length > 150 && child.kill('SIGKILL'))
    await once(child, 'close')
    return Number(said.trim().split(' ').at(-1))
  }
  for (let round = 0; round < 3; round++) {
    const counts = await Promise.all(['app', 'watch'].map(writer))
    const store = openStore(folder)
    for (const [index, name] of ['app', 'watch'].entries()) {
      expect(store.shelf(name).get('one')).toBeGreaterThanOrEqual(Math.max(1, counts[index]))
      expect(store.shelf(name).get('other')).toBe(store.shelf(name).get('one'))
      expect(store.lead(name)).toBe(true)
    }
    expect(
      execFileSync(process.execPath, program(folder, `process.stdout.write(String(openStore(folder).lead('app')))`), {
        encoding: 'utf8',
      }),
    ).toBe('false')
    store.close()
  }
})

test('retention never lets bulk push out what the user set, and a cache bounds itself', () => {
  let now = 0
  const store = openStore(scratchFolder(), () => now)
  store.corrections.set('a', 42)
  for (const name of ['alerts/outbox', 'claim-receipts', 'actions/log']) store.shelf(name).set('a', 1)
  store.shelf('gate/blocks').set('old', 1)
  now = 20 * day
  const blocks = store.shelf('gate/blocks')
  store.atomically(() => Array.from({ length: 6000 }, (_, key) => blocks.set(`${key}`, 1)))
  expect(blocks.get('old')).toBeNull()
  store.prune(day, 0)
  expect([blocks.all().size, store.shelf('alerts/outbox').get('a')]).toEqual([5000, 1])
  now = 400 * day
  store.prune(day, 30 * day)
  expect([blocks.all().size, store.shelf('alerts/outbox').get('a')]).toEqual([0, 1])
  store.prune(day, 30 * day)
  const left = ['alerts/outbox', 'corrections', 'claim-receipts', 'actions/log'].map((name) =>
    store.shelf(name).get('a'),
  )
  expect(left).toEqual([null, 42, 1, 1])
})

test('the log masks secrets, keeps an entry on one line and stays small', () => {
  const log = openLog(path.join(scratchFolder(), 'vantage.log'), 1000)
  for (let count = 0; count < 200; count++) log.write('error', `try ${count}\nwith password=hunter22`)
  expect(log.read()).toMatch(/error try 199 with password=\[masked\]\n$/)
  expect(log.read().length).toBeLessThan(2200)
})
