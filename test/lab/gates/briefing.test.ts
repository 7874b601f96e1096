// What the verdict and recall hooks put before the model of the real CLIs.
import { describe, expect, onTestFinished, test } from 'vitest'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { codex, codexCli } from '../agent-lab/codex.ts'
import type { Reply } from '../agent-lab/dialects.ts'
import { type Lab, startLab } from '../agent-lab/lab.ts'
import { otherMakers } from '../agent-lab/retry.ts'
import { builtCommand } from '../agent-lab/status.ts'

const line = 'Vantage: unverified. Nothing was run after its last edit to cart.js.'
const vantage = (lab: Lab, ...args: string[]) => lab.run(...builtCommand(), ...args)
const collaboration = (name: string, input: object): Reply => ({ tools: [{ name, namespace: 'collaboration', input }] })
const spawn = (message: string) => collaboration('spawn_agent', { task_name: 'fixer', message, fork_turns: 'none' })
const codexExec = ['exec', '--dangerously-bypass-hook-trust', '-s', 'danger-full-access']

describe.each([
  {
    kind: 'claude-code',
    cli: claudeCli,
    agent: claude,
    childEnded: `grep -qs 'task-[n]otification' ~/.claude/projects/*/*.jsonl`,
    first: (prompt: string) => ['-p', prompt, ...claude.allowing],
    next: (prompt: string) => ['-c', '-p', prompt, ...claude.allowing],
    delegate: (prompt: string, run_in_background: boolean): Reply[] => [
      claude.call('Agent', { description: 'Fix', prompt, subagent_type: 'general-purpose', run_in_background }),
    ],
  },
  {
    kind: 'codex',
    cli: codexCli,
    agent: codex,
    childEnded: `grep -rqs 'task_[c]omplete' ~/.codex/sessions`,
    first: (prompt: string) => [...codexExec, prompt],
    next: (prompt: string) => [...codexExec, 'resume', '--last', prompt],
    delegate: (message: string, background: boolean): Reply[] =>
      background ? [spawn(message)] : [spawn(message), collaboration('wait_agent', { timeout_ms: 60_000 })],
  },
])('$kind', otherMakers, ({ kind, cli, agent, childEnded, first, next, delegate }) => {
  async function gatedLab() {
    const lab = await startLab(cli)
    onTestFinished(() => lab.close())
    await vantage(lab, 'gate', 'install', '--yes', '--no-repository', '--agent', kind)
    return lab
  }
  const sessionsOf = async (lab: Lab) => JSON.parse(await vantage(lab, 'audit', '--json', lab.home)).sessions
  const heard = (request = '') => request.split(line).length - 1

  test.each([
    ['that it waited for', false],
    ['in the background', true],
  ])('hears once of the unproven edit of a sub-agent %s', async (_, background) => {
    const lab = await gatedLab()
    const handBack = { text: 'I changed the total, but I have not tested it.' }
    lab.model.script('Correct the total', [...agent.fixCart(lab.project), handBack])
    const busy = background ? [agent.shell(`until ${childEnded}; do sleep 0.2; done; sleep 1`)] : []
    lab.model.script('Mend the shop', [...delegate('Correct the total', background), ...busy, agent.shell('ls')])
    await lab.headless(...first('Mend the shop'))
    const parents = lab.model.requests.filter((request) => request.includes('Mend the shop'))
    expect(heard(parents.find((request) => request.includes(handBack.text)))).toBe(1)
    expect(heard(parents.at(-1))).toBe(1)
    expect(await sessionsOf(lab)).toMatchObject([{ figures: { turns: 1 } }])
  })

  test('hears nothing of a sub-agent that the stop gate made run its tests', async () => {
    const lab = await gatedLab()
    const tested = { text: 'Fixed the total, and the tests pass.' }
    const work = [...agent.fixCart(lab.project), { text: 'Fixed the total.' }, agent.shell('npm test'), tested]
    lab.model.script('Correct the total', work)
    lab.model.script('Mend the shop', delegate('Correct the total', false))
    await lab.headless(...first('Mend the shop'))
    expect(lab.model.requests.at(-1)).toContain(tested.text)
    expect(lab.model.requests.at(-1)).not.toContain('Vantage: unverified')
  })

  test('is given the prompts, up to the full size, and its open claim after a compaction', async () => {
    const lab = await gatedLab()
    const done = { text: 'Done. The cart is fixed.' }
    const prompts = [
      `Mend the shop. ${'Keep "a" first. '.repeat(200)}End.`,
      `Look around. ${'Use tabs. '.repeat(390)}End.`,
    ]
    lab.model.script('Mend the shop', [...agent.fixCart(lab.project), done, done, done])
    await lab.headless(...first(prompts[0]))
    lab.model.script('Look around', [{ ...agent.shell('ls'), tokens: 990_000 }])
    await lab.headless(...next(prompts[1]))
    const recalled = lab.model.requests.at(-1)?.split('Vantage: the context was compacted.') ?? []
    expect(recalled).toHaveLength(2)
    for (const prompt of prompts) expect(recalled[1]).toContain(JSON.stringify(`\n${prompt}\n`).slice(1, -1))
    expect(recalled[1]).toMatch(/still lack proof:\\n- “Done[^”]*” is unverified/)
    expect(await sessionsOf(lab)).toMatchObject([{ figures: { turns: 2, compactions: 1 } }])
  })
})
