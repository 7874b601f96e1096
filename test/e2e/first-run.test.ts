// A new user with twelve machines, three ssh users and two known host keys. Only Tailscale is scripted.
import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { startDesktop } from '../support/desktop.ts'
import { startTailscale } from '../support/scripted-tailscale.ts'
import { startSshLab } from '../support/ssh-host.ts'

const soon = { timeout: 120_000, interval: 250 }

test('"Watch all mine" takes twelve machines from unwatched to visible', async () => {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const usual = fs.readFileSync(ssh.configFile, 'utf8')
  const plain = []
  for (let number = 1; number <= 10; number++) plain.push(await ssh.addHost(`node-${number}`, { known: number === 1 }))
  const aliased = await ssh.addHost('builder', { user: 'ci', network: 'own' })
  const odd = await ssh.addHost('vault', { user: 'ops', known: false })
  // The user's own ssh config names a user for one machine only, and under a name that Tailscale does not know.
  const ports = [...plain, odd].map(({ name, port }) => `Host ${name}\n  Port ${port}\n`)
  const alias = `Host bb\n  HostName ${aliased.address}\n  Port ${aliased.port}\n  User ci\n`
  fs.writeFileSync(ssh.configFile, [usual, ...ports, alias].join(''))
  const knownHosts = fs.readFileSync(ssh.knownHosts, 'utf8')

  const tailscale = await startTailscale([
    ...plain.map(({ name }, index) => ({ name, tags: index < 7 ? undefined : ['tag:servers'] })),
    { name: 'builder', address: aliased.address },
    { name: 'vault' },
    { name: 'phone', os: 'iOS', address: '127.0.0.9' },
  ])
  onTestFinished(() => tailscale.stop())
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  claudeSession(desktop.home).prompt('Explain the cart').say('It adds up its lines.').run('idle')
  const config = JSON.stringify({ tailscale: tailscale.config, ssh: { configFile: ssh.configFile } }, null, 2)
  const app = await desktop.launch({ config: `// My own note\n${config}` })

  const popover = await app.popover()
  await expect
    .poll(() => popover.locator('body').innerText(), soon)
    .toMatch(/1 of 1 machine.*12 more not watched.*shop/s)
  expect(await Promise.all(plain.map((host) => host.logins()))).toEqual(plain.map(() => 0))

  const window = await app.window({ type: 'fleet' })
  await window.getByRole('button', { name: 'Watch all mine…' }).click()
  const sheet = window.getByRole('dialog')
  expect(await sheet.innerText()).not.toContain('phone')
  await sheet.getByRole('textbox', { name: 'ssh user' }).fill('dev')
  await sheet.getByRole('button', { name: 'Select all: Tagged servers' }).click()
  await sheet.getByRole('button', { name: 'Watch 12 machines' }).click()

  await sheet.getByRole('button', { name: 'Trust 10 keys' }).waitFor(soon)
  expect((await sheet.innerText()).match(/SHA256:/g)).toHaveLength(10)
  await desktop.screenshot('test/results/first-run-keys.png')
  await sheet.getByRole('button', { name: 'Trust 10 keys' }).click()

  await sheet.getByRole('button', { name: 'Change user…' }).click(soon)
  const userSheet = window.getByRole('dialog').last()
  await userSheet.getByRole('textbox').fill('ops')
  await userSheet.getByRole('textbox').press('Enter')

  const users = async () => {
    const { machines } = await app.snapshot()
    const seen = machines.filter(({ local, visibility }) => !local && visibility.state === 'visible')
    return Object.fromEntries(seen.map(({ name, user }) => [name, user]))
  }
  await expect
    .poll(users, soon)
    .toEqual({ ...Object.fromEntries(plain.map(({ name }) => [name, 'dev'])), builder: 'ci', vault: 'ops' })
  await desktop.screenshot('test/results/first-run-done.png')
  expect(fs.readFileSync(app.configFile, 'utf8')).toContain('// My own note')
  expect(fs.readFileSync(ssh.knownHosts, 'utf8')).toBe(knownHosts)
  expect(app.errors).toEqual([])
})
