import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { startDesktop } from '../support/desktop.ts'
import { scratchFolder, writeScript } from '../support/scratch.ts'
import { type SshHost, startSshLab } from '../support/ssh-host.ts'
import { median, percentile, report } from './figures.ts'
import { configFor } from './hosts.ts'

const [repositories, branchesEach] = [20, 10]
const items = repositories * branchesEach

/** A clone with a worktree and an ended session for each branch. Every other branch is left unpushed. */
async function addRepository(host: SshHost, name: string) {
  await host.run(`set -e; git init -q --bare -b main ${name}.git; git init -q -b main ${name}; cd ${name}
    git config user.name Dev; git config user.email dev@example.com; git remote add origin ../${name}.git
    git commit -q --allow-empty -m Start; git push -qu origin main; git remote set-head origin main`)
  for (let index = 0; index < branchesEach; index++) {
    const [branch, file] = [`task-${index}`, `part${index}.js`]
    const cwd = `${host.home}/${name}-${branch}`
    const ship = `git add -A && git commit -m Work${index % 2 ? '' : ' && git push -u origin HEAD'}`
    const session = claudeSession(host.home, { cwd, branch }).prompt(`Write part ${index} of ${name}.`).edit(file)
    session.shell('npm test', '12 passed')
    const prepare = `git -C ${name} worktree add -q -b ${branch} ${cwd} && cd ${cwd} && seq 50 >${file}`
    session.shell(ship, await host.run(`${prepare} && ${ship}`)).say('Done, and the tests pass.')
  }
}

test(`${items} open pieces of work in ${repositories} repositories`, async () => {
  const [lab, desktop] = await Promise.all([startSshLab(), startDesktop()])
  onTestFinished(() => lab.stop())
  onTestFinished(() => desktop.stop())
  const folder = scratchFolder()
  const counter = writeScript(`${folder}/git`, `echo "$*" >>${folder}/calls; exec /run/git "$@"`)
  const host = await lab.addHost('anvil', {
    atBoot: `git=$(command -v git); cp $git /run/git; mount --bind ${counter} $git`,
  })
  const calls = () => fs.readFileSync(`${folder}/calls`, 'utf8').split('\n').length
  async function gitProcessesDuring(work: () => Promise<unknown>) {
    const before = calls()
    await work()
    return calls() - before
  }
  for (let index = 0; index < repositories; index++) await addRepository(host, `project${index}`)

  const startedAt = Date.now()
  const launching = desktop.launch({ config: configFor(lab, [host]) })
  const inState = async (wanted: string) =>
    (await (await launching).snapshot()).work.filter(({ state }) => state === wanted).length
  const untilReady = (ready: number) =>
    expect
      .poll(() => Promise.all(['ready', 'needs-round'].map(inState)), { timeout: 600_000, interval: 1000 })
      .toEqual([ready, items - ready])
  const atFirst = await gitProcessesDuring(() => untilReady(items / 2))
  expect(atFirst).toBeGreaterThan(0)
  report('review: from the first start to every item judged', (Date.now() - startedAt) / 1000, 's')
  report('review: git processes until then', atFirst, 'processes')

  async function untilGitRests() {
    while ((await gitProcessesDuring(() => sleep(5000))) > 0) expect(Date.now() - startedAt).toBeLessThan(900_000)
  }
  await untilGitRests()
  const whileQuiet = () => gitProcessesDuring(() => sleep(60_000))
  report('review: git processes in a quiet minute', await whileQuiet(), 'processes', { target: 0 })
  const afterPush = await gitProcessesDuring(async () => {
    await host.run('cd project0-task-1 && /run/git push -qu origin HEAD')
    await untilReady(items / 2 + 1)
    await untilGitRests()
  })
  report('review: git processes to notice one push', afterPush, 'processes')

  const app = await launching
  const atLook = await gitProcessesDuring(() => app.request('lookAtWork', {}))
  report('review: git processes to look at every item again', atLook, 'processes', {
    baseline: ['the first start', atFirst],
  })
  const delays = []
  for (let round = 0; round < 20; round++) {
    const window = await app.window({ type: 'fleet' })
    await window.getByRole('heading', { name: 'Machines', level: 1 }).waitFor()
    const delay = window.getByRole('button', { name: /^Review/ }).evaluate(async (button: HTMLElement) => {
      const clickedAt = performance.now()
      button.click()
      while (!document.querySelector('main [role=gridcell]')) await new Promise(requestAnimationFrame)
      // The next frame begins once this one has been drawn.
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame)
      return performance.now() - clickedAt
    })
    delays.push(await delay)
  }
  report('review: click to painted page, the first time', delays[0], 'ms', { target: 200 })
  report('review: click to painted page, median of 20', median(delays), 'ms', { target: 200 })
  report('review: click to painted page, p95', percentile(delays, 0.95), 'ms', { target: 200 })
  await untilGitRests()
  report('review: a quiet minute with the page open', await whileQuiet(), 'processes', { target: 0 })
})
