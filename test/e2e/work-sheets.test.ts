// The page of one work item and its sheets, on a scripted engine. changes.test.ts has the diff on real git.
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { abridged } from '../../electron/fleet/work/abridged.ts'
import type { WorkItem } from '../../shared/work.ts'
import { seriousViolations } from '../support/accessibility.ts'
import { type App, type Desktop, patiently, startDesktop } from '../support/desktop.ts'
import { queuedWork } from '../support/queue-views.ts'
import { agentView, claimed, hostile, machineView, minutesAgo, snapshotOf } from '../support/views.ts'

let desktop: Desktop
let app: App

beforeAll(async () => {
  desktop = await startDesktop()
  app = await desktop.launch({ scripted: true })
})
afterEach(() => {
  if (app.errors.length > 0) throw new Error(app.errors.splice(0).join('\n'))
})
afterAll(() => desktop.stop())

const url = 'http://127.0.0.1/dev/shop/jobs/7'
const sound = queuedWork(1, 'Round the total to whole cents')
const { git, host } = { git: sound.git!, host: sound.host! }
const blocked: WorkItem = {
  ...sound,
  state: 'needs-round',
  blockers: [
    { code: 'ci-failed', why: 'The job lint failed.', remedy: 'Make it pass, and push.', url },
    { code: 'secret-file', why: '.env is committed.', remedy: 'Take it out of every commit.' },
  ],
  overlaps: [{ work: 'work2', files: ['src/cart.ts'] }],
  git: {
    ...git,
    files: [
      { path: '.env', added: 1, removed: 0, change: 'added' },
      { path: `docs/${'long-name-'.repeat(20)}.md`, added: 0, removed: 9, change: 'deleted' },
      ...Array.from({ length: 40 }, (_, index) => ({ ...git.files[0], path: `src/part-${index}.ts` })),
    ],
  },
  host: {
    ...host,
    ci: { commit: git.head, state: 'failed', proves: false, failed: [{ name: 'lint', url }] },
    comments: [{ by: 'reviewer', text: hostile, url, at: minutesAgo(3), path: 'src/cart.ts', line: 4 }],
  },
}
const agents = [agentView('w1', { ...claimed('Done.', 'verified'), state: 'ended', workId: 'work1' })]
const choices = [
  { id: 'read', label: 'Read only', detail: 'It can change nothing.' },
  { id: 'edit', label: 'Edit files', detail: 'It can edit files in its folder.' },
]
const route = { type: 'resume' as const, folder: '/home/dev/shop', permissions: null, choices }
const roundDraft = {
  agentId: agents[0].id,
  label: 'Claude Code',
  machine: 'studio',
  text: 'Mend it.',
  pause: 'p1',
  route,
}
const calls = (name: string) => expect.poll(() => app.calls(name), patiently)
const button = (window: Page, name: string) => window.getByRole('button', { name, exact: true })

async function open(item: WorkItem, actions = true) {
  const work = [item, queuedWork(2, 'Tax is missing')]
  await app.script({ snapshot: snapshotOf({ work, agents, machines: [machineView('studio', { actions })] }) })
  return app.window({ type: 'work', id: item.id })
}

