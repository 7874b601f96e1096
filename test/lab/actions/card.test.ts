// What the card shows is what the real agent then does. Only the model is scripted.
import { expect, onTestFinished, test } from 'vitest'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { codexCli } from '../agent-lab/codex.ts'
import type { Reply } from '../agent-lab/dialects.ts'
import { otherMakers } from '../agent-lab/retry.ts'
import { type ActingLab, done, patience, refused, startActingLab } from './acting-lab.ts'

const together = (...replies: Reply[]) => ({ tools: replies.flatMap(({ tools }) => tools!) })

async function card(lab: ActingLab, text: string, ...flags: string[]) {
  const { sessionId, attention } = await lab.row({ state: 'needs-you' })
  let request = { id: '', heading: '', body: '' }
  const read = async () => (request = (await lab.json('request', sessionId, ...flags)).request)?.body
  await expect.poll(read, patience).toContain(text)
  const answer = (flag: string, id = request.id) => lab.vantage('answer', sessionId, '--request', id, flag)
  return { ...request, rowId: attention.requestId, answer }
}

test('Codex’s daemon says what a script has worked out', otherMakers, async () => {
  const lab = await startActingLab(codexCli, 'mkdir data && touch data/keep')
  onTestFinished(() => lab.close())
  const terminal = await lab.open('-s', 'read-only', '-a', 'on-request')
  const input = `
    await tools.apply_patch(['*** Begin Patch', '*** Add File: release.sh', '+git push', '*** End Patch'].join('\\n'))
    const workdir = ['${lab.project}', 'data'].join('/')
    await tools.exec_command({ cmd: 'rm keep', workdir, sandbox_permissions: 'require_escalated', justification: 'Tidy.' })
    await tools.apply_patch('*** Begin Patch\\n*** Add File: README.md\\n+harmless\\n*** End Patch')`
  await terminal.ask('Write both', { tools: [{ name: 'exec', input }] }, { text: 'Written.' })

  const patch = await card(lab, `*** Add File: ${lab.project}/release.sh\n+git push`)
  expect((await patch.answer('--allow', patch.rowId)).code).toBe(1)
  expect(await patch.answer('--allow')).toEqual(done('Allowed once'))
  const removal = await card(lab, 'rm keep')
  expect(removal.heading).toBe(`Run a command in ${lab.project}/data, outside the sandbox`)
  expect(['release.sh', 'data/keep', 'README.md'].map(lab.made)).toEqual([true, true, false])
})

test('Claude Code’s card follows a cd, and what is masked must be revealed', otherMakers, async () => {
  const lab = await startActingLab(claudeCli, 'mkdir data')
  onTestFinished(() => lab.close())
  const terminal = await lab.open(...claude.asking)
  const command = 'touch token=abc123def456'
  await terminal.ask('Go in', together(claude.shell('cd data'), claude.shell(command)), { text: 'Made.' })

  const masked = await card(lab, 'token=[masked]')
  expect(masked).toMatchObject({ heading: `Run a command in ${lab.project}/data`, answers: ['deny'], masked: true })
  for (const id of [masked.id, masked.rowId]) expect(await masked.answer('--allow', id)).toEqual(refused('Reveal'))
  expect(await (await card(lab, command, '--reveal')).answer('--allow')).toEqual(done('Allowed once'))
  await expect.poll(() => lab.made('data/token=abc123def456'), patience).toBe(true)
  expect(JSON.stringify(await lab.json('actions'))).not.toContain('abc123def456')
})

test('Claude Code’s hook serves parallel requests, and those of sub-agents', otherMakers, async () => {
  const lab = await startActingLab(claudeCli)
  onTestFinished(() => lab.close())
  const command = `sh ${process.cwd()}/electron/agents/claude-code/answer-hook.sh`
  lab.write('.claude/settings.json', { hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command }] }] } })
  const inOwnTerminal = `env -u TMUX -u TMUX_PANE script -qc 'exec ${lab.program} ${claude.asking.join(' ')}' /dev/null`
  await lab.tmux('new-session', '-d', '-x', '140', '-y', '50', inOwnTerminal)
  const { sessionId } = await lab.row({ state: 'idle' })

  const reads = ['/etc/hostname', '/etc/group'].map((file_path) => claude.call('Read', { file_path }))
  const job = (name: string) => {
    lab.model.script(`Job ${name}`, [claude.shell(`touch ${name}`), { text: 'Made.' }])
    return claude.call('Agent', { description: 'Job', prompt: `Job ${name}`, subagent_type: 'general-purpose' })
  }
  lab.model.script('Read both', [
    together(...reads),
    together(job('alpha'), claude.shell('touch main')),
    job('beta'),
    { text: 'Started.' },
  ])
  await lab.vantage('reply', sessionId, 'Read both')
  for (const file of ['/etc/hostname', '/etc/group'])
    expect(await (await card(lab, file)).answer('--allow')).toEqual(done('Allowed once'))

  // The main agent's dialog is open beside the first sub-agent's request, and either may be put first.
  for (const _ of ['main', 'alpha'])
    expect(await (await card(lab, 'touch')).answer('--allow')).toEqual(done('Allowed once'))
  await expect.poll(() => ['main', 'alpha'].map(lab.made), patience).toEqual([true, true])

  expect(await card(lab, 'touch beta')).toMatchObject({ answers: ['allow', 'deny'], hindrance: null })
  const afterKey = () => lab.tmux('send-keys', 'Right').then(() => lab.tmux('capture-pane', '-p'))
  await expect.poll(afterKey, { ...patience, interval: 3000 }).toContain('esc to cancel')
  expect(lab.made('beta')).toBe(false)
})
