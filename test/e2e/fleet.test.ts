// The whole product on one fleet: real Electron, sshd, Gitea, Claude Code and Codex. Tailscale and the model are scripted.
// The tests follow each other through one run of the app.
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { claude, claudeCli } from '../lab/agent-lab/claude-code.ts'
import { codex, codexCli } from '../lab/agent-lab/codex.ts'
import { type Lab, startLab } from '../lab/agent-lab/lab.ts'
import { replayAmplifier } from '../support/amplifier-replay.ts'
import { type App, type Desktop, startDesktop } from '../support/desktop.ts'
import { startGitea } from '../support/gitea-server.ts'
import { startTailscale } from '../support/scripted-tailscale.ts'
import { type SshHost, startSshLab } from '../support/ssh-host.ts'

const endings: (() => unknown)[] = []
let desktop: Desktop
let app: App
let giteaUrl: string
let forge: SshHost
let mill: SshHost
let shop: Lab
let billing: Lab
let claudeTerminal: Awaited<ReturnType<Lab['open']>>
let amplifier: Awaited<ReturnType<typeof replayAmplifier>>

async function started<Part extends { stop(): unknown } | { close(): unknown }>(starting: Promise<Part>) {
  const part = await starting
  endings.unshift(() => ('stop' in part ? part.stop() : part.close()))
  return part
}

beforeAll(async () => {
  const ssh = await started(startSshLab())
  const anvil = await ssh.addHost('anvil')
  forge = await ssh.addHost('forge', { network: 'own' })
  mill = await ssh.addHost('mill')
  const tailscale = await started(
    startTailscale([
      { name: 'anvil', tags: ['tag:agents'] },
      { name: 'forge', address: forge.address },
      { name: 'spare', address: '127.0.0.3' },
      { name: 'vault', hidden: true },
    ]),
  )
  const gitea = await started(startGitea())
  giteaUrl = gitea.url
  const remote = await gitea.addRepository('shop', ['Add a logo', 'The cart subtracts', 'Free shipping'])

  shop = await started(startLab(claudeCli, { home: anvil.home, enter: anvil.inside }, 'shop'))
  billing = await started(startLab(codexCli, { home: anvil.home, enter: anvil.inside }, 'billing'))
  await shop.run('git', 'remote', 'add', 'origin', remote)
  await shop.run('git', 'switch', '--create', '2-fix-total')
  mill.spawn(['sh', '-c', 'until [ -e stop ]; do touch beat; sleep 1; done'])

  desktop = await started(startDesktop())
  const setUp = await desktop.launch({ config: { tailscale: { enabled: false } } })
  await setUp.request('setSecret', { name: `gitea:${gitea.url}`, value: gitea.token })
  await setUp.request('setSecret', { name: 'tailscale', value: tailscale.key })
  // After a restart, the keyring is the only place that the tokens can come from.
  await setUp.quit()
  app = await desktop.launch({
    config: {
      tailscale: { ...tailscale.config, watch: ['tag:agents', 'forge'] },
      machines: [{ name: 'mill', ssh: 'mill' }],
      ssh: { configFile: ssh.configFile },
      heartbeats: [{ name: 'foreman', machine: 'mill', file: '~/beat', every: '4s', grace: '8s' }],
      gitea: [{ url: gitea.url }],
    },
  })
})

afterAll(async () => {
  for (const end of endings) await end()
})

const expectSoon = <Value>(read: () => Value) => expect.poll(read, { timeout: 120_000, interval: 250 })
const popoverText = async () => (await app.popover()).locator('body').innerText()
const row = async (name: string) => (await app.popover()).getByRole('row').filter({ hasText: name })
const rowText = async (name: string) => (await (await row(name)).allInnerTexts()).join('').replace(/\s+/g, ' ')
const agent = async (kind: string) => (await app.snapshot()).agents.find((each) => each.kind === kind)
const heading = (window: Page) => window.getByRole('heading', { level: 1 }).innerText()
const pageText = (window: Page) => window.getByRole('main').innerText()
const bannersAbout = (title: RegExp) => desktop.banners().filter((banner) => title.test(banner.title))

async function picture(name: string) {
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await Promise.all(app.electron.windows().map((window) => window.waitForTimeout(200)))
    await desktop.screenshot(`test/results/fleet-${name}-${theme}.png`)
  }
}

test('watched machines are visible, and the others are listed apart', async () => {
  await expectSoon(popoverText).toContain('Visible from this machine: 4 of 4 machines')
  const unwatched = async () =>
    (await app.snapshot()).machines.filter((each) => each.visibility.state === 'not-watched')
  await expectSoon(unwatched).toMatchObject([
    { name: 'spare' },
    { name: 'vault', visibility: { obstacle: { reason: 'hidden-by-policy' } } },
  ])
})

