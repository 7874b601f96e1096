// Takes the docs' screenshots from the real app: `npm run screenshots`.
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { type App, patiently, startDesktop } from '../support/desktop.ts'
import { startGitea } from '../support/gitea-server.ts'
import { startTailscale } from '../support/scripted-tailscale.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { populate } from './lab-fleet.ts'
import { composePast } from './past-weeks.ts'

async function started<Part extends { stop(): unknown }>(starting: Promise<Part>) {
  const part = await starting
  onTestFinished(async () => {
    await part.stop()
  })
  return part
}

async function take(app: App, name: string, page: Page) {
  await page.mouse.move(0, 0)
  for (const theme of ['light', 'dark'] as const) {
    await app.setTheme(theme)
    await page.screenshot({ path: `docs/screenshots/${name}-${theme}.png`, animations: 'disabled' })
  }
}

test('the popover, a claim, the transcript and the machines, in light and dark', async () => {
  const ssh = await started(startSshLab())
  const host = (name: string) => ssh.addHost(name, { atBoot: 'mount -t tmpfs srv /srv' })
  const [anvil, forge, mill] = [await host('anvil'), await host('forge'), await host('mill')]
  const tags = ['tag:agents']
  const tailscale = await started(
    startTailscale([
      ...['anvil', 'forge', 'mill'].map((name) => ({ name, tags })),
      { name: 'kiln', tags, online: false, address: '127.0.0.4' },
      { name: 'spare', address: '127.0.0.3' },
    ]),
  )
  const gitea = await started(startGitea())
  const remote = await gitea.addRepository('shop', [
    'Import supplier prices',
    'The cart total ignores discounts',
    'Invoice numbers have gaps',
  ])
  const sessionId = await populate(anvil, forge, mill, remote)

  const desktop = await started(startDesktop({ scale: 2 }))
  const app = await desktop.launch({
    config: {
      tailscale: { ...tailscale.config, watch: tags },
      ssh: { configFile: ssh.configFile },
      heartbeats: [{ name: 'foreman', machine: 'mill', file: '~/beat' }],
      gitea: [{ url: gitea.url }],
    },
  })
  await app.request('setSecret', { name: `gitea:${gitea.url}`, value: gitea.token })
  const titled = async () =>
    (await app.snapshot()).agents.map(({ issue }) => Boolean(issue?.title)).sort((a, b) => Number(a) - Number(b))
  await expect.poll(titled, { timeout: 120_000 }).toEqual([false, false, true, true, true])

  await expect
    .poll(async () => (await app.snapshot()).machines[0]?.visibility.state, { timeout: 30_000 })
    .toBe('visible')

  const popover = await app.popover()
  await popover.getByText('Reading the whole request').waitFor({ state: 'detached' })
  await popover.getByRole('button', { name: 'Allow once', disabled: false }).waitFor()
  await take(app, 'popover', popover)
  const window = await app.window({ type: 'agent', id: `anvil/claude-code/${sessionId}` })
  await window.getByRole('heading', { name: 'Verdict' }).waitFor()
  await take(app, 'evidence', window)
  await window.getByRole('article').first().getByRole('button', { name: /^line/ }).last().click()
  await window.locator('.reader [aria-current=true]').waitFor()
  await take(app, 'transcript', window)
  await app.window({ type: 'fleet' })
  await window.getByRole('heading', { name: 'Machines', level: 1 }).waitFor()
  await take(app, 'machines', window)
  expect(app.errors).toEqual([])
})

test('History and Insights, in light and dark', async () => {
  const ssh = await started(startSshLab())
  const hosts = [await ssh.addHost('anvil'), await ssh.addHost('forge')]
  const sessions = composePast(hosts)
  const desktop = await started(startDesktop({ scale: 2 }))
  const app = await desktop.launch({
    config: {
      tailscale: { enabled: false },
      ssh: { configFile: ssh.configFile },
      machines: hosts.map(({ name }) => ({ name, ssh: name })),
    },
  })
  await expect
    .poll(async () => (await app.request('searchHistory', {})).total, {
      ...patiently,
      timeout: 180_000,
      interval: 1000,
    })
    .toBe(sessions)

  const window = await app.window({ type: 'history' })
  await window.getByRole('main').getByText('Round the total to whole cents').waitFor()
  await take(app, 'history', window)
  await app.window({ type: 'insights' })
  await window.locator('[fill="var(--contradicted)"]').first().waitFor()
  await take(app, 'insights', window)
  expect(app.errors).toEqual([])
})
