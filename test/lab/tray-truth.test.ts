// The real Claude Code and Codex under the whole engine: the tray's count, and every banner. Only the model is scripted.
import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { batchesIn } from '../../shared/batches.ts'
import { needsYouCount } from '../../shared/wording.ts'
import { engineIn } from '../support/engine.ts'
import { claude, claudeCli } from './agent-lab/claude-code.ts'
import { codex, codexCli } from './agent-lab/codex.ts'
import { type Cli, type Lab, startLab } from './agent-lab/lab.ts'

const patience = { timeout: 90_000, interval: 200 }
const held = 'touch started; while [ ! -e ~/go ]; do sleep 0.2; done'

async function watched(cli: Cli, waitingAfter = '2s') {
  const lab = await startLab(cli)
  onTestFinished(() => lab.close())
  const { engine, notices, states, seeing } = engineIn(lab.home, { alerts: { waitingAfter } })
  await seeing()
  const rows = () => engine.snapshot().agents
  const banners = () =>
    notices
      .filter(({ state, announce }) => state === 'firing' && announce)
      .map(({ title }) => title.replace(` on ${engine.snapshot().machines[0]!.name}`, ''))
  const shows = (count: number, ...titles: unknown[]) =>
    expect.poll(() => [needsYouCount(engine.snapshot()), ...banners()], patience).toEqual([count, ...titles])
  const lists = (...expected: object[]) => expect.poll(rows, patience).toMatchObject(expected)
  return { lab, engine, states, rows, shows, lists }
}

/** Starts every job at once, each in a worktree and a subshell of its own. */
function foreman(lab: Lab, command: string, jobs: string[]) {
  const worker = `(cd ../w$job && timeout 170 "${lab.program}" ${command}; echo ended) &`
  lab.write(
    'foreman.sh',
    `for job; do git worktree add -q ../w$job; done\nfor job; do ${worker} done >/dev/null 2>&1\nwait\n`,
  )
  return lab.run('sh', '../foreman.sh', ...jobs)
}

/** Holds the model's replies until every worker has been seen, as a real model's slowness would. */
function gate(rows: () => unknown[], count: number) {
  return expect
    .poll(() => rows().length, patience)
    .toBe(count)
    .then()
}

test('a foreman’s Claude Code workers get their outcomes and one banner', async () => {
  const { lab, rows, shows } = await watched(claudeCli, '1m')
  const after = gate(rows, 5)
  const refusal = { type: 'error', error: { type: 'rate_limit_error', message: 'Slow down' } }
  const listing = claude.shell('ls')
  lab.model.script('Job 1', [{ text: 'The cart has one function.', after }])
  lab.model.script('Job 2', [{ error: { status: 429, body: refusal }, after }])
  lab.model.script('Job 3', [{ error: { status: 429, body: refusal }, after }])
  lab.model.script('Job 4', [{ ...claude.shell('touch notes'), after }, { text: 'That was all I tried.' }])
  lab.model.script('Job 5', [{ ...listing, after }, listing, listing])
  await foreman(lab, '-p "Job $job" --permission-mode default --max-turns 2', ['1', '2', '3', '4', '5'])

  await shows(4, 'shop: 5 runs, 2 failed, 1 blocked, 1 gave up')
  expect(
    rows()
      .map((row) => `${row.project}/${row.worktree} ${row.state} ${row.outcome}`)
      .sort(),
  ).toEqual([
    'shop/w1 ended succeeded',
    'shop/w2 failed failed',
    'shop/w3 failed failed',
    'shop/w4 ended blocked',
    'shop/w5 ended gave-up',
  ])
})

