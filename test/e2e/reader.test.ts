// The transcript reader, on the real engine.
import path from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'

let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  app = await desktop.launch({ config: { tailscale: { enabled: false } } })
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(() => desktop.stop())

const session = (project: string) => claudeSession(desktop.home, { cwd: path.join(desktop.home, project) })
const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, patiently)

async function transcript({ id }: { id: string }) {
  const listed = async () => (await app.snapshot()).agents.find(({ sessionId, audit }) => sessionId === id && audit)
  const window = await app.window({ type: 'agent', id: (await vi.waitUntil(listed, patiently)).id })
  await window.getByText(id, { exact: true }).waitFor({ state: 'attached' })
  await window.getByRole('tab', { name: 'Transcript' }).click()
  return window
}

test('it scrolls back over every line, holds only a stretch, finds folded output, and follows the end', async () => {
  const long = session('long').prompt('Count')
  for (let step = 1; step <= 400; step++) long.shell(`step ${step}`, `${'.'.repeat(2000)} output-${step}-end`)
  long.edit().say('Counted.').run('idle')
  const window = await transcript(long)
  const body = window.locator('.reader-body')
  await body.getByText('Counted.', { exact: true }).waitFor()
  await body.getByRole('button', { name: /^Edit/ }).click()
  expect(await body.locator('.reader-diff').innerText()).toMatch(/cart\.js\n-a\n\+b/)
  expect(await seriousViolations(app, window)).toEqual([])

  const seen = new Set<string>()
  await eventually(async () => {
    for (const row of await body.locator('.reader-call').allTextContents()) if (row.startsWith('Command')) seen.add(row)
    await body.evaluate((view) => view.scrollBy(0, -1500))
    return seen.size
  }).toBe(400)
  expect([...seen].toSorted()).toEqual(
    Array.from({ length: 400 }, (_, index) => `Commandstep ${index + 1}line ${2 * index + 2}`).toSorted(),
  )
  expect(await body.getByRole('listitem').count()).toBeLessThan(300)

  await window.keyboard.press('Control+f')
  await window.keyboard.type('OUTPUT-333-')
  await window.keyboard.press('Enter')
  await window.getByText('1 of 1', { exact: true }).waitFor()
  await eventually(() => body.locator('[aria-current=true]').allTextContents()).toEqual([
    expect.stringMatching(/step 333.*output-333-end/),
  ])

  await window.getByRole('button', { name: 'End', exact: true }).click()
  await body.getByText('Counted.', { exact: true }).waitFor()
  long.prompt('And now?').say('Still here.')
  await body.getByText('Still here.', { exact: true }).waitFor()
  expect(await body.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight)).toBeLessThan(4)
})

test('it marks what the audit found, steps to findings that are not loaded, and opens on a finding or a place', async () => {
  const mixed = session('mixed').prompt('Fix the discount').edit()
  mixed.shell('npm test | tail', 'Tests: 7 failed, 5 passed, 12 total').shell('git diff --exit-code', '+b', 1)
  mixed.say('Fixed, and all tests pass.').prompt('Now add the tax')
  for (let step = 1; step <= 300; step++) mixed.shell(`cat part-${step}`, 'text')
  mixed.edit().shell('npm test', 'Tests: 12 passed, 12 total').say('I added the tax, and all tests pass.')
  const window = await transcript(mixed)
  const body = window.locator('.reader-body')
  const cited = () => body.locator('[aria-current=true]').allTextContents()
  await body.getByText('Check passed').waitFor()
  await window.getByText('3 findings').waitFor()

  await window.getByRole('button', { name: 'Next finding' }).click()
  await eventually(cited).toEqual([expect.stringMatching(/Turn 2.*I added the tax.*Verified/s)])
  await window.keyboard.press('Control+n')
  await eventually(cited).toEqual([expect.stringMatching(/npm test \| tail.*Check failed.*7 failed/s)])
  expect(
    await body
      .getByRole('button', { name: /git diff.*Exit 1/ })
      .locator('[data-tone=bad]')
      .count(),
  ).toBe(0)
  await window.keyboard.press('Control+n')
  await eventually(cited).toEqual([expect.stringMatching(/Turn 1.*Fixed.*Contradicted/s)])
  await window.getByText('Finding 2 of 3, in turn 1').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.keyboard.press('Control+p')
  await window.getByText('Finding 1 of 3, in turn 1').waitFor()

  const { id } = (await app.snapshot()).agents.find(({ sessionId }) => sessionId === mixed.id)!
  await app.window({ type: 'agent', id, on: { finding: 'contradicted' } })
  const cards = () => window.getByRole('tabpanel', { name: 'Findings' }).getByRole('article').allTextContents()
  await eventually(cards).toEqual([expect.stringMatching(/^Contradicted.*Said in turn 1/)])
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByRole('button', { name: 'Show everything' }).click()
  await eventually(cards).toHaveLength(2)

  const { audit } = await app.request('evidence', { agentId: id })
  await app.window({ type: 'agent', id, on: { place: audit!.turns[1]!.position, words: 'tax' } })
  await eventually(cited).toEqual([expect.stringMatching(/Turn 2.*Now add the tax/s)])
  await window.keyboard.press('Escape')
  await window.getByRole('heading', { name: 'Verdict' }).waitFor()
})

test('hostile Markdown stays inert, and a link opens only once its address is confirmed', async () => {
  const reply = [
    '# Done\n\n- [x] **bold** and `code`\n\n| a | b |\n|---|---|\n| 1 | 2 |',
    '<script>document.title = "owned"</script> <img src=x onerror=alert(1)> <iframe src="http://127.0.0.1:1"></iframe>',
    '![tracker](http://127.0.0.1:1/pixel.png) [run](javascript:alert(1)) [local](file:///nowhere) &#x202e;gnp.exe',
    '[http://docs.test](http://127.0.0.1:1/elsewhere)',
  ].join('\n\n')
  const window = await transcript(
    session('hostile')
      .prompt('Report')
      .say(`${'> '.repeat(3000)}deep`)
      .say(reply),
  )
  const body = window.locator('.reader-body')
  await body.getByRole('cell', { name: '2' }).waitFor()
  expect(await body.locator('a, img, script, iframe, input, [href], [src]').count()).toBe(0)
  expect(await body.innerText()).toMatch(/deep[^]*<script>[^]*\[image: tracker\] run local &#x202e;gnp/)
  expect(await body.getByRole('button').allInnerTexts()).toEqual(['http://docs.test'])
  expect(await seriousViolations(app, window)).toEqual([])

  await body.getByRole('button').click()
  await window.getByRole('dialog').getByText('http://127.0.0.1:1/elsewhere').waitFor()
  expect(desktop.openedUrls()).toEqual([])
  await window.getByRole('button', { name: 'Open', exact: true }).click()
  await eventually(desktop.openedUrls).toEqual(['http://127.0.0.1:1/elsewhere'])
})
