// Takes the docs' screenshots of Review from the real app, after a night of real workers: `npm run screenshots`.
import { expect, onTestFinished, test } from 'vitest'
import { startDesktop } from '../support/desktop.ts'
import { workTheNight } from '../support/night/night.ts'

test('the queue, in light and dark', async () => {
  const [night, desktop] = await Promise.all([workTheNight(), startDesktop({ scale: 2 })])
  onTestFinished(() => desktop.stop())
  const app = await desktop.launch({ config: night.config })
  await app.request('setSecret', { name: `gitea:${night.gitea.url}`, value: night.gitea.token })
  const window = await app.window({ type: 'review' })
  await window.getByText('2 ready to merge, 8 need a round', { exact: true }).waitFor()
  for (const theme of ['light', 'dark'] as const) {
    await app.setTheme(theme)
    await window.screenshot({ path: `docs/screenshots/review-${theme}.png`, animations: 'disabled' })
  }
  expect(app.errors).toEqual([])
})
