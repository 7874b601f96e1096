// A new version of the rules is played by loading the sources afresh, with another version and a harsher judge.
import fs from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cacheVersion, readingSources } from '../../../build/cache-version.ts'
import { connect } from '../../../electron/store/database.ts'
import { configSchema } from '../../../shared/config.ts'
import { day } from '../../../shared/duration.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

const judgeFile = '../../../electron/audit/rules/judge.ts'

function place() {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  const session = (name: string, daysAgo = 2) => {
    let at = Date.now() - daysAgo * day
    const written = claudeSession(home, { cwd: `${home}/${name}`, clock: () => (at += 1000) })
    written.prompt(`Fix the ${name}`).edit().shell('npm test', '3 passed').say('Fixed. Tests pass.')
    fs.utimesSync(written.file, new Date(at), new Date(at))
    return written
  }
  const foldCount = () => {
    const database = connect(`${folder}/index.db`)
    const { count } = database.prepare('SELECT count(*) AS count FROM folds').get()!
    database.close()
    return count
  }
  async function start(rules: 'old' | 'harsh', written = {}) {
    vi.resetModules()
    vi.stubGlobal('VANTAGE_JUDGING_VERSION', rules)
    vi.doMock(judgeFile, async (original) => {
      const real = await original<typeof import('../../../electron/audit/rules/judge.ts')>()
      const judge: typeof real.judge = (...given) => {
        const audit = real.judge(...given)
        return { ...audit, claims: audit.claims.map((claim) => ({ ...claim, verdict: 'unclear' as never })) }
      }
      return rules === 'harsh' ? { ...real, judge } : real
    })
    const { agents } = await import('../../../electron/agents/registry.ts')
    const { fillFrom } = await import('../../../electron/fleet/index-round.ts')
    const { judgeAgain } = await import('../../../electron/fleet/judge-again.ts')
    const { SavedState } = await import('../../../electron/fleet/saved-state.ts')
    const { localFiles } = await import('../../../electron/probe/local-files.ts')
    const { SessionIndex } = await import('../../../electron/store/index/session-index.ts')
    const store = (await import('../../../electron/store/store.ts')).openStore(folder)
    const [index, saved, config] = [new SessionIndex(folder, store), new SavedState(store), configSchema.parse(written)]
    onTestFinished(() => (index.close(), store.close(), void vi.unstubAllGlobals()))
    const local = localFiles(home)
    const reads: string[] = []
    const files = { ...local, read: (file, ...rest) => (reads.push(file), local.read(file, ...rest)) }
    const folders = agents.map((agent) => ({ agent, folders: [agent.folder(home, {})] }))
    const proofs = saved.proofs.all
    const from = { machine: 'lab', clockOffset: 0, home, files, folders, shelf: saved.folds('lab'), proofs }
    return {
      index,
      saved,
      config,
      reads,
      fill: (onProgress = (_done: number) => {}) => fillFrom(from, { index, config, onProgress }),
      judge: () => judgeAgain({ index, proofs, work: saved.work }),
      verdicts: () => index.search({}, config).sessions.map((each) => `${each.repository} ${each.verdict}`),
    }
  }
  return { home, folder, session, foldCount, start }
}

