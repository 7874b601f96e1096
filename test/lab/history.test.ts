// The index, filled from this machine and from a real sshd: by the built command alone, and by the engine.
import { execFile, execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { day } from '../../shared/duration.ts'
import { claudeSession } from '../support/claude-session.ts'
import { engineIn, soon } from '../support/engine.ts'
import { format2Command, lacksFormat2 } from '../support/format-2.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { builtCommand } from './agent-lab/status.ts'

const past = (home: string, project: string, days: number) =>
  claudeSession(home, { cwd: `/srv/${project}`, clock: () => Date.now() - days * day })

async function twoMachines() {
  const lab = await startSshLab()
  onTestFinished(() => lab.stop())
  const [home, host] = [scratchFolder(), await lab.addHost('lab')]
  const near = past(home, 'shop', 3).prompt('Round the cart total').edit().say('Fixed.')
  past(host.home, 'blog', 30)
    .prompt('Add an Atom feed')
    .edit()
    .shell('npm test', '12 passed')
    .say('Done, the tests pass.')
  await host.run('true')
  const config = {
    tailscale: { enabled: false },
    ssh: { configFile: lab.configFile },
    machines: [{ name: 'lab', ssh: 'lab' }],
  }
  return { home, host, near, config }
}

function commandIn(home: string, config: object) {
  const folder = scratchFolder()
  fs.writeFileSync(`${folder}/config.jsonc`, JSON.stringify(config))
  const [node, file] = builtCommand()
  const env = { HOME: home, VANTAGE_HOME: folder, PATH: process.env.PATH }
  const run = async (...words: string[]) => (await promisify(execFile)(node, [file, ...words], { env })).stdout
  return { folder, env, run, json: async (...words: string[]) => JSON.parse(await run(...words, '--json')) }
}

test('the commands alone find every machine’s sessions, keep deleted ones, and say what they lack', async () => {
  const { home, host, near, config } = await twoMachines()
  const { json } = commandIn(home, config)
  expect(await json('history', 'atom')).toMatchObject({
    complete: true,
    sessions: [{ machine: 'lab', verdict: 'verified' }],
  })
  fs.rmSync(near.file)
  await host.stop()
  expect(await json('insights', '--since', '7d')).toMatchObject({
    groups: [{ name: 'shop', sessions: 1, claims: 1 }],
    complete: false,
    gaps: [expect.stringContaining('lab can’t be seen')],
  })
})

test('the engine waits for mains power, then fills from every machine', async () => {
  const { home, config } = await twoMachines()
  const { engine } = engineIn(home, config)
  engine.power('on-battery')
  claudeSession(home).prompt('Live work').say('Here it is.')
  const titles = async () => (await engine.requests.searchHistory({})).sessions.map(({ title }) => title)
  await expect.poll(titles, soon).toEqual(['Live work'])
  expect(engine.snapshot().index).toMatchObject({ state: 'paused', gaps: [expect.stringContaining('mains power')] })
  engine.power('on-ac')
  await expect.poll(() => engine.snapshot().index, soon).toMatchObject({ state: 'idle', gaps: [] })
  expect(await titles()).toEqual(['Live work', 'Round the cart total', 'Add an Atom feed'])
  expect(await engine.requests.insightsMarkdown({ by: 'machine' })).toMatch(/^\| lab \| 1 \| 0 \| 0 of 1 \|/m)
})

test.skipIf(lacksFormat2)('an index of format version 2 opens whole, and only a purge deletes from it', async () => {
  const home = scratchFolder()
  const config = { tailscale: { enabled: false } }
  const { folder, env, run, json } = commandIn(home, config)
  const sessions = [3, 40].map((days) => past(home, 'shop', days).prompt(`Mend invoice ${days}`).edit().say('Fixed.'))
  const earlier = () => execFileSync(builtCommand()[0], [format2Command(), 'history', 'invoice', '--json'], { env })
  earlier()
  for (const { file } of sessions) fs.rmSync(file)
  const written = JSON.parse(earlier().toString())
  const keep = (history: string) => fs.writeFileSync(`${folder}/config.jsonc`, JSON.stringify({ ...config, history }))

  keep('6m')
  expect(await json('history')).toMatchObject({ total: 0, complete: false, gaps: [expect.stringContaining('2 older')] })
  await expect(run('history', '--purge')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('2 hidden'),
  })
  keep('90d')
  expect(await json('history', 'invoice')).toMatchObject({ ...written, total: 2 })
  keep('10d')
  expect(await run('history', '--purge', '--yes')).toMatch(/only copy of 1 session.*Deleted 1 hidden session/s)
  keep('90d')
  expect((await json('history')).total).toBe(1)
})

test('watching stores no prompt from an ignored folder', async () => {
  const home = scratchFolder()
  for (const name of ['shop', 'private']) past(home, name, 0).prompt(`Polish the ${name}zeppelin`).say('Here it is.')
  const { engine } = engineIn(home, { tailscale: { enabled: false }, ignore: ['/srv/private'] })
  await expect.poll(() => engine.snapshot().index, soon).toMatchObject({ state: 'idle' })
  await engine.stop()
  const stored = fs.globSync(`${engine.paths.dataFolder}/*.db*`).map((file) => fs.readFileSync(file, 'latin1'))
  expect(new Set(stored.join().match(/(shop|private)zeppelin/g))).toEqual(new Set(['shopzeppelin']))
})

test('an audit reuses the index only for unchanged files, and JSON escapes what a terminal obeys', async () => {
  const home = scratchFolder()
  const session = past(home, 'shop\u009b\u202e', 1).prompt('Go').edit().say('Fixed one.')
  const { folder, run, json } = commandIn(home, { tailscale: { enabled: false } })
  const said = async (...flags: string[]) =>
    (await json('audit', home, ...flags)).sessions[0].claims.map(({ sentence }) => sentence)
  expect([await said('--no-cache'), fs.existsSync(`${folder}/index.db`)]).toEqual([['Fixed one.'], false])
  fs.utimesSync(session.file, 2e9, 2e9)
  await said()
  // A change that neither the size nor the time shows.
  fs.writeFileSync(session.file, fs.readFileSync(session.file, 'utf8').replace('Fixed one', 'Fixed two'))
  fs.utimesSync(session.file, 2e9, 2e9)
  expect([await said(), await said('--no-cache')]).toEqual([['Fixed one.'], ['Fixed two.']])
  session.prompt('More').edit().say('Fixed three.')
  expect(await said()).toEqual(['Fixed two.', 'Fixed three.'])
  for (const words of [['audit', home], ['history']])
    expect(await run(...words, '--json')).toContain(String.raw`shop\u009b\u202e`)
})
