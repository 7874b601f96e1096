// Gates of earlier formats, installed by the commands that their commits build. A copy without the history skips this.
import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { bundledCli } from '../../../electron/desktop/command.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { format1Command, lacksFormat1 } from '../../support/format-1.ts'
import { format2Command, lacksFormat2 } from '../../support/format-2.ts'
import { builtCommand } from '../agent-lab/status.ts'
import { contentsOf, ownData, refused, workbench } from './workbench.ts'

const dispatcher = '#!/bin/sh\\nbasename "$0" > ../ran\\n'

function installedByFirst(hook: string) {
  const bench = workbench()
  bench.write({
    '../.claude/settings.json': '{\r\n\t"model": "opus" // mine\r\n}',
    '../.codex/config.toml': '',
    '../.gemini/GEMINI.md': '# Mine',
  })
  bench.must(`${hook}; cp ${shellCommand([format1Command()])} ../cli.mjs`)
  const contents = () => contentsOf(bench.home, new RegExp(`${ownData.source}|^(cli.mjs|ran)$|projects`))
  const before = contents()
  bench.must('node ../cli.mjs gate install --yes')
  const expectBlocks = () => {
    const command = JSON.parse(bench.read('../.codex/hooks.json')).hooks.Stop[0].hooks[0].command
    const { file } = claudeSession(bench.home, { cwd: bench.root }).prompt('Fix the cart').edit().say('Fixed.')
    const input = JSON.stringify({ transcript_path: file })
    expect(bench.sh(command.replace('--agent codex', '--agent claude-code'), input).stdout).toContain('"block"')
    expect(bench.sh('echo // >> cart.js && git commit -am More')).toMatchObject(refused)
  }
  return { ...bench, before, contents, expectBlocks }
}

const linked = `printf '${dispatcher}' > hook; chmod +x hook; ln -s ../../hook .git/hooks/pre-commit`

describe.skipIf(lacksFormat1)('gates of format version 1', () => {
  test('keep working, with receipts of either version, when the command is replaced', () => {
    const { must, expectBlocks } = installedByFirst('true')
    expectBlocks()
    must('vantage verify && git commit -am More && echo // >> cart.js && node ../cli.mjs verify')
    must(`cp ${shellCommand(builtCommand().slice(1))} ../cli.mjs && git commit -am More`)
    expectBlocks()
    expect(JSON.parse(must('vantage gate status --json'))).toMatchObject({ outdated: true, stopped: { length: 4 } })
  })

  test('upgrade in place, with the trusted hooks as they were, and give a renamed hook its name back', () => {
    const { read, must, expectBlocks, before, contents } = installedByFirst(linked)
    const hooks = () => JSON.parse(read('../.codex/hooks.json')).hooks
    const trusted = hooks()
    expect(must('vantage gate status')).toContain('Your own hook was renamed')
    must('cd .. && vantage gate install --yes')
    expect(hooks()).toMatchObject({ ...trusted, SessionStart: [{ matcher: 'compact' }] })
    expect(JSON.parse(must('vantage gate status --json'))).toMatchObject({ outdated: false, warnings: [] })
    expectBlocks()
    expect(read('../ran')).toBe('pre-commit\n')
    must('cd .. && vantage gate uninstall --yes')
    expect(contents()).toEqual(before)
  })

  test.each([
    ['no hook', 'true'],
    ['a linked hook', linked],
    ['husky', 'husky; echo true > .husky/pre-commit'],
  ])('uninstall to the byte from a repository with %s', (_, hook) => {
    const { must, before, contents } = installedByFirst(hook)
    must('cd .. && vantage gate uninstall --yes')
    expect(contents()).toEqual(before)
  })

  test('are found after the worktree that asked for them is removed', () => {
    const { sh, must } = workbench()
    must(`git worktree add -q ../other && cd ../other && node ${shellCommand([format1Command()])} gate install --yes`)
    must('git worktree remove ../other && cd .. && vantage gate uninstall --yes')
    expect(sh('ls .git .git/hooks').stdout).not.toMatch(/vantage|^pre-commit$/m)
  })
})

test.skipIf(lacksFormat1 || lacksFormat2).each([
  ['format version 1', format1Command],
  ['format version 2', format2Command],
])('a gate of %s that runs its spare copy takes a receipt of this version', (_, command) => {
  const { home, sh, must } = workbench()
  must(`cp ${shellCommand([command()])} ../cli.mjs && node ../cli.mjs gate install --yes && rm ../cli.mjs`)
  expect(sh('echo // >> cart.js && git commit -am More')).toMatchObject(refused)
  must('vantage verify && git commit -am More')
  expect(sh('echo // >> cart.js && git commit -am More')).toMatchObject(refused)
  expect(sh(`cmp ../data/gate/vantage.mjs ${shellCommand(builtCommand().slice(1))}`).status).toBe(0)
  expect(fs.existsSync(`${home}/data/compiled`)).toBe(false)
  // Its hooks and skills are still the earlier ones.
  expect(JSON.parse(must('vantage gate status --json'))).toMatchObject({ outdated: true })
})

test.skipIf(lacksFormat2).each(['install', 'uninstall'])('%s removes the code that format version 2 cached', (verb) => {
  const { home, must } = workbench()
  must(`node ${shellCommand([format2Command()])} gate install --yes`)
  must(`node ${shellCommand([format2Command()])} history`)
  expect(fs.readdirSync(`${home}/data/compiled`)).not.toEqual([])
  must(`vantage gate ${verb} --yes`)
  expect(fs.existsSync(`${home}/data/compiled`)).toBe(false)
})

test.skipIf(lacksFormat1 || lacksFormat2).each([
  ['format version 1', format1Command],
  ['format version 2', format2Command],
  ['this version', () => builtCommand()[1]],
])('a gate that the app of %s installed outlives a move of the app', (_, command) => {
  const { home, write, sh, must, read } = workbench()
  // The CLI takes itself for the app's by this.
  write({ '../electron.cjs': `process.versions.electron = '41.0.0'` })
  const startApp = (cli: string) => {
    fs.cpSync(cli, `${home}/app/vantage.mjs`)
    bundledCli(`${home}/app/vantage.mjs`, { HOME: home, VANTAGE_HOME: `${home}/data` })
  }
  const install = () => must('node -r ../electron.cjs ../app/vantage.mjs gate install --yes')
  startApp(command())
  install()
  expect(read('../data/gate/vantage')).toContain('/data/bin/vantage')
  startApp(builtCommand()[1])
  must('rm -r ../app')
  expect(sh('echo // >> cart.js && git commit -am More')).toMatchObject(refused)

  must('rm ../data/gate/vantage.mjs && git commit -am More')
  expect(read('../data/vantage.log')).toMatch(/The commit gate let a commit through: The app has moved/)

  startApp(builtCommand()[1])
  install()
  must('rm -r ../app')
  expect(sh('echo // >> cart.js && git commit -am More')).toMatchObject(refused)
})
