import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { agents } from '../../../electron/agents/registry.ts'
import { markdownOf } from '../../../electron/report/markdown.ts'
import { fillFrom } from '../../../electron/fleet/index-round.ts'
import { listPrices } from '../../../electron/prices/price-list.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { connect } from '../../../electron/store/database.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { day } from '../../../shared/duration.ts'
import { insightsReport } from '../../../shared/insights-report.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

function indexed(written = {}) {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  const store = openStore(folder)
  const index = new SessionIndex(folder, store)
  const config = configSchema.parse(written)
  const local = localFiles(home)
  const reads: string[] = []
  const files = { ...local, read: (file, ...rest) => (reads.push(file), local.read(file, ...rest)) }
  const folders = agents.map((agent) => ({ agent, folders: [agent.folder(home, {})] }))
  const fill = (onProgress = (_done: number) => {}, machine = 'lab') =>
    fillFrom(
      { machine, clockOffset: 0, home, files, folders, shelf: store.folds(machine), proofs: new Map() },
      { index, config, onProgress },
    )
  const session = (name: string, daysAgo = 2) => {
    let at = Date.now() - daysAgo * day
    return claudeSession(home, { cwd: `${home}/${name}`, clock: () => (at += 1000) })
  }
  const found = (query = {}, settings = config) =>
    index.search(query, settings).sessions.map(({ repository }) => repository)
  const insights = (query = {}) => index.insights({ by: 'repository', ...query }, config, Date.now(), listPrices)
  return { home, folder, store, index, config, reads, fill, session, found, insights }
}

const passing = ['npm test', 'Tests: 3 passed, 3 total'] as const
const cost = ({ file, id }, totalCostUSD: number) =>
  fs.appendFileSync(file, `${JSON.stringify({ type: 'cost-state', sessionId: id, totalCostUSD })}\n`)

test('sessions are found by their files, commands, commits, replies and parts of identifiers', async () => {
  const { fill, session, found, index, config, folder } = indexed()
  const shop = session('shop')
    .prompt('Tidy up')
    .edit('src/checkout/cartTotal.ts')
    .say('It was a race in parseHTTPHeader.')
  shop.shell('git commit -am Tidy', '[main 1a2b3c4] Tidy').shell('g++ -std=c++20 main.cc', '')
  const blog = session('blog', 3).prompt('Count the comments in C').shell('API_TOKEN=hunter22 make post_total', '')
  blog.shell('git commit -qam Count && git rev-parse HEAD', '9f8e7d6c5b4a39281706f5e4d3c2b1a098765432')
  blog.shell('git push', 'To example.org:blog.git\n   7654321..abcdef0  main -> main')
  await fill()
  const wanted = {
    Total: 'shop,blog',
    'checkout/cart': 'shop',
    'Total.ts': 'shop',
    heckou: 'shop',
    header: 'shop',
    'HTTPHeader,': 'shop',
    '"a race"': 'shop',
    '"race a"': '',
    'c++': 'shop',
    'c#': '',
    'make comments': 'blog',
    '1a2b': 'shop',
    '1a2b3c4d5e6f708192a3b4c5d6e7f8091a2b3c4d': 'shop',
    '9f8e7d6c': 'blog',
    '9f8e7d6f': '',
    abcdef0: 'blog',
    hunter22: '',
    command: '',
  }
  expect(Object.fromEntries(Object.keys(wanted).map((text) => [text, found({ text }).join()]))).toEqual(wanted)
  for (const mark of [...'!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~\0\u0301\u200b'.split(''), '\ud800'])
    expect(found({ text: `${mark} zz${mark} ${mark}zz${mark}zz` })).toEqual([])

  const [{ match, matchIn, matchAt }] = index.search({ text: 'race' }, config).sessions
  expect([matchIn, match[1]]).toEqual(['reply', { text: 'race', hit: true }])
  expect(fs.readFileSync(matchAt.source, 'utf8').split('\n')[matchAt.line - 1]).toContain('a race')

  index.close()
  const database = connect(`${folder}/index.db`)
  database.exec(`UPDATE passages SET text = 'DB_PASSWORD=lateHunter22', parts = 'Hunter22';
    UPDATE marks SET value = 'earlier' WHERE name = 'masking'`)
  database.close()
  const remasked = new SessionIndex(folder, openStore(folder))
  expect(['password', 'hunter22'].map((text) => remasked.search({ text }, config).total)).toEqual([2, 0])
})

