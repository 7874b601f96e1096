// The built `vantage status` on input at its real size, and with a real git and Gitea.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { startGitea } from '../support/gitea-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { builtCommand } from './agent-lab/status.ts'

function vantage(home: string, config: object, args: string[], environment = {}) {
  fs.writeFileSync(path.join(home, 'config.jsonc'), JSON.stringify({ tailscale: { enabled: false }, ...config }))
  const [node, ...words] = builtCommand()
  const env = { HOME: home, VANTAGE_HOME: home, PATH: process.env.PATH, ...environment }
  return JSON.parse(execFileSync(node!, [...words, ...args, '--json'], { env, encoding: 'utf8', stdio: 'pipe' }))
}

test('a 520 MB transcript is shown and audited within a 96 MB heap', () => {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix it').edit()
  const output = 'x'.repeat(1_000_000)
  for (let count = 0; count < 520; count++) session.read(output)
  session.say('Done, it works.')
  const small = { NODE_OPTIONS: '--max-old-space-size=96' }
  expect(vantage(home, {}, ['status'], small).agents).toMatchObject([{ state: 'ended' }])
  expect(vantage(home, {}, ['audit', session.file], small).sessions).toMatchObject([
    { claims: [{ verdict: 'unverified', line: 1044 }] },
  ])
})

test('in a crowd of sessions, a live one is still read far enough back to see it fail the same way five times', () => {
  const home = scratchFolder()
  const bulk = 'x'.repeat(15_000)
  for (let count = 0; count < 120; count++) claudeSession(home).prompt('Look').read(bulk).say('Looked.')
  const stuck = claudeSession(home).prompt('Fix it').read(bulk.repeat(400))
  for (let count = 0; count < 5; count++) stuck.shell('npm test', bulk, 1)
  stuck.run()
  const states = vantage(home, {}, ['status']).agents.map(({ state }: { state: string }) => state)
  expect(states.toSorted()).toEqual([...Array(120).fill('ended'), 'stalled'])
})

test('a HOME that ends in a slash, and a PATH without the system’s folders, hide nothing', () => {
  const home = scratchFolder()
  claudeSession(home).prompt('Fix it').run()
  expect(vantage(home, {}, ['status'], { HOME: `${home}/`, PATH: home }).agents).toMatchObject([{ state: 'working' }])
})

test('an agent of another account counts as unseen until that account is watched too', async () => {
  const lab = await startSshLab()
  onTestFinished(() => lab.stop())
  const other = await lab.addHost('other', { uid: 1234 })
  const pid = Number(await other.run('cp /bin/sleep claude; ./claude 600 >/dev/null 2>&1 & echo $!'))
  claudeSession(other.home).prompt('Fix it').register(pid, 'busy')
  const home = scratchFolder()
  const alone = vantage(home, {}, ['status'])
  expect(alone).toMatchObject({ agents: [], machines: [{ visibility: { state: 'partial', reason: 'unseen-agents' } }] })
  const both = { ssh: { configFile: lab.configFile }, machines: [{ name: 'other', ssh: 'other' }] }
  expect(vantage(home, both, ['status'])).toMatchObject({
    agents: [{ machine: 'other', state: 'working' }],
    machines: [{ unseenAgents: alone.machines[0].unseenAgents - 1 }, { unseenAgents: 0 }],
  })
})

test('each session gets its issue from its branch, pull request, prompt or commit, and an aside gives none', async () => {
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const remote = await gitea.addRepository('shop', ['One', 'Two', 'Three', 'Four', 'Five'])
  await gitea.api('POST', 'repos/dev/shop/contents/a.txt', { content: 'YQ==', new_branch: 'basket' })
  await gitea.api('POST', 'repos/dev/shop/pulls', { title: 'Basket', body: 'Closes #2', head: 'basket', base: 'main' })

  const home = scratchFolder()
  function working(name: string, branch: string, prompt: string) {
    const cwd = path.join(home, name)
    const git = (...args: string[]) => execFileSync('git', ['-C', cwd, ...args], { encoding: 'utf8' })
    const session = claudeSession(home, { cwd }).prompt(prompt)
    session.run()
    git('init', '-q', '-b', branch)
    git('remote', 'add', 'origin', remote)
    return { session, git }
  }
  working('branch', 'fix/1-total', 'Go on')
  working('pull-request', 'basket', 'Go on')
  working('prompt', 'main', 'Please work on issue #3')
  working('aside', 'upgrade-node-5', "[Image #1] Tidy up, but don't touch #5")
  const { session, git } = working('commit', 'main', 'Go on')
  const author = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.invalid']
  session.shell('git commit -F message', git(...author, 'commit', '--allow-empty', '-m', 'Round up\n\nFixes #4'))

  const { agents } = vantage(home, { gitea: [{ url: gitea.url }] }, ['status'], { VANTAGE_GITEA_TOKEN: gitea.token })
  const issues = agents.map(({ project, issue }: { project: string; issue: unknown }) => [project, issue])
  const linked = (number: number, via: string) => ({
    url: `${gitea.url}/dev/shop/issues/${number}`,
    via,
    certain: true,
  })
  expect(Object.fromEntries(issues)).toMatchObject({
    branch: linked(1, 'branch'),
    'pull-request': linked(2, 'pull-request'),
    prompt: linked(3, 'prompt'),
    commit: linked(4, 'commit'),
    aside: null,
  })
})
