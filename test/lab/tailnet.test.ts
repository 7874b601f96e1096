import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withOnePass } from '../../electron/engine/one-pass.ts'
import { startGitea } from '../support/gitea-server.ts'
import { startTailscale } from '../support/scripted-tailscale.ts'
import { startSshLab } from '../support/ssh-host.ts'

test('tailnet machines with no alias are reached by address, trusted by a key on record, and linked to issues', async () => {
  const lab = await startSshLab()
  onTestFinished(() => lab.stop())
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const common = fs.readFileSync(lab.configFile, 'utf8')
  const host = await lab.addHost('box', { known: false })
  fs.writeFileSync(lab.configFile, `${common}Port ${host.port}\n`)
  fs.writeFileSync(lab.knownHosts, `[familiar]:${host.port} ${host.hostKey()}\n`)
  const tailscale = await startTailscale([
    { name: 'familiar' },
    { name: 'vouched', hostKeys: [host.hostKey()] },
    { name: 'stranger' },
    { name: 'asleep', online: false },
    { name: 'secret', hidden: true },
    { name: 'router', tags: ['tag:router'] },
  ])
  onTestFinished(() => tailscale.stop())

  await gitea.addRepository('shop', ['Total is wrong', 'Add a basket'])
  await host.run('git init -q -b main shop && git -C shop remote add origin git@forge:dev/shop.git')
  const session = { sessionId: '11111111-2222-4333-8444-555555555555', cwd: `${host.home}/shop`, gitBranch: 'main' }
  const rows = ['Fix #1', 'Thanks. Now #2'].map((content, index) => {
    const row = { type: 'user', uuid: `u${index}`, timestamp: new Date(), message: { role: 'user', content } }
    return `${JSON.stringify({ ...session, ...row })}\n`
  })
  const project = path.join(host.home, '.claude/projects/shop')
  fs.mkdirSync(project, { recursive: true })
  fs.writeFileSync(path.join(project, `${session.sessionId}.jsonl`), rows.join(''))

  const config = {
    tailscale: { ...tailscale.config, watch: ['mine'], user: host.user },
    ssh: { configFile: lab.configFile },
    gitea: [{ url: gitea.url, sshHosts: ['forge'] }],
  }
  fs.writeFileSync(path.join(os.homedir(), 'config.jsonc'), JSON.stringify(config))
  const secrets = { VANTAGE_TAILSCALE_KEY: tailscale.key, VANTAGE_GITEA_TOKEN: gitea.token }
  const environment = { ...process.env, ...secrets, VANTAGE_HOME: os.homedir() }
  const { machines, agents } = await withOnePass(environment, ({ snapshot }) => snapshot)

  expect(Object.fromEntries(machines.map(({ name, visibility }) => [name, visibility]))).toMatchObject({
    familiar: { state: 'visible' },
    vouched: { state: 'visible' },
    stranger: { reason: 'host-key-unknown' },
    asleep: { reason: 'offline' },
    secret: { reason: 'hidden-by-policy' },
    router: { state: 'not-watched' },
  })
  expect(await host.logins()).toBe(2)
  const issue = { number: 2, url: `${gitea.url}/dev/shop/issues/2`, via: 'prompt', title: 'Add a basket' }
  expect(agents.find(({ machine }) => machine === 'familiar')?.issue).toMatchObject(issue)
})
