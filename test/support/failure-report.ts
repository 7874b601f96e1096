// A wait that times out says only what did not come. This adds what the app showed in its place.
import fs from 'node:fs'
import { afterEach } from 'vitest'
import { vantagePaths } from '../../electron/store/paths.ts'
import { type App, running } from './desktop.ts'

async function reportOn(app: App) {
  const parts: string[] = []
  const pages = app.electron.windows().filter((page) => page.url().startsWith('vantage:'))
  for (const page of pages)
    parts.push(page.url(), await page.locator('body').ariaSnapshot({ timeout: 5000 }).catch(String))
  const actions = pages.length > 0 ? await app.request('actionLog').catch(String) : null
  // A scripted engine has no reply unless its test gave one.
  if (actions?.length) parts.push(`Actions: ${JSON.stringify(actions).slice(0, 2000)}`)
  const log = vantagePaths(app.environment).logFile
  if (fs.existsSync(log)) parts.push(fs.readFileSync(log, 'utf8').slice(-2000))
  return parts.join('\n')
}

afterEach(async ({ task }) => {
  if (task.result?.state !== 'fail') return
  for (const app of running) task.result.errors?.push({ message: await reportOn(app) })
})