test('only the readers decide the reading version', () => {
  const sources = readingSources(process.cwd())
  expect(sources).toEqual(expect.arrayContaining(['electron/audit/read/commands/shell.ts', 'shared/secrets.ts']))
  expect(sources.filter((file) => /^electron\/(audit\/rules|report)\//.test(file))).toEqual([])

  const root = scratchFolder()
  for (const file of [...sources, 'package-lock.json']) fs.cpSync(file, `${root}/${file}`)
  const changedBy = (file: string) => {
    const before = Object.values(cacheVersion(root))
    fs.mkdirSync(`${root}/${file}`.replace(/[^/]+$/, ''), { recursive: true })
    fs.appendFileSync(`${root}/${file}`, '\n')
    return Object.values(cacheVersion(root)).map((version, place) => version !== before[place])
  }
  const files = ['electron/report/report.ts', 'electron/audit/rules/verdict.ts', 'electron/audit/read/ledger.ts']
  expect(files.map(changedBy)).toEqual([
    [false, false],
    [false, true],
    [true, true],
  ])
})

test('new rules judge every session again, a deleted one too, and no file is read', async () => {
  const { session, start } = place()
  session('shop')
  const blog = session('blog', 20)
  const before = await start('old')
  await before.fill()
  expect(before.verdicts()).toEqual(['shop verified', 'blog verified'])
  fs.rmSync(blog.file)

  const after = await start('harsh')
  await after.fill()
  expect(await after.judge()).toEqual([])
  expect(after.verdicts()).toEqual(['shop unclear', 'blog unclear'])
  expect(after.reads).toEqual([])
  expect(after.index.search({}, after.config).sessions.map(({ gone }) => gone)).toEqual([false, true])
  const { writes } = after.index
  await after.judge()
  expect(after.index.writes).toBe(writes)
})

test('a new proof reaches the index and the work of a session whose machine is away', async () => {
  const { home, session, start } = place()
  const { id: sessionId } = session('shop')
  const { fill, judge, verdicts, saved, index } = await start('old')
  await fill()
  const id = `lab/claude-code/${sessionId}`
  const { openKept } = await import('../../../electron/sessions/kept-folds.ts')
  const { contributionsOf } = await import('../../../electron/work/contribution.ts')
  const loaded = openKept(index.foldsOf(id)!, new Map())!
  const [cwd, { at }] = [`${home}/shop`, loaded.root.ledger]
  const checkout = { root: cwd, branch: 'main', remotes: [] } as never
  const view = { id, sessionId, machine: 'lab', cwd, lastActivityAt: at, state: 'unknown', title: 'Cart' } as never
  const contributions = contributionsOf({ view, loaded, checkout, machineId: 'm', repository: {} as never })
  saved.work.sessions.set(id, { cwd, checkout, contributions } as never)
  fs.rmSync(home, { recursive: true })

  const covers = { tree: 'a1', root: cwd, editsUpTo: contributions[0].claim!.at, untracked: [], changed: null }
  saved.proofs.add(id, {
    proves: ['tests'],
    by: 'verify',
    covers,
    command: 'npm test',
    result: 'failed',
    summary: '1 failed',
    at: at + 1000,
  })
  await judge()
  expect(verdicts()).toEqual(['shop contradicted'])
  expect(saved.work.contributions.map(({ title, claim }) => [title, claim?.verdict])).toEqual([
    ['Cart', 'contradicted'],
  ])
})

test('History counts a claim that was checked by hand, until the mark is taken back', async () => {
  const { session, start } = place()
  const { id } = session('shop').prompt('Now the tax').edit().say('Done.')
  const { fill, judge, saved, index, config } = await start('old')
  await fill()
  const { openKept } = await import('../../../electron/sessions/kept-folds.ts')
  const { turnKeyAt } = await import('../../../electron/sessions/open.ts')
  const loaded = openKept(index.foldsOf(`lab/claude-code/${id}`)!, new Map())!
  const turn = turnKeyAt(loaded, 2)!
  const counts = async () => {
    await judge()
    const [{ verdicts, checkedByHand }] = index.search({}, config).sessions
    return [verdicts.unverified, verdicts.unclear, checkedByHand]
  }
  saved.proofs.correct(loaded, { by: 'user', mark: 'checked-by-hand', turn, at: Date.now() })
  expect(await counts()).toEqual([0, 1, 1])
  saved.proofs.uncorrect(loaded, turn, 'checked-by-hand')
  expect(await counts()).toEqual([1, 0, 0])
})

test('a purge leaves no text in the free space of a page', async () => {
  const { home, folder, session, start } = place()
  for (const name of ['shop', 'diary']) session(name)
  await (await start('old')).fill()
  const database = connect(`${folder}/index.db`)
  database.exec(`PRAGMA secure_delete = OFF; INSERT INTO marks VALUES ('left', 'Fix the diary');
    DELETE FROM marks WHERE name = 'left'`)
  database.close()
  const { index, config } = await start('old', { ignore: [`${home}/diary`] })
  index.purge(1, config)
  expect(fs.readFileSync(`${folder}/index.db`, 'latin1').includes('Fix the diary')).toBe(false)
})

test('no folds are kept from an ignored folder, and a purge takes those from before', async () => {
  const { home, session, foldCount, start } = place()
  for (const name of ['shop', 'blog', 'diary']) session(name)
  await (await start('old', { ignore: [`${home}/diary`] })).fill()
  expect(foldCount()).toBe(2)
  const { index, config } = await start('old', { ignore: [`${home}/diary`, `${home}/blog`] })
  index.purge(1, config)
  expect(foldCount()).toBe(1)
})

test('a first fill has the week’s sessions before it opens an older transcript', async () => {
  const { session, start } = place()
  const [old] = [session('blog', 20), session('shop')]
  const { fill, reads, verdicts } = await start('old')
  const beforeOlder = new Set<string>()
  await fill(() => {
    if (!reads.includes(old.file)) for (const each of verdicts()) beforeOlder.add(each)
  })
  expect([[...beforeOlder], verdicts()]).toEqual([['shop verified'], ['shop verified', 'blog verified']])
})
