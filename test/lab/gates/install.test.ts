import { expect, test } from 'vitest'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { builtCommand } from '../agent-lab/status.ts'
import { contentsOf, ownData, workbench } from './workbench.ts'

const settings = `\ufeff{\r\n\t// mine\r\n\t"env": { "KEY": "kept-private" },\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // loud\r\n\t\t]\r\n\t}\r\n}`

function withAgents() {
  const bench = workbench()
  bench.write({
    '../dotfiles/claude.json': settings,
    '../.amplifier/AGENTS.md': '# Mine\nBe brief.',
    '../.codex/config.toml': '',
  })
  bench.must(
    'mkdir ../.claude && chmod 600 ../dotfiles/claude.json && ln -s ../dotfiles/claude.json ../.claude/settings.json',
  )
  return bench
}

test('shows the change, and makes it only once told to', () => {
  const { home, sh, must } = withAgents()
  const before = contentsOf(home)
  const shown = must('vantage gate install --dry-run')
  expect(shown).toMatch(/change .*settings\.json\n[^]*gate stop --agent claude-code/)
  expect(shown).not.toMatch(/kept-private|say done|Be brief/)
  expect(sh('vantage gate install')).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') })
  expect(sh(`script -qec 'vantage gate install' /dev/null`, 'n\n').stdout).toContain('Nothing was changed')
  expect(contentsOf(home)).toEqual(before)
})

test('keeps the user’s settings, is idempotent, and is undone to the byte', () => {
  const { home, root, read, must } = withAgents()
  const before = contentsOf(home, ownData)
  expect(must('vantage gate install --yes')).toContain('until you trust it')
  expect(read('../dotfiles/claude.json')).toMatch(/\/\/ mine[^]*say done.*\/\/ loud[^]*gate stop/)
  expect(read('../.amplifier/AGENTS.md')).toMatch(/^# Mine\nBe brief\.\n\n.*\n## Validate/)
  expect(read('../data/gate/installed.json')).not.toContain('kept-private')
  expect(JSON.parse(must('vantage gate status --json'))).toMatchObject({
    agents: [
      { kind: 'claude-code', stopGate: 'installed', skill: true, note: null },
      { kind: 'codex', stopGate: 'installed', skill: true, note: expect.stringContaining('trust') },
      { kind: 'amplifier', stopGate: 'installed', skill: true },
    ],
    repositories: [root],
  })
  expect(must('vantage gate install --yes')).toMatch(/^The gates are installed already.\n(Self-test passed.*\n){4}$/)

  must('cd .. && vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
  must('vantage history')
  expect(must('vantage gate uninstall --yes')).toBe('There are no gates to remove.\n')
})

test('keeps what the user changed after installing', () => {
  const { read, write, must } = withAgents()
  must('vantage gate install --yes')
  write({ '../dotfiles/claude.json': read('../dotfiles/claude.json').replace('say done', 'say finished') })
  must('vantage gate uninstall --yes --agent claude-code')
  expect(read('../dotfiles/claude.json')).toBe(settings.replace('say done', 'say finished'))
  expect(must('vantage gate status')).toMatch(/Claude Code +absent[^]*Codex +installed[^]*Commit gate: .*shop/)
})

test('changes nothing when a settings file is broken', () => {
  const { home, write, sh } = withAgents()
  write({ '../.codex/hooks.json': '{\n"hooks": ' })
  const before = contentsOf(home)
  expect(sh('vantage gate install --yes')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('hooks.json, line 2'),
  })
  expect(contentsOf(home)).toEqual(before)
})

test.each([
  ['{"hooks": null}', '"hooks" should be one too'],
  ['{"hooks": {"Stop": null}}', '"hooks.Stop" should be a list'],
])('names what is wrong with %s', (text, message) => {
  const { write, sh } = workbench()
  write({ '../.claude/settings.json': text })
  expect(sh('vantage gate install --yes')).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
})

test('does not call an agent gated while all its hooks are switched off', () => {
  const { write, must } = workbench()
  write({ '../.claude/settings.json': '{"disableAllHooks": true}' })
  expect(must('vantage gate install --yes')).toContain('No hook runs while "disableAllHooks"')
  expect(must('vantage gate status')).toMatch(/Claude Code +absent.*\n.*disableAllHooks/)
})

test('gates the agents of a machine that has no git', () => {
  const { read, must } = withAgents()
  must(`PATH=/nowhere ${shellCommand(builtCommand())} gate install --yes`)
  expect(read('../.claude/settings.json')).toContain('gate stop')
})

test.each([
  [
    'was moved into dotfiles after the install made it',
    '',
    'mv settings.json ../kept.json && ln -s ../kept.json settings.json',
    '{}',
  ],
  [
    'leads to a file that is not there yet',
    'ln -s ../kept.json settings.json',
    'grep "gate stop" ../kept.json',
    'none',
  ],
])('keeps a link that %s', (_, before, between, left) => {
  const { must } = workbench()
  must(`mkdir ../.claude && cd ../.claude; ${before}`)
  must(
    `cd ../.claude && vantage gate install --yes && ${between} && vantage gate uninstall --yes && test -L settings.json`,
  )
  expect(must('cat ../kept.json || echo none').replace(/\s/g, '')).toBe(left)
})

test('removes the gates from an agent’s folder that is no longer named', () => {
  const { home, must } = workbench()
  must('mkdir ../moved && echo {} > ../moved/settings.json')
  const before = contentsOf(home, ownData)
  must('CLAUDE_CONFIG_DIR=~/moved vantage gate install --yes && vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
})

test('a failure is one, even for a repository named stop', () => {
  expect(workbench().sh('vantage gate install --repository stop')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('stop is not a folder'),
  })
})

test.each(['18.20.8', '20.20.2', '22.18.0', '23.3.0'])('refuses Node %s in every command', (version) => {
  const { home, write, sh } = withAgents()
  write({ '../old.cjs': `Object.defineProperty(process.versions, 'node', { value: '${version}' })` })
  const before = contentsOf(home)
  const run = (words: string) => sh(`NODE_OPTIONS='-r ../old.cjs' vantage ${words}`)
  const stderr = expect.stringMatching(`Node 22.19 or later is needed, and .* is ${version}`)
  for (const words of ['gate install --yes', 'status', 'verify'])
    expect(run(words)).toMatchObject({ status: 2, stderr })
  for (const hook of ['stop', 'verdict', 'recall'])
    expect(run(`gate ${hook} --agent codex`)).toMatchObject({ status: 0, stdout: '', stderr })
  expect(contentsOf(home)).toEqual(before)
})

test('Node 23.11 runs the gates, and is refused where the index is needed', () => {
  const { write, sh, must } = withAgents()
  write({ '../old.cjs': `Object.defineProperty(process.versions, 'node', { value: '23.11.1' })` })
  const vantage = `NODE_OPTIONS='-r ../old.cjs' vantage`
  expect(sh(`${vantage} history`)).toMatchObject({ status: 2, stderr: expect.stringContaining('no full-text search') })
  expect(must(`${vantage} verify && ${vantage} gate status`)).toContain('1 passed')
})

test('the self-test, status and Doctor tell of a gate that fails open, until it is mended', () => {
  const { write, sh, must } = withAgents()
  write({ '../data/config.jsonc': '{"recnt": 1}' })
  const status = () => JSON.parse(must('vantage gate status --json'))
  expect(sh('vantage gate install --yes')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Self-test FAILED: The stop gate of Claude Code does not block.*config\.jsonc/),
  })
  expect(status().agents[0]).toMatchObject({ stopGate: 'failing', note: expect.stringContaining('config.jsonc') })

  write({ '../data/config.jsonc': '{"tailscale": {"enabled": false}}' })
  must('vantage gate install --yes')
  expect(status()).toMatchObject({ agents: [{ stopGate: 'installed', lastRanAt: null }, {}, {}], stopped: [] })
  must(`echo '{"transcript_path": "/nowhere.jsonl"}' | vantage gate stop --agent codex`)
  expect(status().agents.map(({ stopGate }) => stopGate)).toEqual(['installed', 'failing', 'installed'])
  expect(status().letThrough[0]).toMatchObject({ kind: 'codex', reason: expect.stringContaining('/nowhere.jsonl') })
  expect(sh('vantage doctor --check')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/failed +Stop gate for Codex/),
  })

  must('rm ../data/vantage.db* && yes | head -c 9000 > ../data/vantage.db && vantage gate install --yes')
  expect(must('vantage gate status')).toMatch(/Codex +installed[^]*set aside as .*vantage\.db\.corrupt-/)
  expect(must('vantage doctor')).toMatch(/warning .*set aside as/)
})

