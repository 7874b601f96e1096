// The fixture is a data folder as commit 8e9d13e left it. Its sessions' transcripts are gone.
import fs from 'node:fs'
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Alerts } from '../../../electron/alerts/alerts.ts'
import { SavedState } from '../../../electron/fleet/saved-state.ts'
import { loadConfig } from '../../../electron/store/config-file.ts'
import { connect } from '../../../electron/store/database.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { openStore } from '../../../electron/store/store.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { snapshotOf } from '../../support/views.ts'

const now = 1798374790000
const [cart, blog] = ['1', '2'].map((digit) => `studio/claude-code/${digit.repeat(8)}-1111-4111-8111-111111111111`)

function opened() {
  vi.setSystemTime(now)
  onTestFinished(() => void vi.useRealTimers())
  const folder = scratchFolder()
  fs.cpSync('test/fixtures/format-1', folder, { recursive: true })
  const store = openStore(folder, () => now)
  const index = new SessionIndex(folder, store)
  const config = loadConfig(`${folder}/config.jsonc`)
  store.prune(config.history, 0)
  index.expire(config, 0)
  return { folder, store, index, config }
}

test('its history moves into the index, once, with the issues that the user chose', () => {
  const { folder, store, index, config } = opened()
  const sessions = [
    {
      id: cart,
      repository: 'shop',
      issue: 42,
      verdict: 'contradicted',
      cycles: 1,
      title: 'Cart total with SECRET_KEY_BASE=[masked]',
    },
    { id: blog, repository: 'blog', issue: null, verdict: 'verified', cycles: 0, title: 'Atom feed' },
  ]
  expect(index.search({ text: 'cart', issue: 42 }, config).sessions).toMatchObject([sessions[0]])
  expect(index.whereIs(blog)?.path).toMatch(/-home-dev-blog\/2{8}/)
  expect(store.shelf('history').all().size).toBe(0)
  const again = new SessionIndex(folder, store).search({}, config).sessions
  expect(again.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject(sessions)
})

test('what the user set holds, and a queued notice is delivered', async () => {
  const { store, config } = opened()
  const saved = new SavedState(store)
  expect([saved.dismissed(cart), saved.correction(cart), saved.correction(blog)]).toEqual([['claim:2'], 42, 'none'])
  expect(saved.lastKnown('studio')?.agents.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { quotas: [], audit: { claim: { caveats: [] }, unproven: { verdict: 'contradicted', caveats: [] } } },
    { quotas: [], audit: { claim: { verdict: 'verified', caveats: [] }, unproven: null } },
  ])
  const posted = []
  const server = http.createServer(async (request, response) => response.end(void posted.push(await json(request))))
  server.listen(Number(new URL(config.alerts.deliver[0].url).port), '127.0.0.1')
  const alerts = new Alerts({ receiver: 'app', storage: store, deliver: () => {} })
  onTestFinished(() => alerts.close().then(() => void server.close()))
  expect(alerts.view(now).snoozes).toMatchObject([{ subject: { id: blog } }])
  expect(alerts.finishedAt('api')).toBe(1798374785684)
  alerts.update(snapshotOf({ at: now, heartbeats: store.shelf('heartbeats').get('all') }), config)
  await expect.poll(() => posted, { timeout: 20_000 }).toMatchObject([{ kind: 'heartbeat-stale', state: 'firing' }])
})

test('secrets that it stored are masked in every file, and its gates can still open it', () => {
  expect(fs.readFileSync('test/fixtures/format-1/vantage.db', 'latin1')).toContain('Zq7Lm2')
  const { folder } = opened()
  for (const name of fs.readdirSync(folder).filter((each) => each.includes('.db')))
    expect(fs.readFileSync(`${folder}/${name}`, 'latin1')).not.toMatch(/zq7lm2/i)
  expect(connect(`${folder}/vantage.db`).prepare('PRAGMA user_version').get()).toEqual({ user_version: 1 })
})
