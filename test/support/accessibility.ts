import axe from 'axe-core'
import type { Page } from 'playwright-core'
import type { App } from './desktop.ts'

/** What axe finds serious or critical in a window, in light and in dark. */
export async function seriousViolations(app: App, page: Page): Promise<string[]> {
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(axe.source)
  const found: string[] = []
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    const { violations } = await page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'], preload: false }),
    )
    for (const { id, impact, nodes } of violations) {
      if (impact === 'serious' || impact === 'critical')
        found.push(
          ...nodes.map(({ html, failureSummary }) => `${theme} ${id}: ${html.slice(0, 150)} ${failureSummary}`),
        )
    }
  }
  return found
}