async function inspect(window: Page, name: string) {
  expect(await seriousViolations(app, window)).toEqual([])
  const spilling = await window
    .locator('.page-head, .toolbar, .page-body, .card, .sheet-foot')
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className))
  expect(spilling).toEqual([])
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/work-${name}-${theme}.png` })
  }
}

test('a blocker leads to its job, and only the files in view are read, in the smallest window', async () => {
  const patch = `@@ -1,12 +1,12 @@\n-old\n+${hostile.replaceAll('\n', ' ')} ${'x'.repeat(300)}\n${' same\n'.repeat(11)}`
  await app.script({ replies: { workDiff: { path: '', patch } } })
  const window = await open(blocked)
  await button(window, 'Open the job').click()
  await expect.poll(desktop.openedUrls, patiently).toEqual([url])
  await app.electron.evaluate(({ BrowserWindow }) => {
    const main = BrowserWindow.getAllWindows().find((each) => each.webContents.getURL().includes('window.html'))!
    main.setSize(...(main.getMinimumSize() as [number, number]))
  })
  await window.waitForFunction(() => innerWidth < 900)
  await inspect(window, 'overview')

  await window.getByRole('tab', { name: 'Changes' }).click()
  await button(window, 'Comment on line 1').first().waitFor()
  await inspect(window, 'changes')
  expect(await window.locator('.file :is(a, img, script)').count()).toBe(0)
  expect((await app.calls('workDiff')).length).toBeLessThan(10)
  await window.getByText('src/part-39.ts').scrollIntoViewIfNeeded()
  await calls('workDiff').toContainEqual([{ id: 'work1', path: 'src/part-39.ts' }])

  await app.script({ config: { app: { privacy: true } } })
  await window.getByText('Privacy mode hides the changes').waitFor()
  await window.getByRole('tab', { name: 'Overview' }).click()
  expect(await window.getByRole('main').innerText()).not.toMatch(/Round the total|\.env|Make it pass/)
  await app.script({ config: {} })
})

test('Merge names the blockers, and never takes a commit that came while it was open', async () => {
  await app.script({ replies: { mergeWork: { note: 'Merged.' } } })
  const window = await open(blocked)
  await button(window, 'Merge…').click()
  await window.getByRole('dialog').getByText('The job lint failed.').waitFor()
  await button(window, 'Merge anyway').waitFor()
  await inspect(window, 'merge')

  const head = 'c'.repeat(40)
  await open({ ...sound, git: { ...git, head }, host: { ...host, pullRequest: { ...host.pullRequest!, head } } })
  await window.getByText('The branch has moved on to ccccccc').waitFor()
  expect(await button(window, 'Merge').isDisabled()).toBe(true)
  await button(window, 'Cancel').click()
  await button(window, 'Merge…').click()
  await button(window, 'Merge').click()
  await calls('mergeWork').toEqual([[{ id: 'work1', commit: head }]])
})

test('a round waits for its permissions and for consent, keeps its text, and is sent once', async () => {
  const readConfig = { path: '', written: {} }
  await app.script({ replies: { roundDraft, readConfig, sendRound: { error: 'studio gives no answer.' } } })
  const window = await open(blocked, false)
  await button(window, 'Another round…').click()
  await window.getByLabel('Message to Claude Code').fill('Mend it, and say how.')
  await window.keyboard.press('Escape')
  await button(window, 'Another round…').click()
  await window.getByText('Its permissions were not seen').waitFor()
  expect(await button(window, 'Resume').isDisabled()).toBe(true)
  await window.getByRole('radio', { name: 'Edit files' }).check()
  await button(window, 'Resume').click()
  await button(window, 'Switch on and continue').waitFor()
  await inspect(window, 'round')
  expect(await app.calls('sendRound')).toEqual([])

  await button(window, 'Switch on and continue').click()
  await window.getByRole('alert').getByText('studio gives no answer.').waitFor()
  await app.script({ replies: { sendRound: { note: 'Resumed.' } } })
  await button(window, 'Resume').dblclick()
  await window.getByText('Resumed.').waitFor()
  const sent = [{ agentId: agents[0].id, text: 'Mend it, and say how.', pause: 'p1', permissions: 'edit' }]
  expect(await app.calls('sendRound')).toEqual([sent, sent])
})

test('from the popover, a working agent is stopped and an ended run is resumed', async () => {
  const [working, ended] = [
    agentView('busy', { state: 'working' }),
    agentView('w1', { ...claimed('Done.'), state: 'ended' }),
  ]
  await app.script({
    snapshot: snapshotOf({ agents: [working, ended], machines: [machineView('studio', { actions: true })] }),
    replies: { roundDraft, sendRound: { note: 'Resumed.' }, stop: { note: 'Stopped.' } },
  })
  const popover = await app.popover()
  await popover.keyboard.press('Control+Enter')
  await popover.getByRole('radio', { name: 'Read only' }).check()
  await inspect(popover, 'send-back')
  await button(popover, 'Resume').click()
  await calls('sendRound').toContainEqual([{ agentId: ended.id, text: 'Mend it.', pause: 'p1', permissions: 'read' }])

  await popover.getByRole('combobox', { name: 'Filter', exact: true }).fill('busy')
  await popover.keyboard.press('Control+Enter')
  await button(popover, 'Stop').waitFor()
  await inspect(popover, 'stop')
  await button(popover, 'Stop').press('Enter')
  await popover.getByText('Stopped.').waitFor()
  expect(await app.calls('stop')).toEqual([[{ agentId: working.id }]])
})

test('the page has all files of an item that its snapshot cuts short', async () => {
  const files = Array.from({ length: 70 }, (_, n) => ({ ...git.files[0]!, path: `src/${n}.ts`, added: 2, removed: 1 }))
  const large = { ...sound, id: 'large', git: { ...git, files } }
  const short = abridged(large)
  expect([short.git?.files.length, short.whole]).toMatchObject([50, { files: 70, added: 140, removed: 70 }])
  await app.script({ replies: { workItem: large } })
  const window = await open(short)
  await window.getByText('70 files').first().waitFor()
})
