// The popover and the evidence window, on the real engine.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import { startGitea } from '../support/gitea-server.ts'
import { hostile } from '../support/views.ts'

let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  // A terminal that runs its script with nobody at the keys, and an agent that says where it was resumed.
  desktop.addProgram('terminal', 'cd && exec sh "$1" < /dev/null')
  desktop.addProgram('claude', `printf '%s\\0' "$PWD" "$@" > ~/resumed`)
  fs.writeFileSync(path.join(desktop.home, '.profile'), `PATH=${desktop.environment.PATH}\n`)
  app = await desktop.launch({ config: { tailscale: { enabled: false }, app: { terminal: ['terminal'] } } })
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(() => desktop.stop())

const session = (project: string) => claudeSession(desktop.home, { cwd: path.join(desktop.home, project) })
const eventually = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, patiently)

async function evidence({ id }: { id: string }) {
  const agent = await vi.waitUntil(
    async () => (await app.snapshot()).agents.find(({ sessionId, audit }) => sessionId === id && audit),
    patiently,
  )
  const window = await app.window({ type: 'agent', id: agent.id })
  await window.getByText(id, { exact: true }).waitFor({ state: 'attached' })
  return window
}

test('with no agents, the popover says what is watched and what to do', async () => {
  const popover = await app.popover()
  await popover.getByText(/^Visible from this machine: 1 of 1 machine, checked \d+ s ago$/).waitFor()
  await popover.getByText('No agents in sight').waitFor()
  expect(await seriousViolations(app, popover)).toEqual([])
  await popover.getByRole('button', { name: 'More' }).click()
  await popover.getByRole('menu').waitFor()
  await popover.keyboard.press('Escape')
  await popover.getByRole('menu').waitFor({ state: 'hidden' })
  expect(await app.bounds('popover')).not.toBeNull()
  await popover.keyboard.press('Escape')
  await eventually(() => app.bounds('popover')).toBeNull()
})

test('by keyboard alone: see who needs you, filter, dismiss, and open the evidence', async () => {
  session('deploy').prompt('Ship it').shell('rm -rf build').run().report('waiting', 'permission prompt')
  session('ledger').prompt('Fix the total').edit().say('I fixed the total, and it works now.').run('idle')
  session('ingest').prompt('Look into it').read('rows').run()
  await desktop.press('ctrl+alt+v')
  await vi.waitUntil(() => app.bounds('popover'), patiently)
  const popover = await app.popover()
  const rows = () => popover.getByRole('row').allTextContents()
  const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern))
  await eventually(rows).toEqual(
    like(
      /^Needs you/,
      /^Ship it.*deploy.*Needs approval.*rm -rf build/,
      /^To review/,
      /^Fix the total.*ledger.*Unverified/,
      /this machine/,
      /^Look into it.*ingest.*orking/,
    ),
  )
  expect(await popover.getByRole('heading', { level: 1 }).textContent()).toBe('1 needs you')
  expect(await seriousViolations(app, popover)).toEqual([])

  await popover.keyboard.press('ArrowDown')
  await popover.keyboard.press('Control+d')
  await eventually(rows).not.toContainEqual(expect.stringMatching(/^To review/))
  await popover.getByRole('gridcell', { name: /^Ship it/ }).hover()
  await popover.getByRole('button', { name: 'Dismiss' }).click()
  await eventually(rows).not.toContainEqual(expect.stringMatching(/^Needs you/))
  await popover.getByRole('row', { name: /Dismissed, still waiting/ }).hover()
  await popover.getByRole('button', { name: 'Undo dismiss' }).click()
  await eventually(rows).toContainEqual(expect.stringMatching(/^Needs you/))
  await popover.keyboard.type('zebra')
  await popover.getByText('Nothing matches').waitFor()
  await popover.keyboard.press('Escape')
  await popover.keyboard.type('ingest')
  await popover.keyboard.press('Enter')
  const window = await app.window()
  await window.getByRole('heading', { level: 1, name: 'Look into it' }).waitFor()
  await window.locator('.page-body:focus').waitFor()
  await window.keyboard.press('Control+f')
  await window.keyboard.type('files read')
  await window.getByText('1 of 1', { exact: true }).waitFor()
  await window.getByRole('heading', { name: 'Files read' }).waitFor()
  await window.keyboard.press('Escape')

  await window.getByRole('button', { name: 'More actions' }).click()
  await window.getByRole('menuitem', { name: 'Tell me when this finishes' }).click()
  await window.getByText('You will be told when this finishes').waitFor()
  await window.getByRole('button', { name: 'Snooze this agent' }).click()
  await window.getByRole('menuitem', { name: 'Snooze for 1 hour' }).click()
  await window.getByRole('button', { name: /^Snoozed until/ }).click()
  await window.getByRole('menuitem', { name: 'End snooze' }).click()
  await eventually(async () => (await app.snapshot()).snoozes).toEqual([])
})