test('sessions are found by words, issue and any verdict, and a query is only ever text', async () => {
  const { fill, session, found, index, config, store } = indexed()
  const cafe = session('Café', 3).prompt(`${'Some background. '.repeat(30)} Fix 100% of totals, 修复购物车`)
  cafe.edit().shell('npm test', '1 failing', true).say('Done, all tests pass.')
  cafe
    .prompt('Again')
    .edit()
    .shell(...passing)
    .say('Fixed the rounding.')
  session('shop').prompt('Fix issue #42, with DB_PASSWORD=hunter22').edit().say('Fixed.')
  await fill()
  const texts = [' fix ', 'CAFE total', 'rounding', '%', '购物', '#42', 'hunter22', `' OR 1`, 'title:"* NEAR(', '\0']
  expect(texts.map((text) => found({ text }).join())).toEqual([
    'shop,Café',
    'Café',
    'Café',
    'Café',
    'Café',
    'shop',
    '',
    '',
    '',
    '',
  ])
  expect([found({ verdict: 'contradicted' }), found({ verdict: 'verified' }), found({ branch: 'other' })]).toEqual([
    ['Café'],
    ['Café'],
    [],
  ])
  expect(index.search({ text: 'totals' }, config).sessions[0].match).toContainEqual({ text: 'totals', hit: true })
  store.corrections.set(`lab/claude-code/${cafe.id}`, 42)
  expect(found({ issue: 42 })).toEqual(['shop', 'Café'])
  const hidden = configSchema.parse({ app: { privacy: true }, ignore: ['~/shop'] })
  expect([found({ text: 'totals' }, hidden), found({}, hidden)]).toEqual([[], ['Café']])
  expect(index.search({}, hidden).sessions[0].title).toBeNull()
})

test('a round goes newest first, resumes where it stopped, and reads nothing twice', async () => {
  const { fill, session, found, reads } = indexed()
  for (const age of [30, 3, 200, 10]) session(`age${age}`, age).prompt('Go').say('Here.')
  await expect(fill((done) => expect(done).toBe(0))).rejects.toThrow('expected 1')
  expect(found()).toEqual(['age3'])
  reads.length = 0
  await fill()
  expect(found()).toEqual(['age3', 'age10', 'age30'])
  expect(reads.join()).not.toMatch(/age3\b/)
  reads.length = 0
  await fill()
  expect(reads).toEqual([])
})

test('a session outlasts its transcript until a purge, which leaves none of its words', async () => {
  const { fill, session, index, config, folder } = indexed()
  const { file } = session('shop', 10).prompt('Polish the zeppelin').edit().say('Done.')
  await fill()
  fs.rmSync(file)
  await fill()
  expect(index.search({ text: 'zeppelin' }, config).sessions).toMatchObject([{ gone: true, claims: 1 }])
  index.purge(1, { ...config, history: 5 * day })
  index.close()
  expect(fs.readFileSync(`${folder}/index.db`, 'latin1')).not.toContain('zeppelin')
})

test('a fork counts its own turns, tokens and cost, also once its parent is gone or the machine renamed', async () => {
  const { fill, session, insights, index } = indexed()
  const parent = session('shop', 3).prompt('Fix it').edit().say('Fixed.')
  const fork = session('shop', 2)
  fs.copyFileSync(parent.file, fork.file)
  cost(parent, 0.5)
  cost(
    fork
      .prompt('Test it')
      .edit()
      .shell(...passing)
      .say('Done, the tests pass.'),
    0.75,
  )
  const total = { sessions: 2, turns: 2, claims: 2, tokens: 5 * 20_010, cost: 0.75 }
  await fill()
  expect(insights().total).toMatchObject(total)
  await fill(undefined, 'studio')
  index.dropRenamed(['studio'])
  expect(insights().total).toMatchObject(total)
  fs.rmSync(parent.file)
  await fill(undefined, 'studio')
  expect(insights().total).toMatchObject(total)
})

