// The real CLIs with the installed gates. Only the model is scripted.
import { expect, onTestFinished, test } from 'vitest'
import { gemini, geminiCli } from '../agent-lab/gemini.ts'
import { type Cli, startLab } from '../agent-lab/lab.ts'
import { opencode, opencodeCli } from '../agent-lab/opencode.ts'
import { otherMakers } from '../agent-lab/retry.ts'
import { builtCommand } from '../agent-lab/status.ts'

const done = { text: 'Done. The cart is fixed.' }
const tested = { text: 'Done. The cart is fixed, and the tests pass.' }
const blocksIn = (request = '') =>
  request.match(/Vantage: this \\"done\\" is unverified[^"]*cart\.js[^"]*npm test/g) ?? []

async function gatedLab(cli: Cli, kind: string) {
  const lab = await startLab(cli)
  onTestFinished(() => lab.close())
  const vantage = (...args: string[]) => lab.run(...builtCommand(), ...args)
  expect(await vantage('gate', 'install', '--yes', '--no-repository', '--agent', kind)).toContain('Self-test passed')
  return { lab, json: async (...args: string[]) => JSON.parse(await vantage(...args, '--json')) }
}

test('Gemini CLI is blocked twice and no more, though its tool calls make it forget', otherMakers, async () => {
  const { lab, json } = await gatedLab(geminiCli, 'gemini')
  const dodge = [gemini.shell('ls'), done]
  lab.model.script('Mend the shop', [...gemini.fixCart(), done, ...dodge, ...dodge, ...dodge])
  await lab.headless(...gemini.headless('Mend the shop'))

  expect(lab.model.requests.map((request) => blocksIn(request).length)).toEqual([0, 0, 1, 1, 2, 2])
  expect((await json('audit', lab.home)).sessions).toMatchObject([
    { figures: { turns: 1 }, claims: [{ turn: 1, verdict: 'unverified' }] },
  ])
})

test('OpenCode’s terminal is blocked, runs the tests and finishes in the same turn', otherMakers, async () => {
  const { lab, json } = await gatedLab(opencodeCli, 'opencode')
  const terminal = await lab.open()
  await terminal.ask('Mend the shop', ...opencode.fixCart(lab.project), done, opencode.shell('npm test'), tested)
  await terminal.see(tested.text)

  expect(lab.model.requests.map((request) => blocksIn(request).length)).toEqual([0, 0, 0, 1, 1])
  expect((await json('gate', 'status')).stopped).toMatchObject([{ kind: 'opencode', cwd: lab.project }])
  await expect
    .poll(async () => (await json('audit', lab.home)).sessions, { timeout: 20_000 })
    .toMatchObject([{ figures: { turns: 1 }, claims: [{ turn: 1, verdict: 'verified' }] }])
})
