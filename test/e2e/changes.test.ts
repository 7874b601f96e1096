// A work item's diff and the comments on it, with the real engine and real git.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { seriousViolations } from '../support/accessibility.ts'
import { claudeSession } from '../support/claude-session.ts'
import { patiently, startDesktop } from '../support/desktop.ts'

const cart = (sum: string) =>
  `export function total(items) {\n  let sum = 0\n  for (const item of items) ${sum}\n  return sum\n}\n`

test('the diff follows the work, and comments on its lines outlast the app and become one message', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  const session = claudeSession(desktop.home, { branch: 'totals' })
  const write = (name: string, text: string) => fs.writeFileSync(path.join(session.cwd, name), text)
  const shell = (script: string) =>
    execFileSync(
      'sh',
      ['-c', script.replaceAll('git commit', 'git -c user.name=Dev -c user.email=dev@example.com commit')],
      {
        cwd: session.cwd,
        encoding: 'utf8',
      },
    )
  fs.mkdirSync(session.cwd)
  write('cart.js', cart('sum -= item.price'))
  write('old.js', 'export const unused = true\n')
  shell('git init -q -b main && git add . && git commit -m Start && git checkout -q -b totals && rm old.js')
  write('cart.js', cart('sum += item.price'))
  write('.env', 'DATABASE_PASSWORD=correct-horse-battery\n')
  const commit = 'git add . && git commit -m "Add the prices"'
  session.prompt('Fix the total').edit().shell(commit, shell(commit)).edit('tax é.js').say('Fixed the total.')
  write('tax é.js', 'export const rate = 0.2\n')

  async function open() {
    const app = await desktop.launch({ config: { tailscale: { enabled: false } } })
    const { id } = await vi.waitUntil(async () => (await app.snapshot()).work.find(({ git }) => git), patiently)
    const window = await app.window({ type: 'work', id })
    await window.getByText('file of secrets', { exact: true }).waitFor()
    await window.getByRole('tab', { name: 'Changes' }).click()
    await window.getByText('export const rate').first().waitFor()
    const file = (name: string) => window.getByRole('article').filter({ hasText: name })
    return { app, window, file }
  }

  const first = await open()
  await first.file('cart.js').getByRole('button', { name: 'Comment on line 2' }).focus()
  await first.window.keyboard.press('ArrowDown')
  await first.window.keyboard.press('ArrowDown')
  await first.window.keyboard.press('Enter')
  await first.window.keyboard.type('Count the quantity too.')
  await first.window.keyboard.press('Escape')
  expect(await first.window.locator(':focus').getAttribute('aria-label')).toBe('Comment on line 3')
  await first.file('tax é.js').getByRole('button', { name: 'Comment on line 1' }).click()
  await first.window.keyboard.type('Read this from the settings.')
  expect(await first.window.getByRole('main').innerText()).not.toContain('correct-horse')
  expect(await seriousViolations(first.app, first.window)).toEqual([])
  expect(first.app.errors).toEqual([])
  await first.app.quit()

  const { app, window, file } = await open()
  write('tax é.js', 'export const rate = 0.25\n')
  await app.request('lookAtWork', {})
  await file('tax é.js').getByText('0.25').waitFor()
  await file('tax é.js').getByText('The line has changed').waitFor()
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `test/results/changes-${theme}.png` })
  }
  await window.getByRole('button', { name: 'Send 2 comments…' }).click()
  expect(await window.getByLabel('Message to Claude Code').inputValue()).toMatch(
    /cart\.js\D+3[^]*sum \+= item\.price[^]*Count the quantity too\.[^]*tax é\.js[^]*Read this from the settings\./,
  )
  expect(app.errors).toEqual([])
})