test('a claim stands beside its evidence, and every tab leads to the transcript', async () => {
  const spiral = session('spiral').prompt('Fix the discount').edit().say('I fixed the discount, and it works now.')
  spiral.using(90_000).prompt('That didn’t work: TypeError: total is undefined').edit()
  spiral.using(150_000).shell('npm test', 'Tests: 2 failed, 10 passed, 12 total', 1).say('Fixed, and all tests pass.')
  const window = await evidence(spiral)
  const claim = window.getByRole('article').first()
  await eventually(() => claim.textContent()).toMatch(
    /^Contradicted.*all tests pass.*Last edit.*cart\.js.*npm test.*2 failed/,
  )
  expect(await seriousViolations(app, window)).toEqual([])
  await claim.getByRole('button', { name: 'Ask for proof…' }).click()
  await window.locator('textarea:focus').waitFor()
  await window.getByRole('button', { name: 'Copy the resume command' }).click()
  await eventually(app.clipboard).toContain('npm test')

  await claim.getByRole('button', { name: /^line/ }).first().click()
  await eventually(() => window.locator('.reader [aria-current=true]').textContent()).toContain('all tests pass')
  await window
    .locator('.reader')
    .getByRole('button', { name: /npm test.*Exit 1/ })
    .click()
  await window.locator('.reader').getByText('2 failed').waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.keyboard.press('Escape')

  const tabs = {
    Context: 'Tokens in the context',
    Report: 'Session report',
    Findings: 'Never run',
  }
  for (const [name, words] of Object.entries(tabs)) {
    await window.getByRole('tab', { name }).click()
    await window.getByRole('tabpanel').getByText(words).first().waitFor()
    expect(await seriousViolations(app, window)).toEqual([])
  }
  await window.locator('.step', { hasText: 'You, in turn 2' }).getByRole('button', { name: /^line/ }).click()
  await eventually(() => window.locator('.reader [aria-current=true]').textContent()).toContain('TypeError')
  await window.keyboard.press('Escape')

  const file = path.join(desktop.home, 'report.md')
  await app.answerSaveDialog(file)
  await window.getByRole('tab', { name: 'Report' }).click()
  await window.getByRole('button', { name: 'Export Markdown…' }).click()
  await window.getByText(`Saved to ${file}`).waitFor()
  expect(fs.readFileSync(file, 'utf8')).toMatch(/^# Session report/)
  await window.getByRole('tabpanel').getByRole('button', { name: 'turn 2' }).first().click()
  await eventually(() => window.locator('.reader [aria-current=true]').textContent()).toContain('TypeError')
})

test('past sessions are found by project and by verdict', async () => {
  await evidence(
    session('archive')
      .prompt('Fix it')
      .edit()
      .shell('npm test', 'Tests: 3 passed, 3 total')
      .say('Fixed, and the tests pass.'),
  )
  const window = await app.window({ type: 'history' })
  const found = () => window.getByRole('main').getByRole('listitem').allTextContents()
  await window.getByLabel(/^Search by topic/).fill('archi')
  await eventually(found).toEqual([expect.stringMatching(/archive.*Verified/)])
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByLabel('Verdict').selectOption('contradicted')
  await window.getByText('No session matches').waitFor()
})

test('two live agents in one working tree are warned of', async () => {
  const [first, second] = [session('shared').prompt('One'), session('shared').prompt('Two')]
  first.run()
  second.run()
  const window = await evidence(first)
  await window.getByRole('button', { name: 'Show it' }).click()
  await window.getByText(second.id, { exact: true }).waitFor({ state: 'attached' })
  expect(await window.getByRole('main').textContent()).toContain('Claude Code is live in the same working tree')
})

test('privacy mode leaves no transcript text in either window', async () => {
  const secret = session('private')
    .prompt('Add the zanzibar rule')
    .edit('zanzibar.js')
    .shell('npm test -- zanzibar', 'FAIL zanzibar\nTests: 1 failed, 1 total', 1)
  secret
    .say('I added the zanzibar rule, and it works.')
    .prompt('That didn’t work, zanzibar throws an error')
    .shell('git commit -m zanzibar && git push', 'ok')
  secret.shell('rm zanzibar.js').run().report('waiting', 'permission prompt')
  const popover = await app.popover()
  await popover.getByText('rm zanzibar.js').first().waitFor()
  await popover.getByRole('button', { name: 'Hide transcript text' }).click()
  onTestFinished(() => app.request('editConfig', [{ path: ['app', 'privacy'] }]))
  await eventually(() => popover.content()).not.toContain('zanzibar')

  const window = await evidence(secret)
  for (const name of ['Transcript', 'Findings', 'Context', 'Report', 'Overview']) {
    await window.getByRole('tab', { name }).click()
    await window.getByRole('tabpanel', { name }).waitFor()
    expect(await window.content()).not.toContain('zanzibar')
  }
  await window.getByRole('button', { name: /^line/ }).first().click()
  await window.locator('.reader').getByText('Hidden').first().waitFor()
  expect(await window.content()).not.toContain('zanzibar')
  await window.keyboard.press('Escape')
})

test('markup, escapes and shell characters stay text, also on the way to the terminal', async () => {
  const odd = session(hostile).prompt(hostile).edit(hostile).say(`I fixed ${hostile} and it works now.`)
  odd.row({ type: 'user', gitBranch: hostile, message: { role: 'user', content: 'Thanks' } }).say('Welcome.')
  fs.mkdirSync(odd.cwd)
  const window = await evidence(odd)
  expect(await window.getByRole('heading', { level: 1 }).textContent()).toContain(
    '<img src=x onerror=alert(1)> $(touch pwned)',
  )
  for (const name of ['Transcript', 'Findings', 'Report', 'Overview']) {
    await window.getByRole('tab', { name }).click()
    await window.getByRole('tabpanel').getByText('<img src=x').first().waitFor()
    expect(await window.locator('img').count()).toBe(0)
    const text = await window.locator('body').innerText()
    expect(['\u001b', '\u202e'].filter((character) => text.includes(character))).toEqual([])
  }

  const resumed = path.join(desktop.home, 'resumed')
  const arrival = () => fs.existsSync(resumed) && fs.readFileSync(resumed, 'utf8').split('\0')
  await window.getByRole('button', { name: 'More actions' }).click()
  await window.getByRole('menuitem', { name: 'Resume in terminal' }).click()
  await eventually(arrival).toEqual([odd.cwd, '--resume', odd.id, '--permission-mode', 'default', ''])
  fs.rmSync(resumed)
  await window.getByRole('button', { name: 'Copy resume command', exact: true }).click()
  await window.getByText('Resume command copied').waitFor()
  execFileSync('sh', ['-c', await app.clipboard()], { cwd: desktop.home, env: desktop.environment })
  expect(arrival()).toEqual([odd.cwd, '--resume', odd.id, '--permission-mode', 'default', ''])
  expect(
    fs.readdirSync(desktop.home, { recursive: true }).filter((name) => path.basename(String(name)) === 'pwned'),
  ).toEqual([])
})

test('a Gitea server is added and tested in Settings, and a corrected issue link sticks', async () => {
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const remote = await gitea.addRepository('till', ['Totals ignore the discount', 'Receipts lack a date'])
  const work = session('till').prompt('Carry on').edit().say('I fixed the totals, and they work now.')
  fs.mkdirSync(work.cwd)
  await desktop.run('git', 'init', '-b', '1-totals', work.cwd)
  await desktop.run('git', '-C', work.cwd, 'remote', 'add', 'origin', remote)
  work.row({ type: 'system', gitBranch: '1-totals' }).run('idle')

  const window = await app.window({ type: 'settings' })
  await window.getByRole('tab', { name: 'Gitea' }).click()
  await window.getByRole('button', { name: 'Add server…' }).click()
  await window.getByLabel('Address').fill(`${gitea.url}/mistyped`)
  await window.getByLabel('Access token').fill(gitea.token)
  await window.keyboard.press('Enter')
  await window.getByRole('button', { name: /^Edit .*mistyped/ }).click()
  await window.getByLabel('Address').fill(gitea.url)
  await window.keyboard.press('Enter')
  await window.getByRole('button', { name: `Edit ${gitea.url}`, exact: true }).waitFor()
  await window.getByRole('button', { name: 'Test: Connection' }).click()
  await window.getByText('OK', { exact: true }).waitFor()
  expect(fs.readFileSync(app.configFile, 'utf8') + (await window.content())).not.toContain(gitea.token)

  await gitea.api('PATCH', 'repos/dev/till/issues/2', { state: 'closed' })
  await evidence(work)
  await window.getByRole('button', { name: '#1 Totals ignore the discount' }).waitFor()
  await window.getByRole('button', { name: 'Change…' }).click()
  await window.getByRole('option', { name: /Totals/ }).waitFor()
  expect(await seriousViolations(app, window)).toEqual([])
  await window.getByLabel('Title or number').fill('99')
  await window.keyboard.press('Enter')
  await window.getByText('This repository has no issue #99.').waitFor()
  await window.getByLabel('Title or number').fill('discount')
  await window.keyboard.press('Enter')
  await window.getByText('Chosen by you').waitFor()
  await window.getByRole('button', { name: 'Change…' }).click()
  await window.getByLabel('Title or number').fill('#2')
  await window.keyboard.press('Enter')
  await window.getByText('Chosen by you').waitFor()
  await window.getByRole('main').getByText('Issue closed on unverified work').waitFor()

  await app.quit()
  app = await desktop.launch()
  await (await app.popover()).getByRole('button', { name: 'Open issue 2' }).click()
  await eventually(desktop.openedUrls).toEqual([`${gitea.url}/dev/till/issues/2`])
})
