// A configured machine changes its name while the engine watches it over ssh.
import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { engineIn, soon } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startSshLab } from '../support/ssh-host.ts'

test('its dismissals, corrections and past sessions go with it', async () => {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const lab = await ssh.addHost('lab')
  const past = claudeSession(lab.home, { clock: () => Date.now() - 5 * 86_400_000 })
  past.prompt('Add a feed').edit().say('Done, the feed works.')
  claudeSession(lab.home).prompt('Fix the cart').edit().say('Fixed, and the tests pass.')
  const config = { ssh: { configFile: ssh.configFile }, machines: [{ name: 'lab', ssh: 'lab' }] }
  const { engine, agent } = engineIn(scratchFolder(), config)
  const { requests } = engine
  const history = async () =>
    (await requests.searchHistory({})).sessions.map(({ title, machine, issue }) => [title, machine, issue].join())
  const toReview = () => agent()?.audit && agent().state !== 'unknown' && agent().review.map(({ key }) => key)
  await expect.poll(history, soon).toHaveLength(2)
  await expect.poll(toReview, soon).toContain('claim:1')
  await requests.dismiss({ agentId: agent().id, key: 'claim:1' })
  await requests.linkIssue({ agentId: `lab/claude-code/${past.id}`, issue: 7 })
  fs.rmSync(past.file)

  await requests.editConfig([{ path: ['machines', 0, 'name'], value: 'anvil' }])
  await expect.poll(() => agent()?.machine === 'anvil' && Array.isArray(toReview()), soon).toBe(true)
  expect(toReview()).not.toContain('claim:1')
  expect(await history()).toEqual(['Fix the cart,anvil,', 'Add a feed,anvil,7'])
})
