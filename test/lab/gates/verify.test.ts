import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { contentsOf, quickShop, refused, shop, workbench } from './workbench.ts'

const needsHelper = { 'cart.js': `exports.total = require('./sum')\n`, 'sum.js': 'module.exports = (a, b) => a + b\n' }
const comment = (text: string) => ({ 'cart.js': `${shop['cart.js']}// ${text}\n` })

function gated(files?: Record<string, string>) {
  const bench = workbench(files)
  bench.must('vantage gate install --yes')
  return bench
}

test('code that passes only thanks to an untracked file fails, and its commit is refused', () => {
  const { write, sh, must } = gated(shop)
  write(needsHelper)
  must('npm test && git add cart.js')

  expect(sh('vantage verify')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAILED in a clean checkout of tree \w+: `npm test` ended with exit status 1\n$/),
    stderr: expect.stringMatching(/Cannot find module '.\/sum'[^]*would not commit them: sum\.js/),
  })
  expect(sh('git commit -m Sum')).toMatchObject({ status: 1, stderr: expect.stringContaining('failed its checks') })

  must('git add sum.js && vantage verify --staged')
  write({ 'sum.js': `${needsHelper['sum.js']}// one more change\n` })
  must('git add sum.js')
  expect(sh('git commit -m Sum')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`vantage verify --staged`'),
  })

  must('vantage verify --staged && git commit -m Sum')
  expect(JSON.parse(must('vantage gate status --json')).stopped).toMatchObject([{ gate: 'commit' }, { gate: 'commit' }])
})

