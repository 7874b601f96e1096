import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { remoteInstallCommand } from '../../../electron/gate/install/remote.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { startSshLab } from '../../support/ssh-host.ts'
import { builtCommand } from '../agent-lab/status.ts'
import { contentsOf, workbench } from './workbench.ts'

const settings = `\ufeff{\r\n\t// mine\r\n\t"env": { "KEY": "kept-private" },\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // loud\r\n\t\t]\r\n\t}\r\n}`
const ownData = /^data$|^data\/vantage\.|^shop\/(\.git\/(objects|index|logs|refs|COMMIT)|cart\.js)/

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
      { kind: 'amplifier', stopGate: 'unsupported', skill: true },
    ],
    repositories: [root],
  })
  expect(must('vantage gate install --yes')).toBe('The gates are installed already.\n')

  must('cd .. && vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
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
  expect(must('vantage gate status')).toMatch(/Claude Code +absent.*disableAllHooks/)
})

test('gates the agents of a machine that has no git', () => {
  const { read, must } = withAgents()
  must(`PATH=/nowhere ${shellCommand(builtCommand())} gate install --yes`)
  expect(read('../.claude/settings.json')).toContain('gate stop')
})

const ownHook = (file: string, text = '#!/bin/sh\\nexec touch ../ran\\n') =>
  `mkdir -p $(dirname ${file}); printf '${text}' > ${file}; chmod +x ${file}`
test.each([
  ['a shell hook', ownHook('.git/hooks/pre-commit')],
  [
    'a Node hook',
    ownHook('.git/hooks/pre-commit', '#!/usr/bin/env node\\nrequire("fs").writeFileSync("../ran", "")\\n'),
  ],
  ['a linked hook', `${ownHook('tools/hook')}; ln -s ../../tools/hook .git/hooks/pre-commit`],
  ['core.hooksPath', `${ownHook('.githooks/pre-commit')}; git config core.hooksPath .githooks`],
  [
    'husky’s layout',
    `${ownHook('.husky/_/pre-commit', '#!/bin/sh\\n. .husky/_/h\\n')}; echo 'sh -e .husky/pre-commit' > .husky/_/h; echo 'touch ../ran' > .husky/pre-commit; git config core.hooksPath .husky/_`,
  ],
])('gates a repository with %s, which still runs', (_, setUp) => {
  const { home, sh, must } = workbench()
  must(setUp)
  const before = contentsOf(home, ownData)
  must('vantage gate install --yes && echo // >> cart.js')
  expect(must('vantage gate install --yes')).toContain('already')
  expect(sh('git commit -am More').status).toBe(1)
  must('vantage verify && git commit -am More && rm ../ran && rm -r ../data/receipts && vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
})

test('a global hook folder gates only the repositories that asked, each until it is removed', () => {
  const { sh, must } = workbench()
  must('git config --global core.hooksPath "~/hooks" && git clone -q . ../second && git clone -q . ../third')
  must(
    'vantage gate install --yes && vantage gate install --yes --repository ../second && vantage gate uninstall --yes --repository .',
  )
  const commit = (name: string) => sh(`cd ../${name} && echo // >> cart.js && git commit -am More`).status
  expect(['shop', 'second', 'third'].map(commit)).toEqual([0, 1, 0])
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
  for (const gone of ['../data/gate/vantage.mjs', '../data']) {
    must(`rm -r ${gone}`)
    expect(outcomes()).toMatchObject([{ status: 0, stdout: '' }, { status: 0 }])
  }
  expect(must('vantage gate status')).toContain('Install the gates again')
})

test.each(['/bin/bash', '/usr/bin/fish'])(
  'the command for another machine installs there, over ssh to %s',
  async (shell) => {
    const ssh = await startSshLab()
    onTestFinished(() => ssh.stop())
    const host = await ssh.addHost('anvil', { shell })
    const nodeFolder = path.dirname(process.execPath)
    await host.run(
      `cd && mkdir -p .claude .config/fish && echo 'PATH=${nodeFolder}:$PATH' > .profile && echo 'set PATH ${nodeFolder} $PATH' > .config/fish/config.fish`,
    )
    const { home, sh, must } = workbench()
    must(`cp ${shellCommand(builtCommand().slice(1))} ..`)
    const command = remoteInstallCommand(
      { destination: 'anvil', options: [], hostKeys: [] },
      ssh.configFile,
      path.join(home, 'vantage.mjs'),
    )

    const shown = path.join(home, 'shown')
    const answer = `until grep -qs 'y/N' ${shellCommand([shown])} || [ $((tries += 1)) -gt 300 ]; do sleep 0.2; done; printf 'y\\r'; until grep -qs closed ${shellCommand([shown])} || [ $((tries += 1)) -gt 300 ]; do sleep 0.2; done`
    const { stdout } = sh(`(${answer}) | ${shellCommand(['script', '-qfec', command, shown])}`)
    expect(stdout).toMatch(/settings\.json[^]*Make these changes[^]*Installed/)

    const hook = JSON.parse(fs.readFileSync(path.join(host.home, '.claude/settings.json'), 'utf8')).hooks.Stop[0]
      .hooks[0].command
    const { file } = claudeSession(host.home).prompt('Fix the cart').edit().say('Fixed.')
    expect(
      sh(shellCommand(['ssh', '-F', ssh.configFile, 'anvil', hook]), JSON.stringify({ transcript_path: file })).stdout,
    ).toContain('"block"')
  },
)
