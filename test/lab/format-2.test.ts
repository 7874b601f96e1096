// Today's engine on a data folder that the engine and the command of format version 2 wrote.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import { expect, onTestFinished, test, vi } from 'vitest'
import { loggedActions } from '../../electron/actions/log.ts'
import { startEngine } from '../../electron/engine/engine.ts'
import { openStore } from '../../electron/store/store.ts'
import { claudeSession } from '../support/claude-session.ts'
import { soon } from '../support/engine.ts'
import { format2Command, format2Engine, lacksFormat2 } from '../support/format-2.ts'
import { scratchFolder } from '../support/scratch.ts'

async function writtenByFormat2() {
  const [home, data] = [scratchFolder(), scratchFolder()]
  const environment = { HOME: home, VANTAGE_HOME: data, PATH: process.env.PATH }
  const config = '// Mine\n{ "tailscale": { "enabled": false }, "actions": { "local": true }, "history": "400d" }\n'
  fs.writeFileSync(`${data}/config.jsonc`, config)
  const project = `git init -q shop && cd shop && echo '{"checks": "false"}' > .vantage.jsonc && git add . &&
    git -c user.name=dev -c user.email=dev@example.com commit -qm Start`
  execFileSync('sh', ['-c', project], { cwd: home, env: environment })
  const cart = claudeSession(home).prompt('Fix the cart').edit().shell('npm test', '1 passed').say('Fixed. Tests pass.')
  const blog = claudeSession(home).prompt('Add a feed').edit().say('Done, the feed works.')
  blog.prompt('TypeError: feed is not a function').edit().say('Fixed, the feed works.')
  const cli = { command: [process.execPath, format2Command()], file: format2Command() }
  const hostname = vi.spyOn(os, 'hostname')
  onTestFinished(() => hostname.mockRestore())

  async function on<Result>(name: string, start: typeof startEngine, work): Promise<Result> {
    hostname.mockReturnValue(name)
    const quiet = { onSnapshot() {}, onNotice() {} }
    const engine = start({ receiver: 'app', environment, secrets: { get: async () => null }, cli, ...quiet })
    const row = () => engine.snapshot().agents.find(({ sessionId }) => sessionId === cart.id)
    try {
      await expect.poll(() => row()?.audit?.claim && engine.snapshot().index?.state, soon).toBe('idle')
      return await work(engine.requests, row)
    } finally {
      await engine.stop()
    }
  }

  await on('studio', await format2Engine(), async (requests, row) => {
    const agentId = row().id
    await requests.startVerify({ agentId, id: (await requests.planVerify({ agentId })).id })
    await expect.poll(() => row().audit.claim.verdict, soon).toBe('contradicted')
    await requests.dismiss({ agentId, key: 'claim:1' })
    await requests.linkIssue({ agentId, issue: 42 })
    await requests.linkIssue({ agentId: `studio/claude-code/${blog.id}`, issue: 7 })
  })
  fs.rmSync(blog.file)

  const seenOn = (name: string) =>
    on(name, startEngine, async (requests, row) => {
      const { sessions } = await requests.searchHistory({})
      const store = openStore(data)
      const actions = loggedActions(store).map(({ kind, machine }) => `${kind} on ${machine}`)
      store.close()
      return {
        verdict: row().audit.claim.verdict,
        isDismissed: !row().review.some(({ key }) => key === 'claim:1'),
        history: sessions.map(({ title, machine, issue, verdict }) => [title, machine, issue, verdict].join()).sort(),
        found: (await requests.searchHistory({ text: 'Error feed function' })).sessions.map(({ title }) => title),
        cycles: sessions.reduce((sum, { cycles }) => sum + cycles, 0),
        actions,
        isConfigKept: fs.readFileSync(`${data}/config.jsonc`, 'utf8') === config,
      }
    })
  return seenOn
}

const whole = (name: string, earlierName = name) => ({
  verdict: 'contradicted',
  isDismissed: true,
  cycles: 1,
  found: ['Add a feed'],
  history: [`Add a feed,${earlierName},7,unverified`, `Fix the cart,${name},42,contradicted`],
  actions: [`verify on ${earlierName}`],
  isConfigKept: true,
})

test.skipIf(lacksFormat2)('what it stored opens whole, and follows this machine to a new name', async () => {
  const seenOn = await writtenByFormat2()
  expect(await seenOn('studio')).toEqual(whole('studio'))
  expect(await seenOn('dhcp-7')).toEqual(whole('dhcp-7'))
})

test.skipIf(lacksFormat2)('nothing is lost if this machine was renamed before the upgrade', async () => {
  const seenOn = await writtenByFormat2()
  expect(await seenOn('dhcp-7')).toEqual(whole('dhcp-7', 'studio'))
})