describe('verify', () => {
  test('writes nothing in the repository, whatever the checks do, and leaves nothing behind', () => {
    const { root, temporary, write, must } = workbench()
    write({ ...comment('unstaged'), 'new.js': '1', 'planned.js': '2' })
    must('git add new.js && git add -N planned.js && git config core.splitIndex true && git tag -am v1 v1')
    const before = contentsOf(root)
    const printed = must(
      `vantage verify -- 'git describe && git status --short && ls && rm cart.js && git commit -qam x --author "A <a@b>" 2>/dev/null; git gc -q'`,
    )
    expect(printed).toMatch(/^v1-1-g\w+\ncart.js\nnew.js\npackage.json\nplanned.js\ntest.js\n/)
    expect(contentsOf(root)).toEqual(before)
    expect(fs.readdirSync(temporary)).toEqual([])
  })

  test('takes the index with --staged, and otherwise the tracked files', () => {
    const { write, sh } = workbench()
    write({ 'cart.js': 'exports.total = (a, b) => a - b\n' })
    expect([sh('vantage verify').status, sh('vantage verify --staged').status]).toEqual([1, 0])
  })

  test('hides HOME, the environment and the project’s own programs, unless the project file asks', () => {
    const { home, write, must } = workbench({ '.vantage.json': '\ufeff{ "checks": "true", "env": ["WANTED"], }' })
    write({ 'node_modules/.bin/tool': '' })
    const printed = must(
      `chmod +x node_modules/.bin/tool; PATH="$PWD/node_modules/.bin:$PATH" SECRET=1 WANTED=2 GIT_DIR="$PWD/.git" vantage verify -- 'env; command -v tool || true'`,
    )
    expect(printed).toContain('WANTED=2')
    expect(printed).not.toMatch(/SECRET|GIT_DIR|shop\/node_modules/)
    expect(printed).not.toContain(`HOME=${home}\n`)
  })

  test('hides the programs of every other package, Vantage’s own too', () => {
    const { sh } = workbench()
    expect([sh('command -v vitest').status, sh('vantage verify -- vitest --version').status]).toEqual([0, 1])
  })

  test('has a TMPDIR in which a socket fits, and removes it', () => {
    const { must } = workbench()
    const listen = `require('net').createServer().listen(process.env.TMPDIR + '/' + 's'.repeat(60), function () { console.log(require('fs').readdirSync(process.env.TMPDIR)[0].length, process.env.TMPDIR); this.close() })`
    const printed = must(
      `export TMPDIR=~/tmp/${'long'.repeat(12)}; mkdir "$TMPDIR"; vantage verify -- ${shellCommand(['node', '-e', listen])}`,
    )
    const [length, folder] = printed.split(/\s/)
    expect([length, fs.existsSync(folder!)]).toEqual(['60', false])
  })

  test('has the user’s Docker engine and plugins, with no login and a Compose project of its own', () => {
    const show = 'echo "$COMPOSE_PROJECT_NAME $DOCKER_HOST"'
    const { home, write, must } = workbench({
      '.vantage.jsonc': JSON.stringify({
        checks: [show, 'cat ~/.docker/contexts/meta/a/meta.json ~/.docker/config.json'],
        teardown: show,
      }),
    })
    write({
      '../.docker/config.json': JSON.stringify({
        currentContext: 'colima',
        credsStore: 'desktop',
        auths: { a: { auth: 'b' } },
      }),
      '../.docker/contexts/meta/a/meta.json': 'context\n',
    })
    const run = () => must('COMPOSE_PROJECT_NAME=shop DOCKER_HOST=unix://none vantage verify').split('\n')
    const [project, context, last] = run()
    expect([project, context]).toEqual([expect.stringMatching(/^vantage-check-[a-z\d]{6} unix:\/\/none$/), 'context'])
    expect(last).toBe(
      JSON.stringify({ currentContext: 'colima', cliPluginsExtraDirs: [`${home}/.docker/cli-plugins`] }) + project,
    )
    expect(run()[0]).not.toBe(project)
  })

  test('tears down a killed run at the next in its repository, and leaves a running one alone', async () => {
    const { home, temporary, write, read, sh, must, start } = workbench()
    const log = shellCommand([path.join(home, 'log')])
    const project = {
      setup: 'echo $COMPOSE_PROJECT_NAME > name',
      checks: 'true',
      teardown: `test "$(cat name)" = $COMPOSE_PROJECT_NAME && echo down $(cat first 2>/dev/null) >> ${log}`,
    }
    write({ '.vantage.jsonc': JSON.stringify(project) })
    const child = start(
      'verify',
      '--',
      `echo first > first; setsid sleep 600 >/dev/null 2>&1 & echo $! > ${log}; sleep 600`,
    )
    await expect.poll(() => read('../log'), { timeout: 30_000 }).toMatch(/\d\n/)
    const daemon = read('../log').trim()
    const isUp = () => sh(`grep -q 'State:.[SR]' /proc/${daemon}/status`).status === 0
    must('vantage verify')
    child.kill('SIGKILL')
    await once(child, 'exit')
    must('git clone -q . ../other && cd ../other && vantage verify')
    expect([isUp(), fs.readdirSync(temporary).length]).toEqual([true, 1])

    expect(sh('vantage verify').stderr).toContain('An earlier run was killed. Its teardown was run first.')
    expect(read('../log')).toBe(`${daemon}\ndown\ndown first\ndown\n`)
    expect([isUp(), fs.readdirSync(temporary)]).toEqual([false, []])
  })

  test('keeps links and modes, and fails a link that leads back to an untracked file', () => {
    const { write, sh, must } = workbench()
    write({ 'run.sh': '#!/bin/sh\ntest -L alias.js', 'sum.js': '' })
    must('chmod +x run.sh && ln -s cart.js alias.js && git add run.sh alias.js && vantage verify -- ./run.sh')
    must('ln -s "$PWD/sum.js" leak.js && git add leak.js')
    expect(sh('vantage verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('the link leak.js') })
  })

  test('has a submodule’s commit and not its loose files', () => {
    const { root, must } = workbench()
    must('git init -q ../lib && cd ../lib && echo 1 > kept && git add . && git commit -qm Lib')
    must('git submodule -q add ../lib lib && echo 2 > lib/loose && echo 3 > lib/kept')
    const before = contentsOf(root)
    expect(must(`vantage verify -- 'ls lib; cat lib/kept'`)).toMatch(/^kept\n1\n/)
    expect(contentsOf(root)).toEqual(before)
  })

  test('passes what passes in a clone: submodule set-up, Git LFS, branches and remotes', () => {
    const { write, must } = workbench()
    must('git init -q ../lib && cd ../lib && echo 1 > kept && git add . && git commit -qm Lib')
    must(`git submodule -q add ../lib lib && git lfs install && git lfs track '*.bin' && echo large > model.bin`)
    must('git add . && git commit -qm More && git remote add origin https://dev:hunter2@git.example/shop')
    must('git update-ref refs/remotes/origin/main HEAD && git checkout -qb feature')
    const checks = [
      'git submodule update --init --recursive && git -C lib log --format=%s',
      'touch model.bin && git diff --exit-code && cat model.bin',
      'git diff --name-only main && git diff --name-only origin/main...HEAD',
      'git branch --show-current && git remote get-url origin && ! git push -q origin HEAD 2>/dev/null',
    ]
    write({ ...comment('new'), '.vantage.jsonc': JSON.stringify({ checks }) })
    expect(must('vantage verify')).toMatch(
      /^Lib\nlarge\n(.vantage.jsonc\ncart.js\n){2}feature\nhttps:\/\/git.example\/shop\n/,
    )
  })

  test.each([
    ['in the background', 'sleep 600 &', 'true', 0],
    ['as a daemon', 'setsid sleep 600 >/dev/null 2>&1 &', 'true', 0],
    ['for checks that fail', 'sleep 600 &', 'false', 1],
  ])('keeps a service started %s until the teardown, and no longer', (_, start, check, status) => {
    const { home, write, read, sh } = workbench()
    const [pid, seen] = ['pid', 'seen'].map((name) => shellCommand([path.join(home, name)]))
    const look = `grep -q 'State:.[SR]' /proc/$(cat ${pid})/status && echo up >> ${seen}`
    const project = { setup: `${start} echo $! > ${pid}`, checks: [look, check], teardown: look }
    write({ '.vantage.jsonc': JSON.stringify(project) })
    expect(sh('vantage verify').status).toBe(status)
    sh(look)
    expect(read('../seen')).toBe('up\nup\n')
  })

  test('has the whole of a sparse, shallow clone, and runs a command in the same folder', () => {
    const { must } = workbench({ ...quickShop, 'a/one': '', 'b/two': '' })
    must('git commit -q --allow-empty -m More && git clone -q --depth 1 --sparse "file://$PWD" ../thin')
    const printed = must(
      `cd ../thin && git sparse-checkout set --sparse-index a && cd a && vantage verify -- 'ls . ../b; git log --format=%s'`,
    )
    expect(printed).toMatch(/one[^]*two\nMore\n|two[^]*one[^]*More\n/)
  })

  test('runs a Python project’s tests in an environment of their own', () => {
    const tests =
      'import sys, unittest\nclass T(unittest.TestCase):\n  def test(self): self.assertIn("venv", sys.prefix)\n'
    expect(workbench({ 'tests/test_a.py': tests }).sh('vantage verify')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Ran 1 test'),
    })
  })

  test.each([
    ['cd ../tmp && vantage verify', /not in the working tree/],
    [
      'git rm -q .vantage.jsonc package.json && echo {} > .vantage.jsonc && vantage verify',
      /No checks were found[^]*git add .vantage.jsonc/,
    ],
    [`echo '{"check": 1}' > .vantage.jsonc && vantage verify`, /"check" is not one of/],
    ['vantage verify --timeout soon', /--timeout must be a time/],
    [
      'git checkout -qb b && echo 1 > cart.js && git commit -qam 1 && git checkout -q main && echo 2 > cart.js && git commit -qam 2 && git merge b; vantage verify',
      /unresolved conflicts/,
    ],
  ])('explains: %s', (script, message) => {
    expect(workbench().sh(script)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
  })

  test.each([
    ['the time limit', null, 1],
    ['Ctrl-C', 'SIGINT', 130],
    ['being killed', 'SIGKILL', null],
  ] as const)('ends every process at %s', async (_, signal, status) => {
    const { home, temporary, start } = workbench()
    const pidFile = path.join(home, 'pid')
    const stubborn = `trap '' TERM INT; sleep 600 & echo $! > ${shellCommand([pidFile])}; wait`
    const child = start('verify', '--timeout', signal ? '1m' : '1s', '--', stubborn)
    const exited = once(child, 'exit')
    await expect.poll(() => fs.readFileSync(pidFile, 'utf8'), { timeout: 30_000 }).toMatch(/\d\n/)
    if (signal) child.kill(signal)
    expect((await exited)[0]).toBe(status)
    const stat = `/proc/${fs.readFileSync(pidFile, 'utf8').trim()}/stat`
    await expect
      .poll(() => fs.existsSync(stat) && !fs.readFileSync(stat, 'utf8').includes(') Z'), { timeout: 10_000 })
      .toBe(false)
    expect(fs.readdirSync(temporary)).toHaveLength(signal === 'SIGKILL' ? 1 : 0)
  })

  test.each([
    ['vantage verify', {}, 'verified', 'clean-checkout'],
    ['vantage verify --staged 2>&1 | tail -1', {}, 'verified', 'clean-checkout'],
    ['vantage verify', needsHelper, 'contradicted', 'clean-checkout'],
    ['vantage verify 2>&1 | tail -3', needsHelper, 'contradicted', 'clean-checkout'],
    [
      'vantage verify 2>&1 | cat',
      { '.vantage.jsonc': '{"checks": ["undeclared-tool"]}' },
      'unverified',
      'clean-checkout',
    ],
    ['vantage verify -- true', {}, 'unverified', undefined],
  ])('the audit reads `%s` (%#)', (command, files, verdict, strength) => {
    const { home, root, write, sh, must } = workbench()
    write(files)
    const { status, stdout, stderr } = sh(command)
    const session = claudeSession(home, { cwd: root })
      .prompt('Fix the cart')
      .edit()
      .shell(command, stderr + stdout, status!)
      .say('Fixed.')
    const [claim] = JSON.parse(must(`vantage audit --json ${shellCommand([session.file])}`)).sessions[0].claims
    expect([claim.verdict, claim.check?.strength]).toEqual([verdict, strength])
  })
})

test.each([
  ['is killed', 'kill -9 $$', ''],
  ['fills the disk', 'cat cart.js > /dev/full', ''],
  ['runs out of time', 'sleep 600', '--timeout 1s'],
])('a check that %s takes back no pass', (_, fault, flags) => {
  const { write, sh, must } = workbench({
    ...shop,
    '.vantage.jsonc': JSON.stringify({ checks: `[ -z "$FAULT" ] || ${fault}`, env: 'FAULT' }),
  })
  write(comment('tidy'))
  must('git add -u && vantage verify')
  expect(sh(`FAULT=1 vantage verify ${flags}`)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('NO ANSWER'),
  })
  expect(sh('vantage gate commit').status).toBe(0)
})

test('verifies a session of this machine once actions are on here', () => {
  const { home, root, write, sh } = workbench()
  const { id } = claudeSession(home, { cwd: root }).prompt('Fix the cart').edit().say('Fixed.')
  const verify = (local: boolean) => {
    write({ '../data/config.jsonc': JSON.stringify({ tailscale: { enabled: false }, actions: { local } }) })
    return sh(`cd .. && vantage verify --session ${id} && vantage status --json`)
  }
  expect(verify(false)).toMatchObject({ status: 1, stderr: expect.stringContaining('Actions are off') })
  expect(verify(true).stdout).toMatch(/node test\.js[^]*1 passed[^]*PASSED[^]*"verdict": "verified"/)
})

describe('a session’s Done when', () => {
  function asked(prompt: string, files: Record<string, string>, folder = '.') {
    const bench = workbench(files)
    const config = { tailscale: { enabled: false }, actions: { local: true } }
    bench.write({ '../data/config.jsonc': JSON.stringify(config), ...comment('fixed') })
    const cwd = path.join(bench.root, folder)
    const session = claudeSession(bench.home, { cwd }).prompt(
      `Fix the cart.\nDone when: ${prompt.replace('TOP', `~/${path.basename(bench.root)}`)}`,
    )
    session.edit().say('Fixed.')
    const audit = () => JSON.parse(bench.sh(`vantage audit --json ${shellCommand([session.file])}`).stdout)
    const claim = () => audit().sessions[0].claims[0]
    return { ...bench, claim, verify: (flags = '') => bench.sh(`vantage verify --session ${session.id} ${flags}`) }
  }

  test('is shown first, runs in the session’s folder, and fails the claim but not the receipt', () => {
    const { verify, claim, sh } = asked(
      '`node smoke.js`',
      { ...quickShop, 'web/cart.js': '', 'web/smoke.js': 'process.exit(3)' },
      'web',
    )
    expect(verify('--dry-run').stdout).toMatch(/from your prompt: cd web && node smoke\.js\nNothing was run/)
    expect(verify().stdout).toMatch(/1 passed[^]*FAILED.*`node smoke\.js` ended with exit status 3/)
    expect(claim()).toMatchObject({ verdict: 'contradicted', doneWhen: { standing: 'failed' } })
    expect(sh('git add -u && vantage gate commit').status).toBe(0)
  })

  test('is met in a project with no other checks, and earns no receipt', () => {
    const { verify, claim, sh } = asked('`node test.js`', { 'cart.js': '', 'test.js': shop['test.js'] })
    expect(verify().status).toBe(0)
    expect(claim()).toMatchObject({ verdict: 'verified', doneWhen: { standing: 'met' } })
    expect(sh('git add -u && vantage gate commit').status).toBe(1)
  })

  test('runs once if it is also a check, and never with a masked secret', () => {
    const { verify, claim } = asked('`node test.js` and `API_TOKEN=k8Hs72mQp1Zx sh smoke.sh`', {
      ...quickShop,
      'smoke.sh': 'echo smoked',
    })
    const { stdout, stderr } = verify()
    expect(stdout.match(/1 passed|smoked/g)).toEqual(['1 passed'])
    expect(stderr).toContain('`API_TOKEN=[masked] sh smoke.sh` is not run: a secret in it was masked.')
    expect(claim().doneWhen.results).toMatchObject([{ standing: 'met' }, { standing: 'not-run' }])
  })

  test('runs in the clean checkout though it names the project by its full path, and never outside it', () => {
    const { verify, write } = asked('`cd TOP && node smoke.js` and `cd /tmp && node other.js`', {
      ...quickShop,
      'smoke.js': `require('./untracked')`,
    })
    write({ 'untracked.js': '' })
    const { status, stdout, stderr } = verify()
    expect(status).toBe(1)
    expect(stdout + stderr).toContain(`Cannot find module './untracked'`)
    expect(stderr).toContain('`cd /tmp && node other.js` is not run: it changes to a folder outside')
  })

  test('gives no answer where its script is untracked', () => {
    const { verify, claim, write } = asked('`node repro.js`', quickShop)
    write({ 'repro.js': '' })
    expect(verify().stdout).toMatch(/NO ANSWER.*the clean checkout lacks repro\.js/)
    expect(claim().verdict).toBe('unverified')
  })
})

describe('the commit gate', () => {
  test('passes prose and a reworded commit, but not code that is renamed to prose or removed', () => {
    const { write, sh, must } = gated()
    write({ 'README.md': 'Shop', 'docs/über uns.txt': 'Wir' })
    must('git add . && git commit -m Docs && git commit --amend -m Documentation')
    expect(sh('git mv cart.js cart.md && git commit -m Move')).toMatchObject(refused)
    write({ 'dist/app.js': '1', 'requirements.txt': 'six' })
    expect(sh('git reset -q --hard && git add dist && git commit -m Build')).toMatchObject(refused)
    expect(sh('git reset -q && git add requirements.txt && git commit -m Six')).toMatchObject(refused)
  })

  test('judges the tree of `commit -a` and of a partial commit, not the index', () => {
    const { write, sh, must } = gated()
    write({ ...comment('one'), 'test.js': `${shop['test.js']}// two\n` })
    must('vantage verify --staged')
    expect(sh('git commit -am Both')).toMatchObject(refused)
    must('vantage verify')
    expect(sh('git commit -m One cart.js')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('with no paths'),
    })
    must('git commit -am Both')
  })

  test.each([
    [quickShop, 'true', 1],
    [quickShop, 'node --test test.js', 1],
    [quickShop, 'node test.js', 0],
    [shop, 'true', 1],
    [shop, `'node test.js || true'`, 1],
    [shop, 'node test.js', 0],
    [shop, 'node cart.js', 0],
    [shop, 'node --check cart.js', 1],
    [{ 'cart.js': '' }, 'node cart.js', 0],
  ])('takes a receipt only for the project’s checks (%#)', (files, command, status) => {
    const { write, sh, must } = gated(files)
    write(comment('new'))
    must(`vantage verify -- ${command}`)
    expect(sh('git commit -am New').status).toBe(status)
  })

  test('works on a branch with no commit, and in a linked worktree', () => {
    const { sh, must } = gated()
    must('git worktree add -q ../other && cd ../other && echo // >> cart.js')
    expect(sh('cd ../other && git commit -am Other')).toMatchObject(refused)
    must('cd ../other && vantage verify && git commit -am Other')
    expect(sh('git checkout -q --orphan fresh && git commit -m First')).toMatchObject(refused)
    must('vantage verify --staged && git commit -m First')
  })
})

