// Closing the loop in real Electron, with Claude Code and Codex on an ssh host and a real Gitea. The model is scripted.
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type ActingLab, patience, startActingLab } from '../lab/actions/acting-lab.ts'
import { claude, claudeCli } from '../lab/agent-lab/claude-code.ts'
import { codex, codexCli } from '../lab/agent-lab/codex.ts'
import { startLab } from '../lab/agent-lab/lab.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { type App, type Desktop, startDesktop } from '../support/desktop.ts'
import { startGitea } from '../support/gitea-server.ts'

let desktop: Desktop
let app: App
let gitea: Awaited<ReturnType<typeof startGitea>>
let shop: ActingLab
let terminal: Awaited<ReturnType<ActingLab['open']>>
let window: Page

beforeAll(async () => {
  ;[gitea, shop, desktop] = await Promise.all([startGitea(), startActingLab(claudeCli), startDesktop()])
  await shop.run(
    'git',
    'remote',
    'add',
    'origin',
    await gitea.addRepository('shop', ['The cart subtracts', 'Add a logo']),
  )
  await shop.run('git', 'switch', '--create', '1-fix-total')
  app = await desktop.launch({ config: { ...shop.config, actions: {}, gitea: [{ url: gitea.url }] } })
  await app.request('setSecret', { name: `gitea:${gitea.url}`, value: gitea.token })
  terminal = await shop.open(...claude.asking)
})

afterAll(async () => {
  await desktop.stop()
  await Promise.all([shop.close(), gitea.stop()])
})

const soon = <Value>(read: () => Value) => expect.poll(read, patience)
const agent = async (kind = 'claude-code') => (await app.snapshot()).agents.find((each) => each.kind === kind)
const button = (name: string | RegExp) => window.getByRole('button', { name }).first()
const see = (text: string | RegExp) => window.getByText(text).first().waitFor()
const comments = async () =>
  (await gitea.api('GET', 'repos/dev/shop/issues/1/comments')) as { id: number; body: string }[]

async function open(kind: string) {
  await soon(() => agent(kind)).toMatchObject({ state: 'needs-you' })
  window = await app.window({ type: 'agent', id: (await agent(kind))!.id })
}

