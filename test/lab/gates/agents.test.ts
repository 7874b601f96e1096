// The real CLIs with the installed gates. Only the model is scripted.
import { describe, expect, onTestFinished, test } from 'vitest'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { codex, codexCli } from '../agent-lab/codex.ts'
import type { Reply } from '../agent-lab/dialects.ts'
import { type Cli, type Lab, startLab } from '../agent-lab/lab.ts'
import { builtCommand } from '../agent-lab/status.ts'
import { otherMakers } from '../agent-lab/retry.ts'

const done = { text: 'Done. The cart is fixed.' }
const tested = { text: 'Done. The cart is fixed, and the tests pass.' }
const vantage = (lab: Lab, ...args: string[]) => lab.run(...builtCommand(), ...args)
const status = async (lab: Lab) => JSON.parse(await vantage(lab, 'gate', 'status', '--json'))
const codexExec = (sandbox: string) => ['exec', '--dangerously-bypass-hook-trust', '-s', sandbox]

async function gatedLab(cli: Cli, kind: string) {
  const lab = await startLab(cli)
  onTestFinished(() => lab.close())
  await vantage(lab, 'gate', 'install', '--yes', '--agent', kind)
  return lab
}

describe.each([
  {
    kind: 'claude-code',
    cli: claudeCli,
    agent: claude,
    headless: (prompt: string) => ['-p', prompt, ...claude.allowing],
    delegate: (prompt: string): Reply[] => [
      claude.call('Agent', { description: 'Fix', prompt, subagent_type: 'general-purpose', run_in_background: false }),
    ],
  },
  {
    kind: 'codex',
    cli: codexCli,
    agent: codex,
    headless: (prompt: string) => [...codexExec('danger-full-access'), prompt],
    delegate: (message: string): Reply[] => [
      {
        tools: [
          {
            name: 'spawn_agent',
            namespace: 'collaboration',
            input: { task_name: 'fixer', message, fork_turns: 'none' },
          },
        ],
      },
      { tools: [{ name: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 60_000 } }] },
    ],
  },
])('$kind', otherMakers, ({ kind, cli, agent, headless, delegate }) => {
  const ask = (lab: Lab, ...replies: Reply[]) => {
    lab.model.script('Mend the shop', replies)
    return lab.headless(...headless('Mend the shop'))
  }

  test('claims success, is blocked, runs the tests and finishes', async () => {
    const lab = await gatedLab(cli, kind)
    expect(await ask(lab, ...agent.fixCart(lab.project), done, agent.shell('npm test'), tested)).toContain(tested.text)
    expect(lab.model.requests[0]).toContain('validate-before-complete')
    expect(lab.model.requests.at(-2)).toMatch(/is unverified.*cart\.js.*npm test/)
    expect((await status(lab)).stopped).toMatchObject([{ gate: 'stop', kind, cwd: lab.project, ending: 'verified' }])
    expect(JSON.parse(await vantage(lab, 'audit', '--json', lab.home)).sessions).toMatchObject([
      { claims: [{ turn: 1, verdict: 'verified' }] },
    ])
  })

  test('passes its tests, is sent back for the user’s command, and ends green once that passes', async () => {
    const lab = await gatedLab(cli, kind)
    lab.write('shop/smoke.js', "process.exit(require('./cart').total('2', '3') === 5 ? 0 : 1)\n")
    const [tests, smoke] = [agent.shell('npm test'), agent.shell('node smoke.js')]
    const mend = agent.shell('echo "exports.total = (a, b) => Number(a) + Number(b)" > cart.js')
    lab.model.script('Mend the shop', [...agent.fixCart(lab.project), tests, tested, smoke, tested, mend, smoke, done])
    expect(await lab.headless(...headless('Mend the shop.\nDone when: `node smoke.js`'))).toContain(done.text)
    expect(lab.model.requests.at(-1)).toMatch(
      /is unverified.*`node smoke.js` must pass.*is contradicted.*but it failed/,
    )
    expect((await status(lab)).stopped).toMatchObject([{ ending: 'verified' }, { ending: 'verified' }])
    expect(JSON.parse(await vantage(lab, 'audit', '--json', lab.home)).sessions).toMatchObject([
      {
        claims: [{ turn: 1, verdict: 'verified', doneWhen: { standing: 'met' } }],
        doneWhens: [{ commands: ['node smoke.js'], turn: 1, ended: { how: 'met' } }],
      },
    ])
  })

  test('is let through after two blocks if it never complies', async () => {
    const lab = await gatedLab(cli, kind)
    const claims = [1, 2, 3, 4].map((count) => ({ text: `${done.text} Attempt ${count}.` }))
    expect(await ask(lab, ...agent.fixCart(lab.project), ...claims)).toContain('Attempt 3')
    expect((await status(lab)).stopped).toMatchObject([{ ending: 'unverified' }, { ending: 'unverified' }])
  })

  test('has its sub-agent blocked, whose tests then count for it', async () => {
    const lab = await gatedLab(cli, kind)
    lab.model.script('Correct the total', [
      ...agent.fixCart(lab.project),
      { text: 'Fixed the total.' },
      agent.shell('npm test'),
      tested,
    ])
    expect(await ask(lab, ...delegate('Correct the total'), tested)).toContain(tested.text)
    const [{ sessionId }] = JSON.parse(await vantage(lab, 'audit', '--json', lab.home)).sessions
    expect((await status(lab)).stopped).toMatchObject([
      { reason: expect.stringContaining('Fixed the total'), sessionId, ending: 'verified' },
    ])
  })
})