describe('a monorepo', () => {
  const part = (name: string) => ({
    [`${name}/.vantage.jsonc`]: '{"checks": "sh test"}',
    [`${name}/test`]: `echo ${name}`,
  })
  const monorepo = { ...part('api'), ...part('web'), ...part('web/fixtures/broken'), 'common.js': '' }

  test('needs a pass of each package that changed, and no other takes back its failure', () => {
    const { write, sh, must } = gated(monorepo)
    write({ 'api/test': 'exit 1' })
    must('cd web && vantage verify -- sh test')
    expect(sh('git commit -am Api').stderr).toContain('changes api/test')
    expect(sh('cd web && vantage verify').stdout).toContain('`cd api && sh test` ended with exit status 1')
    must('cd web && vantage verify -- sh test && cd .. && vantage verify -- true')
    expect(sh('git commit -am Api').stderr).toContain('failed the checks of api')

    write({ 'api/test': 'echo mended' })
    expect(must('vantage verify')).toMatch(/^mended\n\nPASSED/)
    must('git commit -am Api')
    expect(must('vantage verify')).toMatch(/^mended\n\nPASSED/)
  })

  test('runs every package for a change that lies in none, unless the top has tests', () => {
    const { write, must } = workbench(monorepo)
    write({ 'common.js': '1' })
    expect(must('vantage verify')).toMatch(/^api\nweb\n\nPASSED/)
    write({ Makefile: 'test:\n\t@echo top\n', 'web/test': 'echo changed' })
    expect(must('git add . && vantage verify')).toMatch(/^top\nchanged\n\nPASSED/)
  })
})

test('a receipt and the gates are found whatever XDG_DATA_HOME each program has', () => {
  const { write, sh, must } = workbench()
  write({ '../.claude/settings.json': '{}' })
  const under = (folder: string, script: string) => `unset VANTAGE_HOME; export XDG_DATA_HOME=${folder}; ${script}`
  must(under('~/shell', 'vantage gate install --yes && echo // >> cart.js'))
  expect(sh(under('', 'git commit -am More'))).toMatchObject(refused)
  must(under('~/agent', 'vantage verify'))
  must(under('', 'git commit -am More'))
  expect(JSON.parse(must(under('', 'vantage gate status --json')))).toMatchObject({
    agents: [{ stopGate: 'installed' }],
    stopped: [{ gate: 'commit' }],
  })
  must(under('', 'vantage gate uninstall --yes && ! ls ~/shell/vantage/gate && ! ls .git/vantage*'))
})
