// Work items in the running engine, with real git.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import type { Engine } from '../../electron/engine/contract.ts'
import { withOnePass, withWork } from '../../electron/engine/one-pass.ts'
import { day } from '../../shared/duration.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import { claudeSession } from '../support/claude-session.ts'
import { engineIn, soon } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'

function shopIn(home: string) {
  const root = `${home}/shop`
  const sh = (script: string, cwd = root, ago = 0) => {
    const date = new Date(Date.now() - ago).toISOString()
    const env = { HOME: home, PATH: process.env.PATH, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }
    return execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' })
  }
  fs.writeFileSync(`${home}/.gitconfig`, '[user]\nname=Dev\nemail=dev@example.com\n[init]\ndefaultBranch=main\n')
  sh(
    `git init -q --bare origin.git; git init -q shop; cd shop; echo 1 >cart.js; git add .; git commit -qm Start
    git remote add origin ${home}/origin.git; git push -qu origin main`,
    home,
    60 * day,
  )
  /** A session that edits a file on a branch, tests it, commits and pushes. */
  function work(branch: string, { ago = 0, file = `${branch}.js`, prompt = `Do ${branch}` } = {}) {
    const cwd = branch === 'main' ? root : `${home}/worktrees/${branch}`
    if (!fs.existsSync(cwd)) sh(`git worktree add -q --no-track -b ${branch} ${cwd} origin/main`)
    const session = claudeSession(home, { cwd, branch, clock: () => Date.now() - ago })
    fs.writeFileSync(`${cwd}/${file}`, `exports.by = '${session.id}'\n`)
    session.prompt(prompt).edit(file).shell('npm test', '# pass 1\n# fail 0')
    for (const command of ['git add -A && git commit -m Work', 'git push -u origin HEAD'])
      session.shell(command, sh(`${command} 2>&1`, cwd, ago))
    return session.say('Done, and the tests pass.')
  }
  return { sh, work }
}

const queueOf = ({ work }: Snapshot) =>
  work.map(({ branch, state, blockers }) => [branch, state, ...blockers.map(({ code }) => code)].join(' ')).sort()
const shows = (engine: Engine, ...lines: string[]) => expect.poll(() => queueOf(engine.snapshot()), soon).toEqual(lines)
const itemOn = (engine: Engine, branch: string) => engine.snapshot().work.find((item) => item.branch === branch)!

test('work is followed from its session to its merge, and git runs only when something happens', async () => {
  const home = fs.realpathSync(scratchFolder())
  const { sh, work } = shopIn(home)
  const calls = `${home}/git-calls`
  fs.mkdirSync(`${home}/bin`)
  fs.writeFileSync(`${home}/bin/git`, `#!/bin/sh\necho >>${calls}\nexec ${sh('command -v git').trim()} "$@"\n`, {
    mode: 0o755,
  })
  const tax = work('tax', { file: 'cart.js' })
  work('sale', { file: 'cart.js' })
  work('main')
  const { engine } = engineIn(home, { actions: { local: true } }, { PATH: `${home}/bin:${process.env.PATH}` })
  const { requests } = engine
  const taxRow = () => engine.snapshot().agents.find(({ sessionId }) => sessionId === tax.id)
  await shows(engine, 'sale ready', 'tax ready')
  const { id } = itemOn(engine, 'tax')
  expect(taxRow()?.workId).toBe(id)
  expect(await requests.workDiff({ id, path: 'cart.js' })).toMatchObject({ patch: expect.stringContaining(tax.id) })

  await sleep(3000)
  const [before, ran] = [engine.snapshot().work, fs.statSync(calls).size]
  await sleep(6000)
  expect(fs.statSync(calls).size).toBe(ran)
  expect(engine.snapshot().work).toBe(before)

  await requests.dropWork({ id, on: true })
  await shows(engine, 'sale ready')
  await requests.dropWork({ id, on: false })
  await shows(engine, 'sale ready', 'tax ready')
  await requests.dropWork({ id, on: true })
  await shows(engine, 'sale ready')
  work('tax')
  await shows(engine, 'sale ready', 'tax ready')
  expect(itemOn(engine, 'tax')).toMatchObject({ id, sessions: [{ sessionId: tax.id }, {}] })

  fs.writeFileSync(`${home}/worktrees/sale/cart.js`, 'by hand\n')
  await requests.lookAtWork({})
  await shows(engine, 'sale needs-round uncommitted', 'tax ready')
  sh('git checkout -q .', `${home}/worktrees/sale`)

  // The clone hears of a squash on the server only by fetching.
  sh('git clone -q origin.git other; cd other; git merge --squash origin/tax; git commit -qm Tax; git push -q', home)
  await requests.fetchBase({ id })
  await shows(engine, 'sale needs-round conflicts')
  expect(await requests.actionLog(undefined)).toMatchObject([{ kind: 'fetch', outcome: 'done' }])
  expect(taxRow()).not.toHaveProperty('workId')

  sh('git merge -q -X ours origin/main', `${home}/worktrees/sale`)
  await shows(engine, 'sale needs-round unproven unpushed')

  const live = claudeSession(home, { cwd: `${home}/worktrees/sale`, branch: 'sale' })
  const { report } = live.run()
  live.prompt('Go on').edit()
  await shows(engine, 'sale working unproven unpushed')
  fs.writeFileSync(`${live.cwd}/cart.js`, 'half done\n')
  live.say('I changed the cart.')
  report('idle')
  await shows(engine, 'sale needs-round unproven uncommitted unpushed')
})