test('Codex warns of its quota, and two foremen make two batches', async () => {
  const { lab, engine, rows, shows } = await watched(codexCli, '1m')
  const resetsAt = Math.floor(Date.now() / 1000) + 7200
  const used = (percent: number) => ({
    'x-codex-primary-used-percent': String(percent),
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(resetsAt),
  })
  lab.model.script('Job 1', [{ text: 'The cart has one function.', headers: used(97), after: gate(rows, 1) }])
  await foreman(lab, 'exec "Job $job"', ['1'])
  const warning = 'Codex has used 97% of its 5-hour quota'
  await shows(0, warning)
  expect(engine.snapshot().quotas).toMatchObject([{ window: '5-hour', usedShare: 0.97, resetsAt: resetsAt * 1000 }])

  const after = gate(rows, 4)
  const spent = { status: 429, body: { error: { type: 'usage_limit_reached', resets_at: resetsAt } } }
  for (const job of ['Job 2', 'Job 3']) lab.model.script(job, [{ error: spent, headers: used(100), after }])
  lab.model.script('Job 4', [{ text: 'Which currency should the total use?', after }])
  await foreman(lab, 'exec "Job $job"', ['2', '3', '4'])
  await shows(3, warning, 'shop: 3 runs, 2 failed, 1 blocked')
  const sizes = Array.from(batchesIn(rows()).values(), ({ runs }) => runs)
  expect(sizes.toSorted((a, b) => a - b)).toEqual([1, 3])
})

test('Claude Code is one row from its trust dialog, into a worktree and on to the background', async () => {
  const { lab, states, shows, lists } = await watched({ ...claudeCli, ready: /Trust this folder/ })
  const account = `${lab.home}/.claude.json`
  lab.write(account, { ...JSON.parse(fs.readFileSync(account, 'utf8')), projects: {} })
  const terminal = await lab.open(...claude.asking, '--allowedTools', 'Bash,EnterWorktree')
  await lists({ state: 'needs-you', basis: 'inferred', attention: { cause: 'dialog', detail: 'Trust this folder?' } })
  const dialog = 'shop: Seems to wait at a dialog'
  await shows(1, dialog)

  await terminal.keys('Down')
  await terminal.accept(/❯ Yes, I trust/)
  await lists({ state: 'idle' })
  await shows(0, dialog)

  const unanswered = { text: 'Never sent.', after: new Promise(() => {}) }
  const replies = [
    claude.call('EnterWorktree', { name: 'w5' }),
    unanswered,
    claude.shell(held),
    { text: 'It has run.' },
  ]
  await terminal.ask('Run the slow job', ...replies)
  const inWorktree = { project: 'shop', worktree: 'w5', branch: 'worktree-w5' }
  await lists({ state: 'working', ...inWorktree })

  await expect.poll(() => lab.model.requests.length, patience).toBe(2)
  await terminal.keys('Left')
  await terminal.see('Backgrounding')
  await terminal.keys('Left')
  await lists({ state: 'working', activity: `Running ${held}`, ...inWorktree })
  await terminal.kill()
  await lab.run('touch', '../go')
  await lists({ state: 'idle', activity: 'It has run.', ...inWorktree })
  await shows(0, dialog)
  expect(states).not.toContain('died')
})

test('Codex needs you for a new hook and for its plan', async () => {
  const { lab, states, shows, lists } = await watched(codexCli)
  lab.write('.codex/hooks.json', { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } })
  const terminal = await lab.open(...codex.asking)
  await lists({ state: 'needs-you', basis: 'inferred', attention: { cause: 'dialog', detail: 'Hooks need review' } })
  const dialog = 'shop: Seems to wait at a dialog'
  await shows(1, dialog)

  await terminal.keys('Escape')
  await terminal.see(/· ~\//)
  await lists({ state: 'idle' })
  await terminal.type('/plan')
  await terminal.see('Plan mode')
  await terminal.ask('Plan the fix', { text: '<proposed_plan>\n# Mend the sum\n- Add the prices\n</proposed_plan>' })
  await lists({ state: 'needs-you', attention: { cause: 'approval', detail: 'Implement this plan? Mend the sum' } })
  const plan = 'shop: Probably needs approval'
  await shows(1, dialog, plan)

  await terminal.keys('Escape')
  await shows(0, dialog, plan)
  expect(states).not.toContain('died')
})
