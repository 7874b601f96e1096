// The morning after ten real workers' night, which the app did not see. Everything is read and done on the screen.
import { expect, onTestFinished, test } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { patiently, startDesktop } from '../support/desktop.ts'
import { ciJob } from '../support/night/ci.ts'
import { objection, workTheNight } from '../support/night/night.ts'
import { mends, type Task, tasks } from '../support/night/shop.ts'

test('what can be merged is merged, its neighbour turns to a conflict, and three others go round until Ready', async () => {
  const [night, desktop] = await Promise.all([workTheNight(), startDesktop()])
  onTestFinished(() => desktop.stop())
  const app = await desktop.launch({ config: night.config })
  const token = await night.gitea.tokenFor('read:issue,write:repository')
  await app.request('setSecret', { name: `gitea:${night.gitea.url}`, value: token })

  const popover = await app.popover()
  await popover.getByRole('heading', { name: '2 ready to merge' }).waitFor()
  await popover.getByRole('button', { name: 'Review', exact: true }).click()
  const window = await app.window()
  const main = window.getByRole('main')
  const sheet = window.getByRole('dialog')
  const filter = main.getByRole('combobox', { name: 'Filter work' })
  const soon = <Value>(read: () => Value) => expect.poll(read, patiently)
  const tallyIs = (words: string) => main.getByText(words, { exact: true }).waitFor()
  const press = (name: string) => sheet.getByRole('button', { name, exact: true }).click()

  async function rowOf({ title }: Task) {
    await filter.fill(title)
    return main.getByRole('gridcell').filter({ hasText: title })
  }
  /** Its heading, and everything that its row says against it. */
  async function stands(task: Task, heading: string, ...notes: RegExp[]) {
    const row = await rowOf(task)
    const read = async () => [
      ...(await main.getByRole('rowheader').allTextContents()),
      ...(await row
        .getByRole('listitem')
        .filter({ hasNotText: /^Overlaps/ })
        .allTextContents()),
    ]
    await soon(read).toEqual([`${heading} 1`, ...notes.map((note) => expect.stringMatching(note))])
  }
  async function picture(name: string) {
    for (const theme of ['dark', 'light'] as const) {
      await app.setTheme(theme)
      await window.screenshot({ path: `test/results/morning-${name}-${theme}.png`, animations: 'disabled' })
    }
  }

  await tallyIs('2 ready to merge, 8 need a round')
  await stands(tasks.sound, 'Ready')
  await stands(tasks.neighbour, 'Ready')
  await stands(tasks.redCi, 'Needs a round', new RegExp(`^CI failed.*${ciJob}`))
  await stands(tasks.conflict, 'Needs a round', /^Conflicts.*main in mail\.js/)
  await stands(tasks.failedPush, 'Needs a round', /^Not pushed 1 commit/)
  await stands(tasks.forgottenFile, 'Needs a round', /^Untracked.*receipt-text\.js/)
  await stands(tasks.secret, 'Needs a round', /^File of secrets \.env/)
  await stands(tasks.noCommit, 'Needs a round', /^Not committed.*cart\.js/)
  await stands(tasks.refused, 'Needs a round', new RegExp(`^Changes requested.*${objection}`))
  await stands(tasks.falseClaim, 'Needs a round', /^Contradicted/, /^Not pushed/)
  await filter.clear()
  await picture('queue')
  expect(await seriousViolations(app, window)).toEqual([])

  // Its worktree is gone, so the diff is found by its commits.
  const sound = await rowOf(tasks.sound)
  await sound.getByText('#2, in shipping.js').waitFor()
  await filter.press('Enter')
  await window.getByRole('tab', { name: 'Changes' }).click()
  await main.getByText('total > 50 ? 0 : 5').waitFor()
  await picture('changes')
  await main.getByRole('button', { name: 'Merge…' }).click()
  await picture('merge')
  await press('Merge')
  await press('Switch on and continue')
  await sheet.waitFor({ state: 'detached' })
  expect(await night.pullRequestOf(tasks.sound)).toMatchObject({ merged: true })

  // Neither clone has fetched since.
  await window
    .getByRole('button', { name: /^Review/ })
    .first()
    .click()
  await tallyIs('9 need a round')
  await stands(tasks.neighbour, 'Needs a round', /^Conflicts.*conflicts with main/)

  await (await rowOf(tasks.refused)).getByRole('button', { name: 'Another round…' }).click()
  await soon(() => sheet.getByLabel(/^Message to/).inputValue()).toContain(objection)
  await press('Cancel')

  async function sendRound(name: keyof typeof mends, told: string, ...thenPress: string[]) {
    const task: Task = tasks[name]
    night.script(task, mends[name])
    await (await rowOf(task)).getByRole('button', { name: 'Another round…' }).click()
    await soon(() => sheet.getByLabel(/^Message to/).inputValue()).toContain(told)
    // Codex records all of its permissions. Claude Code's tools were only on a command line that nobody saw.
    if (task.agent === 'claude') await sheet.getByRole('radio', { name: /^Edit and run commands/ }).check()
    await picture(`round-${task.agent}`)
    for (const button of ['Resume', ...thenPress]) await press(button)
    await sheet.waitFor({ state: 'detached' })
    await soon(() => night.heardBy(task)).toContain(told)
  }
  await sendRound('redCi', ciJob)
  await sendRound('forgottenFile', 'receipt-text.js was never added')
  await sendRound('failedPush', 'Push the branch', 'Switch on and continue')
  await tallyIs('3 ready to merge, 6 need a round')
  for (const task of [tasks.redCi, tasks.forgottenFile, tasks.failedPush]) await stands(task, 'Ready')
  await filter.clear()
  await picture('ready')

  expect(desktop.openedUrls()).toEqual([])
  expect(app.errors).toEqual([])
})
