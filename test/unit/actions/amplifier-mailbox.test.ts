// Vantage's side of the mailbox, in a real shell. `test/hook` has the hook's side.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import { expect, test } from 'vitest'
import type { RunningSession } from '../../../electron/agents/acting.ts'
import { hookRoutes } from '../../../electron/agents/amplifier/answer-hook.ts'
import { scratchFolder } from '../../support/scratch.ts'

function mailboxOf(pid: number) {
  const HOME = scratchFolder('dev’s home ')
  const folder = `${HOME}/.amplifier/vantage-requests/root.${pid}`
  fs.mkdirSync(folder, { recursive: true })
  const start = async (script: string, args: string[]) =>
    spawn('sh', ['-c', script, 'sh', ...args], { env: { HOME, PATH: process.env.PATH } })
  return { folder, start, routes: hookRoutes({ sessionId: 'root' } as RunningSession) }
}

test('the mailbox of a process that has gone offers nothing', async () => {
  const { routes, start } = mailboxOf(99_999_999)
  expect(await routes.offered!(start)).toBe(false)
})

test('a request is shown with the hook’s folder, and takes one answer', async () => {
  const { folder, routes, start } = mailboxOf(process.pid)
  // Amplifier's shell takes no `workdir`.
  const input = { command: 'touch a[bold]\necho "$HOME"', workdir: '/elsewhere' }
  fs.writeFileSync(`${folder}/1-a.request`, `${JSON.stringify({ id: '1-a', tool: 'bash', input, folder: '/shop' })}\n`)
  expect(await routes.offered!(start)).toBe(true)
  const [pending] = await routes.pending!(start)
  expect(pending).toMatchObject({ heading: 'Run a command in /shop', body: input.command })

  await pending!.send({ type: 'deny', reason: 'Not "today"' }, [], async () => true)
  await expect(pending!.send({ type: 'allow' }, [], async () => true)).rejects.toThrow('just been answered')
  expect(JSON.parse(fs.readFileSync(`${folder}/1-a.answer`, 'utf8'))).toEqual({ allow: false, reason: 'Not "today"' })
  expect([await routes.pending!(start), await pending!.taken()]).toEqual([[], false])
  fs.rmSync(`${folder}/1-a.request`)
  expect(await pending!.taken()).toBe(true)
})

test('a message arrives whole, and the hook’s refusal is told', async () => {
  const { folder, routes, start } = mailboxOf(process.pid)
  const sending = routes.message!('100%s\n\\n é', start)
  const message = () => fs.readdirSync(folder).find((name) => name.endsWith('.message'))
  await expect.poll(message, { timeout: 10_000 }).toBeDefined()
  expect(fs.readFileSync(`${folder}/${message()}`, 'utf8')).toBe('100%s\n\\n é')
  fs.writeFileSync(`${folder}/${message()!.replace('message', 'outcome')}`, 'draft\n')
  await expect(sending).rejects.toThrow('holds a draft')
})