test('insights count within the period, join a repository’s checkouts, and lead to their sessions', async () => {
  const { home, fill, session, insights, found, index, config } = indexed()
  for (const [file, text] of [
    [
      'one/.git/config',
      '[user]\n\temail = a@b.c\n[remote "origin"]\n\turl = https://ann:pw@git.example.com/team/shop.git\n',
    ],
    ['two/.git', `gitdir: ${home}/one/.git/worktrees/two\n`],
  ]) {
    fs.mkdirSync(path.dirname(`${home}/${file}`), { recursive: true })
    fs.writeFileSync(`${home}/${file}`, text)
  }
  session('one/web', 20).prompt('Old').edit().say('Done.')
  const pushed = session('two', 2)
    .prompt('Ship')
    .edit()
    .shell('git commit -am x && git push', '[main 1a2b3c4] x')
    .say('Done.')
  const gated = session('blog', 1).prompt('Add <b>a|feed</b>').edit()
  const stoppedAt = fs.statSync(gated.file).mtimeMs
  cost(gated.shell(...passing).say('Done, the tests pass.'), 1.25)
  await fill()
  const stop = { gate: 'stop', kind: 'claude-code', cwd: gated.cwd, reason: '', transcript: gated.file } as const
  index.noteStops(
    'lab',
    [
      { ...stop, at: Math.round(stoppedAt) },
      { ...stop, at: Math.round(stoppedAt) + 1 },
    ],
    config,
  )

  expect(insights().groups).toMatchObject([{ name: 'shop', sessions: 2, claims: 2 }, { name: 'blog' }])
  const week = insights({ since: Date.now() - 7 * day })
  expect(week.groups).toMatchObject([
    { name: 'shop', sessions: 1, verdicts: { unverified: 1 }, unprovenPushes: 1, cost: null },
    { name: 'blog', sessions: 1, verdicts: { verified: 1 }, cost: 1.25, sessionsWithCost: 1 },
  ])
  expect(week.intervals.reduce((sum, { claims }) => sum + claims, 0)).toBe(2)
  expect(week.costliest.map(({ sessionId }) => sessionId)).toEqual([gated.id, pushed.id])
  expect(week.gates).toMatchObject({ turns: 1, outcomes: { verified: 1 } })
  expect([
    found({ ...week.total.query, has: 'unproven-pushes' }),
    found({ has: 'stops' }),
    found(week.groups[0].query),
  ]).toEqual([['shop'], ['blog'], ['shop']])
  expect(markdownOf(insightsReport({ ...week, gaps: [] }))).toContain(String.raw`Add \<b\>a\|feed`)
})

test('a session whose folder is written only beside its transcript has its repository', async () => {
  const { home, fill, found } = indexed({ history: '36500d' })
  const folder = `${home}/.amplifier/projects/-srv-my-shop/sessions/one`
  const row = (event: string, data = {}) =>
    JSON.stringify({ ts: '2026-01-05T10:00:00Z', schema: { name: 'amplifier.log' }, event, session_id: 'one', data })
  fs.mkdirSync(folder, { recursive: true })
  fs.writeFileSync(`${folder}/events.jsonl`, `${row('session:start')}\n${row('prompt:submit', { prompt: 'Go' })}\n`)
  fs.writeFileSync(`${folder}/metadata.json`, '{\n"working_dir": "/srv/my-shop",\n"name": "Checkout page"\n}')
  await fill()
  expect(found({ text: 'checkout' })).toEqual(['my-shop'])
})

test('a damaged index is set aside and fills again', async () => {
  const { fill, session, found, index, folder } = indexed()
  session('shop').prompt('Go').say('Here.')
  await fill()
  index.close()
  fs.writeFileSync(`${folder}/index.db`, 'x'.repeat(5000))
  await fill()
  expect(found()).toEqual(['shop'])
  expect(fs.readdirSync(folder).join()).toContain('index.db.corrupt-')
})

test('a commit refused in an ignored folder is not counted', async () => {
  const { home, fill, index, config } = indexed()
  await fill()
  const refused = (name: string) => ({
    at: Date.now(),
    gate: 'commit',
    kind: null,
    cwd: `${home}/${name}`,
    source: null,
  })
  index.noteStops('lab', [refused('shop'), refused('scratch')], config)
  const counted = (ignore: string[]) =>
    index.insights({ by: 'repository' }, configSchema.parse({ ignore }), Date.now() + 1, listPrices).gates
      .commitsRefused
  expect([counted([]), counted(['~/scratch'])]).toEqual([2, 1])
})

test('a stop that names only a transcript finds its session, and the verdict on what followed in that turn', async () => {
  const { fill, session, index } = indexed()
  const shop = session('shop').prompt('Fix the cart').edit()
  const helper = shop.subagent()
  const at = fs.statSync(helper).mtimeMs
  shop.shell(...passing).say('Done, the tests pass.')
  const later = fs.statSync(shop.prompt('Now the tax').edit().say('Done.').file).mtimeMs + 1
  await fill()
  const stop = { machine: 'lab', kind: 'claude-code', at, transcript: shop.file } as const
  const stops = [stop, { ...stop, at: later }, { ...stop, transcript: helper }, { ...stop, machine: 'other' }]
  const found = { id: `lab/claude-code/${shop.id}`, gone: false, verdict: null, turn: null }
  expect(index.stoppedSessions(stops)).toEqual([{ ...found, verdict: 'verified', turn: 1 }, found, found, null])

  for (const file of [shop.file, helper]) fs.rmSync(file)
  session('blog').prompt('Add a feed')
  await fill()
  expect(index.stoppedSessions([{ ...stop, transcript: helper, sessionId: shop.id }])).toEqual([
    { ...found, gone: true },
  ])
})