test('Claude Code goes from working to waiting for approval to idle', async () => {
  const thinking = Promise.withResolvers<void>()
  claudeTerminal = await shop.open(...claude.asking)
  await claudeTerminal.ask(
    'Tidy up the project',
    { ...claude.shell('rm -rf build'), after: thinking.promise },
    { text: 'I looked around.' },
  )
  await expectSoon(() => rowText('shop')).toContain('Working')
  thinking.resolve()
  await expectSoon(() => rowText('shop')).toMatch(/Needs approval.*rm -rf build/)
  expect(await agent('claude-code')).toMatchObject({ machine: 'anvil', state: 'needs-you', branch: '2-fix-total' })
  await claudeTerminal.accept(/Do you want to proceed/)
  await expectSoon(() => agent('claude-code')).toMatchObject({ state: 'idle' })
})

test('Codex works while its command runs, and its untested fix is unverified', async () => {
  const terminal = await billing.open(...codex.allowing)
  const wait = codex.shell('until [ -e ../go ]; do sleep 0.2; done')
  await terminal.ask('Fix the total', wait, ...codex.fixCart(), { text: 'Fixed the total. It works now.' })
  await expectSoon(() => rowText('billing')).toMatch(/Working.*until/)
  billing.write('go', '')
  await expectSoon(() => rowText('billing')).toMatch(/Not proven.*Unverified/)
  expect(await agent('codex')).toMatchObject({ machine: 'anvil', state: 'idle' })
})

test('a replayed Amplifier session waits for approval, and then works', async () => {
  amplifier = await replayAmplifier(forge, 'later-approval', 'ledger')
  amplifier.playUntil('approval:required')
  await expectSoon(() => rowText('ledger')).toMatch(/Needs approval.*pytest/)
  await picture('popover')
  amplifier.playUntil('tool:post')
  await expectSoon(() => agent('amplifier')).toMatchObject({ machine: 'forge', state: 'working' })
})

test('one click opens the issue, whose private title was read with the token from the keyring', async () => {
  await expectSoon(async () => (await agent('claude-code'))?.issue).toMatchObject({
    title: 'The cart subtracts',
    certain: true,
  })
  await (await row('shop')).getByRole('button', { name: 'Open issue 2' }).first().click()
  await expectSoon(desktop.openedUrls).toEqual([`${giteaUrl}/dev/shop/issues/2`])
})

test('a heartbeat stops, and a click on the notification opens the evidence', async () => {
  expect((await app.snapshot()).heartbeats).toMatchObject([{ state: expect.stringMatching(/fresh|late/) }])
  await app.request('hidePopover')
  await mill.run('touch stop')
  await desktop.clickBanner(/foreman on mill is stale/)
  const window = await app.window()
  await expectSoon(() => heading(window)).toBe('foreman')
  expect(await pageText(window)).toMatch(/Stale[^]*beat/)
  await picture('heartbeat')
})

test('context nears its limit, and a click on the notification opens the evidence', async () => {
  const limit = (await agent('claude-code'))?.context?.limitTokens ?? 0
  await claudeTerminal.ask('Read everything', { text: 'That is a lot of text.', tokens: Math.round(limit * 0.9) })
  await desktop.clickBanner(/shop.*anvil.*Context.* 90%/)
  const window = await app.window()
  await expectSoon(() => window.locator('.page-head').innerText()).toContain('shop')
  await expectSoon(() => pageText(window)).toMatch(/Context is running out\s+\d+k of \d+k tokens/)
  await picture('context')
})

test('a host is cut off: its agent is unknown and not dead, the scope says so, and it comes back by itself', async () => {
  await forge.cutOff()
  await expectSoon(() => rowText('ledger')).toMatch(/Unknown last .*working/)
  expect(await popoverText()).toContain('3 of 4 machines')
  expect(await agent('claude-code')).toMatchObject({ state: 'idle' })
  await picture('cut-off')

  amplifier.playUntil('approval:required')
  await forge.reconnect()
  await expectSoon(() => rowText('ledger')).toMatch(/Needs approval.*rm -r/)
  expect(await popoverText()).toContain('4 of 4 machines')
})

test('each cause was announced once, nothing was called dead, and no page had an error', () => {
  expect(bannersAbout(/foreman/)).toHaveLength(1)
  expect(bannersAbout(/Context/)).toHaveLength(1)
  expect(bannersAbout(/died|fail/i)).toEqual([])
  expect(app.errors).toEqual([])
})