test('a first pass goes back 7 days, and work outlasts its transcript and its worktree', async () => {
  const home = fs.realpathSync(scratchFolder())
  const { sh, work } = shopIn(home)
  const data = `${home}/vantage`
  const environment = { HOME: home, VANTAGE_HOME: data, PATH: process.env.PATH }
  const configure = (ignore: string[]) =>
    fs.writeFileSync(`${data}/config.jsonc`, JSON.stringify({ tailscale: { enabled: false }, ignore }))
  const queue = () => withWork(environment, ({ snapshot }) => queueOf(snapshot))
  const stored = () =>
    withOnePass(environment, ({ store }) => JSON.stringify([...store.shelf('work/sessions').all().values()]))
  const token = `ghp_${'aB3d'.repeat(9)}`
  work('ancient', { ago: 9 * day })
  const old = work('old', { ago: 5 * day, prompt: `Use ${token}` })
  work('private', { ago: 3 * day })
  work('new')
  fs.mkdirSync(data)
  configure(['~/worktrees/private'])
  expect(await stored()).toBe('[]')
  expect(await queue()).toEqual(['new ready', 'old ready'])
  expect(await stored()).not.toMatch(new RegExp(`private|${token}`))

  fs.rmSync(old.file)
  sh('git worktree remove ../worktrees/old')
  configure(['~/worktrees/new'])
  expect(await queue()).toEqual(['old ready', 'private ready'])
  expect(await stored()).not.toContain('Do new')

  // Nothing ran for four days.
  await withOnePass(environment, ({ saved: { work: records } }) => {
    for (const [id, machine] of records.machines.all)
      records.machines.set(id, { ...machine, readUntil: Date.now() - 4 * day })
  })
  work('missed', { ago: 3 * day })
  expect(await queue()).toEqual(['missed ready', 'old ready', 'private ready'])
})

test('git tells what a transcript does not', async () => {
  const home = fs.realpathSync(scratchFolder())
  const { sh, work } = shopIn(home)
  for (const branch of ['script', 'by-hand']) sh(`git worktree add -q -b ${branch} ../${branch}`)
  sh('echo 2 >cart.js; touch -t 202001010000 cart.js', `${home}/by-hand`)
  claudeSession(home, { cwd: `${home}/by-hand`, branch: 'by-hand' })
    .prompt('Look')
    .shell('ls', '')
    .say('Done.')
  const script = claudeSession(home, { cwd: `${home}/script`, branch: 'script', clock: Date.now }).prompt('Generate it')
  await sleep(20)
  script.shell('./generate', sh('echo 2 >cart.js; sleep 0.1', script.cwd)).say('Done.')
  sh('echo Shop >README.md; git add .; git commit -qm Docs; git push -q', work('documented').cwd)

  sh('git rm -q .env; git commit -qm Undo; git push -q', work('leak', { file: '.env' }).cwd)
  work('leak')
  sh('echo 3 >cart.js; git commit -qam More; git push -q; git reset -q --hard HEAD~', work('behind').cwd)
  const quiet = claudeSession(home, { cwd: `${home}/shop`, branch: 'main', clock: Date.now })
    .prompt('Add tax')
    .edit('tax.js')
  sh('echo 1 >other.js; git add .; git commit -qm Other; echo 1 >tax.js; git add .; git commit -qm Tax')
  quiet.shell('git commit -qm Tax', '').say('Done.')

  const broken = work('broken', { ago: 3 * day })
  fs.writeFileSync(broken.file, 'not a row\n'.repeat(20))
  fs.utimesSync(broken.file, new Date(Date.now() - 3 * day), new Date(Date.now() - 3 * day))

  const data = `${home}/vantage`
  fs.mkdirSync(data)
  fs.writeFileSync(`${data}/config.jsonc`, JSON.stringify({ tailscale: { enabled: false } }))
  const snapshot = await withWork({ HOME: home, VANTAGE_HOME: data, PATH: process.env.PATH }, (pass) => pass.snapshot)
  expect(queueOf(snapshot)).toEqual([
    'behind needs-round unproven',
    'documented ready',
    'leak needs-round secret-file',
    'main needs-round unproven unpushed',
    'script needs-round uncommitted',
  ])
  expect(snapshot.work.find(({ branch }) => branch === 'main')?.git?.commits).toMatchObject([{ subject: 'Tax' }])
  expect(snapshot.problems).toMatchObject([{ kind: 'work', text: expect.stringContaining(broken.file) }])
})

test('over ssh, work keeps its id through a rename, and its last facts while its machine is out of sight', async () => {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const lab = await ssh.addHost('lab')
  const { sh, work } = shopIn(lab.home)
  const old = work('tax', { ago: 3 * day })
  const config = { ssh: { configFile: ssh.configFile }, machines: [{ name: 'lab', ssh: 'lab' }] }
  const { engine } = engineIn(scratchFolder(), config)
  await shows(engine, 'tax ready')
  const { id } = itemOn(engine, 'tax')
  await expect(engine.requests.fetchBase({ id })).rejects.toThrow('Actions are off for lab')

  await engine.requests.editConfig([{ path: ['machines', 0, 'name'], value: 'anvil' }])
  const agentId = `anvil/claude-code/${old.id}`
  await expect
    .poll(() => engine.snapshot().work, soon)
    .toMatchObject([{ id, machine: 'anvil', state: 'ready', sessions: [{ agentId }] }])
  await engine.requests.evidence({ agentId })
  expect((await engine.whereabouts(agentId)).cwd).toBe(old.cwd)

  sh('git commit -q --allow-empty -m More', old.cwd)
  await shows(engine, 'tax needs-round unproven unpushed')

  await lab.stop()
  await shows(engine, 'tax unknown unproven unpushed')
  expect(itemOn(engine, 'tax')).toMatchObject({ unseen: expect.stringContaining('anvil'), git: { unpushed: 1 } })
})
