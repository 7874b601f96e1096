// Real Claude Code and Codex workers on an ssh host, stopped and resumed by the built command. Only the model is scripted.
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { codex, codexCli } from '../agent-lab/codex.ts'
import { done, patience, refused, startActingLab } from './acting-lab.ts'

const awkward = `--help '$(touch pwned)' "\`touch pwned\`" \\n and\nmore`
const longPrompt = `Work on it, never with --allowedTools Write or --sandbox read-only. ${'Take care. '.repeat(200)}`

test.each([
  {
    name: 'Claude Code',
    cli: claudeCli,
    args: ['-p', longPrompt, '--permission-mode', 'default', '--allowedTools', 'Bash(touch *)', 'Bash(sleep *)'],
    shell: claude.shell,
    flags: "--permission-mode default --allowedTools 'Bash(touch *)' 'Bash(sleep *)'.",
  },
  {
    name: 'Codex',
    cli: codexCli,
    args: ['exec', '-s', 'danger-full-access', longPrompt],
    shell: codex.shell,
    flags: '--sandbox danger-full-access.',
  },
])(
  'a $name worker is stopped, and resumed once with the permissions that it had',
  async ({ cli, args, shell, flags }) => {
    const lab = await startActingLab(cli)
    onTestFinished(() => lab.close())
    lab.model.script('Work on it', [{ text: 'Too late.', after: new Promise(() => {}) }])
    const run = lab.headless(...args).catch(() => 'It was stopped.')
    await lab.heard('Work on it')
    const { sessionId } = await lab.row({ state: 'working' })
    const resume = () => lab.vantage('resume', sessionId, '--yes', '--', awkward)
    expect(await resume()).toEqual(refused('still running'))
    expect(await lab.vantage('stop', sessionId)).toEqual(done('Stopped'))
    await run

    await lab.putOnLoginPath()
    fs.renameSync(lab.project, `${lab.project}-gone`)
    expect(await resume()).toEqual(refused('git worktree add'))
    fs.renameSync(`${lab.project}-gone`, lab.project)
    expect(await lab.vantage('resume', sessionId, 'Go on')).toEqual(refused('Add --yes'))

    const { promise: after, resolve: release } = Promise.withResolvers<void>()
    lab.model.script('touch pwned', [{ ...shell('touch resumed'), after }, { text: 'Done.' }])
    const both = await Promise.all([resume(), resume()])
    expect(both.toSorted((a, b) => a.code - b.code)).toEqual([done(flags), refused('')])
    await lab.heard(JSON.stringify(awkward).slice(1, -1))
    release()
    await expect.poll(() => lab.made('resumed'), patience).toBe(true)
    await lab.row({ sessionId, state: 'ended' })
    expect(lab.made('pwned')).toBe(false)

    lab.write(`broken/${path.basename(lab.program)}`, '#!/bin/sh\necho No credit >&2; exit 3')
    await lab.run('sh', '-c', 'chmod +x ~/broken/* && echo "PATH=~/broken:\\$PATH" >>~/.profile')
    expect(await lab.vantage('resume', sessionId, 'Once more', '--yes')).toEqual(refused('status 3. No credit'))
    const { actions } = await lab.json('actions')
    const outcomes = actions.map(({ kind, outcome }: Record<string, string>) => `${kind} ${outcome}`)
    expect(outcomes.filter((each: string) => each !== 'resume refused')).toEqual([
      'resume failed',
      'resume done',
      'stop done',
    ])
  },
)