test('the hooks outlive a move of the CLI, and trap nobody once it is gone', () => {
  const { home, root, read, sh, must } = withAgents()
  must(
    `mkdir '../my tools' && cp ${shellCommand(builtCommand().slice(1))} '../my tools/cli.mjs' && node '../my tools/cli.mjs' gate install --yes`,
  )
  const hook = JSON.parse(read('../.codex/hooks.json')).hooks.Stop[0].hooks[0].command.replace(
    '--agent codex',
    '--agent claude-code',
  )
  const { file } = claudeSession(home, { cwd: root }).prompt('Fix the cart').edit().say('Fixed.')
  const outcomes = () => [
    sh(hook, JSON.stringify({ transcript_path: file })),
    sh('echo // >> cart.js && git commit -am More'),
  ]
  const blocking = [{ status: 0, stdout: expect.stringContaining('"block"') }, { status: 1 }]

  expect(outcomes()).toMatchObject(blocking)
  must(`rm -r '../my tools'`)
  expect(outcomes()).toMatchObject(blocking)
  const open = [{ status: 0, stdout: '' }, { status: 0 }]
  must('rm ../data/gate/vantage.mjs')
  expect(outcomes()).toMatchObject(open)
  expect(JSON.parse(must('vantage gate status --json'))).toMatchObject({
    agents: [{ stopGate: 'failing' }, {}, {}],
    repositories: [],
    ungated: [{ root }],
    letThrough: [{ gate: 'commit' }, { gate: 'stop', kind: 'claude-code' }],
  })
  must('rm -r ../data')
  expect(outcomes()).toMatchObject(open)
  expect(must('vantage gate status')).toContain('Install the gates again')
})

test('adds the hook for answering only when asked, keeps it through an upgrade, and takes it out again', () => {
  const { home, read, must } = workbench()
  must('mkdir ../.claude')
  const before = contentsOf(home, ownData)
  const after = (flags: string) => {
    must(`vantage gate install --yes --no-repository ${flags}`)
    const { answers } = JSON.parse(must('vantage gate status --json')).agents[0]
    return [answers, 'PermissionRequest' in JSON.parse(read('../.claude/settings.json')).hooks]
  }
  expect(['', '--answers', '', '--no-answers', '--answers'].map(after)).toEqual(
    [false, true, true, false, true].map((has) => [has, has]),
  )
  must('vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
})