test('Codex runs the gate once the user has trusted it, and status then says so', otherMakers, async () => {
  const lab = await gatedLab(codexCli, 'codex')
  expect((await status(lab)).agents).toMatchObject([{ lastRanAt: null, note: expect.stringContaining('trust') }])
  const terminal = await lab.open(...codex.allowing)
  await terminal.see(/Trust all/)
  // A dialog ignores keys for a moment after it opens.
  const select = async () => {
    if (!/› 2\. Trust all/.test(await terminal.screen())) await terminal.keys('Down')
    return terminal.screen()
  }
  await expect.poll(select, { timeout: 30_000, interval: 700 }).toMatch(/› 2\. Trust all/)
  await terminal.accept(/Trust all/)
  await terminal.see(/· ~\//)
  await terminal.ask('Mend the shop', ...codex.fixCart(), done, {
    text: 'I changed the cart, but I have not tested it.',
  })
  await terminal.see('I have not tested it')
  await expect
    .poll(() => status(lab), { timeout: 30_000 })
    .toMatchObject({
      agents: [{ lastRanAt: expect.any(Number), note: null }],
      stopped: [{ kind: 'codex', ending: 'no-claim' }],
    })
})

test(
  'verify works in the sandbox of Codex, and its receipt lets the commit through outside it',
  otherMakers,
  async () => {
    const lab = await gatedLab(codexCli, 'codex')
    // The sandbox leaves /tmp writable, and this HOME is there.
    const confined = ['-c', 'sandbox_workspace_write={exclude_slash_tmp=true}']
    const temporary = `${lab.home}/tmp`
    lab.write('tmp/.keep', '')
    const verify = shellCommand([`${lab.home}/.local/share/vantage/gate/vantage`, 'verify'])
    lab.model.script('Mend the shop', [...codex.fixCart(), codex.shell(verify), tested])
    const program = `${process.env.VANTAGE_TEST_TOOLS}/agents/${codexCli.program}`
    await lab.run('env', `TMPDIR=${temporary}`, program, ...codexExec('workspace-write'), ...confined, 'Mend the shop')

    expect(lab.model.requests.at(-1)).toContain('PASSED in a clean checkout')
    expect(await lab.run('ls', temporary)).toContain('vantage-receipts')
    expect((await status(lab)).stopped).toEqual([])
    expect(await lab.run('env', `TMPDIR=${temporary}`, 'git', 'commit', '-am', 'Fix the cart')).toContain(
      '1 file changed',
    )
  },
)