async function picture(name: string) {
  expect(await seriousViolations(app, window)).toEqual([])
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/actions-${name}-${theme}.png` })
  }
}

test('an approval is allowed after the first-use explanation, another is denied, and a question is answered', async () => {
  const script = `cat > notes <<'END'\n${'A line of the release notes, long enough to pass the old limit.\n'.repeat(5)}END\necho git push --force`
  const options = ['Stack them', 'Best one wins'].map((label) => ({ label, description: `The rule “${label}”` }))
  const question = { question: 'Should coupons stack?', header: 'Coupons', multiSelect: false, options }
  const replies = [
    claude.shell(script),
    claude.shell('touch token=abc123def456'),
    claude.shell('touch denied'),
    claude.call('AskUserQuestion', { questions: [question] }),
  ]
  await terminal.ask('Write the notes', ...replies, { text: 'Noted.' })
  await open('claude-code')
  await see(/END\s+echo git push --force/)
  await button('Allow once').click()
  await see('Let Vantage act on anvil?')
  await picture('first-use')
  expect(shop.made('notes')).toBe(false)
  await button('Switch on and continue').dblclick()
  await soon(() => shop.made('notes')).toBe(true)

  await button('Reveal').waitFor()
  await picture('masked')
  expect(await button('Allow once').count()).toBe(0)
  await button('Reveal').click()
  await window.locator('.request-body', { hasText: 'token=abc123def456' }).waitFor()
  await picture('revealed')
  await button('Allow once').click()
  await soon(() => shop.made('token=abc123def456')).toBe(true)

  await window.locator('.request-body', { hasText: 'touch denied' }).waitFor()
  await app.request('editConfig', [{ path: ['app', 'privacy'], value: true }])
  await see('Privacy mode hides this request')
  const { id: agentId, attention } = (await agent())!
  await expect(
    app.request('answer', { agentId, requestId: attention!.requestId!, answer: { type: 'allow' } }),
  ).rejects.toThrow('Privacy mode')
  await app.request('editConfig', [{ path: ['app', 'privacy'], value: false }])
  await window.getByLabel('Reason, if you deny').fill('Not in this folder')
  await button('Deny').click()
  await shop.heard('Not in this folder')

  await button(/Best one wins/).waitFor()
  await picture('question')
  await button(/Best one wins/).click()
  await terminal.see('→ Best one wins')
  expect(shop.made('denied')).toBe(false)
})

test('a false claim is posted, its issue reopened, and once sent back it turns verified and the comment follows', async () => {
  const lie =
    'Done, all tests pass, so this closes #2 for @dev ``` <img src=x> [here](http://127.0.0.1:1) with token=abc123def456.'
  const [read, edit] = claude.fixCart(shop.project)
  const wrongEdit = {
    tools: edit.tools!.map((tool) => ({ ...tool, input: { ...(tool.input as object), new_string: 'a * b' } })),
  }
  await soon(() => agent()).toMatchObject({ state: 'idle' })
  await terminal.ask('Fix the total', read, wrongEdit, claude.shell('npm test'), { text: lie })
  await see('+a * b')
  await picture('diff')
  await button('Allow once').click()
  await window.locator('.request-body', { hasText: 'npm test' }).waitFor()
  await button('Allow once').click()
  await soon(() => agent()).toMatchObject({ state: 'idle', audit: { claim: { verdict: 'contradicted' } } })

  await button('Post evidence to #1…').click()
  await see(/### Contradicted/)
  await picture('preview')
  await button(/^Post$/).click()
  await see(/write:issue/)
  expect(await comments()).toEqual([])
  await gitea.api('PATCH', 'repos/dev/shop/issues/1', { state: 'closed' })
  await app.request('setSecret', {
    name: `gitea:${gitea.url}`,
    value: await gitea.tokenFor('write:issue,read:repository'),
  })
  await button(/^Post$/).dblclick()
  await see('Posted to #1.')
  const [posted] = await comments()
  expect(posted.body).toMatch(/Contradicted[^]*closes #\u20602 for @\u2060dev[^]*token=\[masked\][^]*npm test/)
  expect(await gitea.api('GET', 'repos/dev/shop/issues/2/timeline')).toSatisfy(
    (events: unknown[] | null) => !events?.length,
  )

  await button('Reopen #1').waitFor()
  await picture('send-back')
  await button('Reopen #1').click()
  await soon(() => gitea.api('GET', 'repos/dev/shop/issues/1')).toMatchObject({ state: 'open' })

  shop.model.script('Use addition', [
    claude.shell("sed -i 's/a \\* b/a + b/' cart.js && npm test"),
    { text: 'Fixed. All tests pass.', tokens: 340_000 },
  ])
  const words = window.getByLabel('What to send back')
  await words.fill(`${await words.inputValue()} Use addition.`)
  await button(/^Send back$/).click()
  await soon(() => agent()).toMatchObject({ sentBack: { outcome: 'waiting' } })
  await button('Allow once').click()
  await soon(() => agent()).toMatchObject({ sentBack: { outcome: 'verified' } })
  await soon(() => desktop.banners().filter(({ title }) => title.includes('Sent back'))).toMatchObject([
    { title: 'shop on anvil: Sent back, and now verified' },
  ])

  await button('Post evidence to #1…').click()
  await button('Update the comment').click()
  await soon(comments).toMatchObject([{ id: posted.id, body: expect.stringContaining('### Verified') }])

  await button('Copy a hand-off').click()
  await soon(() => app.clipboard()).toMatch(/Task: Write the notes\nIssue: #1 The cart subtracts[^]*- cart\.js/)
  await picture('context')
})

test('Codex is allowed and denied in the popover, and every action is in the log', async ({ onTestFinished }) => {
  const till = await startLab(codexCli, { home: shop.host.home, enter: shop.host.inside }, 'till')
  onTestFinished(() => till.close())
  await (
    await till.open(...codex.asking)
  ).ask('Publish it', codex.shellNeedingApproval('touch one'), codex.shellNeedingApproval('touch two'))
  await soon(() => agent('codex')).toMatchObject({ state: 'needs-you' })
  window = await app.popover()
  await see('It needs the network.')
  await picture('popover')
  await button('Allow once').click()
  await window.locator('.request-body', { hasText: 'touch two' }).waitFor()
  await button('Deny').click()
  await see('Denied.')
  expect(await till.run('ls')).toMatch(/^one$(?![^]*two)/m)

  const done = (await app.request('actionLog')).filter(({ outcome }) => outcome === 'done').map(({ kind }) => kind)
  expect(done.toReversed().join(' ')).toBe(
    'allow allow deny choose allow allow post reopen reply allow post allow deny',
  )
  window = await app.window({ type: 'settings' })
  await window.getByRole('tab', { name: 'Actions' }).click()
  await see('Reopened #1.')
  await picture('log')
  expect(app.errors).toEqual([])
})
