// probe.sh in each userland. A stand-in for ssh starts it here, so every read goes through the channel.
import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, onTestFinished, test } from 'vitest'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { HeartbeatTarget, WatchPlan } from '../../../shared/observation.ts'
import { freePort } from '../../support/ports.ts'
import { planOf, recordedProbe, until } from '../../support/ssh-probe.ts'
import { addCommand, installed, makeUserland, userlands } from '../../support/userlands.ts'

const oddNames = [
  'a b',
  `it's "q"`,
  'new\nline',
  'naïve 日本',
  '$(touch x);`y`',
  '-n',
  'back\\nslash',
  'st*r?[a]',
  '100%s|#',
]

function machine(kind: (typeof userlands)[number]) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(process.env.HOME!, 'm')))
  const home = path.join(root, "o'home")
  fs.mkdirSync(home)
  const bin = makeUserland(kind, path.join(root, 'bin'))
  addCommand(bin, 'ssh', `PATH=${bin} exec sh -s 2> >(PATH=/usr/bin:/bin tee ${root}/stderr >&2)`)
  // Noise on stderr would hide the last words of a script that dies. The marks of its start and clean end are no noise.
  const noise = () => (fs.existsSync(`${root}/stderr`) ? fs.readFileSync(`${root}/stderr`, 'utf8') : '')
  onTestFinished(() => expect(noise().replace(/^v\w{16}(:0)?\n/gm, '')).toBe(''))
  const environment = { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8' }
  return {
    home,
    bin,
    /** No other test's process has this name. */
    program: `ag${randomBytes(4).toString('hex')}`,
    write: (name: string, content: string | Uint8Array = '') => {
      fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
      fs.writeFileSync(path.join(home, name), content)
      return path.join(home, name)
    },
    sh: (script: string) => execFileSync('sh', ['-ec', script], { cwd: home, env: environment }).toString().trim(),
    /** On Node, as macOS hides the environment of its own sh. */
    start: (program: string, script: string, variables = {}, cwd = home) => {
      const env = { ...environment, ...variables }
      const child = spawn(process.execPath, ['-e', script, program], { argv0: 'node', cwd, env, detached: true })
      let ended = false
      const end = () => void (ended ||= process.kill(-child.pid!, 'SIGKILL'))
      onTestFinished(end)
      return { pid: child.pid!, stdin: child.stdin, end }
    },
    watch: (plan: Partial<WatchPlan> = {}, variables = {}) =>
      recordedProbe({
        ssh: { destination: 'far', options: [], hostKeys: [] },
        environment: { HOME: home, PATH: bin, FOLDER: 'mine', ...variables },
        plan: planOf(plan),
      }),
  }
}

// bash 3.2, the sh of every Mac, frees memory twice when a script that it reads from stdin copies stdin and redirects
// from the copy. Only the real one shows that, so the copies are counted: both of these feed a background job.
test('the script copies its stdin only where bash 3.2 survives it', () => {
  const lines = fs.readFileSync('electron/probe/probe.sh', 'utf8').split('\n')
  expect(lines.filter((line) => /<&|>&0/.test(line)).map((line) => line.trim())).toEqual([
    '{ "$@" <&4 & } 4<&0',
    'relay <&3 &',
    '} 3<&0 | serve',
  ])
})

describe.each(userlands)('%s', (kind) => {
  test('lists and reads odd paths and bytes exactly as the local reader does', async () => {
    const { home, write, watch } = machine(kind)
    const bytes = Buffer.concat([randomBytes(200_000), Buffer.from('\0\n\r\n')])
    for (const name of oddNames) write(`s/${name}/${name}.jsonl`, bytes)
    for (const name of ['s/a/too/deep.jsonl', 's/other.key', 'elsewhere/linked.jsonl']) write(name)
    fs.utimesSync(write('s/old.jsonl'), 1000, 1000)
    fs.symlinkSync('../elsewhere', `${home}/s/link`)
    fs.symlinkSync('nowhere', `${home}/s/broken.jsonl`)
    const listing = { folder: '~/s', depth: 2, names: ['*.jsonl', 'x?'], maxAge: 3_600_000 }
    const [local, { probe }] = [
      localFiles(home),
      watch({ listings: [listing], liveFiles: oddNames.map((name) => `~/s/${name}/${name}.jsonl`) }),
    ]
    const listed = await local.list(listing)
    expect(listed).toHaveLength(oddNames.length + 1)
    expect(await probe.files.list(listing)).toEqual(listed)
    expect(new Set((await probe.refresh()).files)).toEqual(new Set(listed))
    for (const file of listed) expect(await probe.files.stat(file.path)).toEqual(file)
    const ranges = [[0, 0], [0, 1], [1, 100_000], [199_990, 99], [300_000, 5], ...oddNames.map(() => [7, 9])]
    for (const [index, [offset, limit]] of ranges.entries()) {
      const file = listed[index % listed.length].path
      const [far, near] = await Promise.all([probe.files, local].map((files) => files.read(file, offset, limit)))
      expect([Buffer.compare(far.bytes, near.bytes), far.file]).toEqual([0, near.file])
    }
  })

  test('says why a file gives nothing, and goes on', async () => {
    const { home, sh, write, watch } = machine(kind)
    sh('mkfifo pipe')
    write('settings.json', '{"token": "private",\r\n "window" : 5000, "window":7}')
    for (const files of [watch().probe.files, localFiles(home)]) {
      await expect(files.read('~/absent/file', 0, 1)).rejects.toMatchObject({ reason: 'missing' })
      await expect(files.read('~/pipe', 0, 1)).rejects.toMatchObject({ reason: 'failed' })
      expect([await files.stat('~/absent'), await files.stat('~')]).toEqual([null, null])
      expect(await files.list({ folder: '~/absent', depth: 1, names: ['*'] })).toEqual([])
      expect(await files.extract('~/settings.json', '"window"[[:space:]]*:[ ]*[0-9]+')).toBe(
        '"window" : 5000\n"window":7\n',
      )
      expect(await files.extract('~/settings.json', 'nothing')).toBe('')
    }
  })

  test('clips bulky rows where they lie, and keeps their places', async () => {
    const { write, watch } = machine(kind)
    const rows = [
      'skipped\n',
      `{"raw":1,${'é'.repeat(500_000)}}\n`,
      '\n',
      'a\0b\r\n',
      `${'x'.repeat(30)}"raw"\n`,
      '"raw"\n',
      'half',
    ]
    const clipped = await watch().probe.files.readClipped!(write('log', rows.join('')), 8, 2e6, {
      markers: ['zzz', '"raw"'],
      keep: 11,
    })
    expect(clipped.rows.map((row) => [row.offset, row.length, row.clipped, String(row.bytes)])).toEqual([
      [8, 1_000_011, true, '{"raw":1,é'],
      [1_000_019, 1, false, '\n'],
      [1_000_020, 5, false, rows[3]],
      [1_000_025, 36, false, rows[4]],
      [1_000_061, 6, false, rows[5]],
    ])
  })

  test('queries a database in place, open or shut, and writes nothing', async () => {
    const { home, write, watch } = machine(kind)
    const file = write('a b?#%/é.db')
    const database = new DatabaseSync(file)
    database.exec(
      `pragma journal_mode = wal; create table t (a); insert into t values ('one' || char(10) || 'é'), ('')`,
    )
    const readers = [watch().probe.files, localFiles(home)]
    const sql = `select a from t\n where a <> '${'long '.repeat(2000)}'`
    for (const files of readers) expect(await files.query(file, sql)).toEqual(['one\né', ''])
    database.close()
    for (const files of readers) {
      expect(await files.query(file, sql)).toEqual(['one\né', ''])
      await expect(files.query(file, 'delete from t')).rejects.toThrow('readonly')
      await expect(files.query(file, 'select a from absent')).rejects.toThrow('no such table')
    }
    expect(fs.readdirSync(path.dirname(file))).toEqual(['é.db'])
  })

  test('tells of growth, a rewrite of the same size, new files and removal, unasked', async () => {
    const { write, watch } = machine(kind)
    const live = write('s/old/live.jsonl', 'busy')
    const { probe, latest } = watch({
      listings: ['~/s', '~/later'].map((folder) => ({ folder, depth: 3, names: ['*.jsonl'] })),
      liveFiles: [live],
    })
    const first = await probe.refresh()
    write('s/old/live.jsonl', 'idle')
    await until(() => expect(latest().files[0].modifiedAt).toBeGreaterThan(first.files[0].modifiedAt))
    expect(latest().processes).toBe(first.processes)
    const added = [write('s/old/new/a.jsonl'), write('later/b.jsonl')]
    fs.rmSync(live)
    // Sooner than the slow scan.
    await until(() => expect(latest().files.map((file) => file.path)).toEqual(added), 20_000)
    probe.setPlan(planOf())
    await until(() => expect(latest().files).toEqual([]))
  })

  test('reports an agent, its commands and its end, with only the variables asked for', async () => {
    const { home, program, start, write, watch } = machine(kind)
    const rollout = write('é x/rollout-1.jsonl')
    const { probe, latest } = watch({ programs: [program], variables: ['FOLDER'], openFiles: ['rollout-*.jsonl'] })
    expect((await probe.refresh()).host).toMatchObject({ home, environment: { FOLDER: 'mine' } })
    // Few words, as the arguments of a macOS process can only be told apart by their spaces.
    const script = `fs.openSync(process.env.FILE);process.stdin.on('data',()=>child_process.spawn('sleep',['600']))`
    const agent = start(program, script, { FOLDER: '/a b', TOKEN: 'private', FILE: rollout }, path.dirname(rollout))
    const guest = start(program, script, { HOME: '/', FOLDER: '/theirs', FILE: rollout })
    const find = (pid: number) => latest().processes.find((each) => each.pid === pid)
    await until(() => expect(find(agent.pid)?.openFiles).toEqual([rollout]), 20_000)
    expect(find(agent.pid)).toMatchObject({
      parentPid: process.pid,
      reach: 'own',
      cwd: path.dirname(rollout),
      args: `node -e ${script} ${program}`,
      tty: null,
    })
    expect(find(agent.pid)!.environment).toEqual({ FOLDER: '/a b' })
    expect(Math.abs(find(agent.pid)!.startedAt! - Date.now())).toBeLessThan(60_000)
    await until(() => expect([find(guest.pid)?.environment, find(guest.pid)?.openFiles]).toEqual([{}, []]))
    agent.stdin.write('\n')
    await until(
      () =>
        expect(latest().processes.filter(({ parentPid }) => parentPid === agent.pid)).toMatchObject([
          { name: 'sleep' },
        ]),
      20_000,
    )
    agent.end()
    await until(() => expect(latest().processes.map(({ pid }) => pid)).toEqual([guest.pid]), 20_000)
  })

  test("reports an agent's tmux pane and title, and is not held up by a stopped server", async ({ skip }) => {
    skip(!installed('tmux'), 'it needs tmux')
    const { program, sh, watch } = machine(kind)
    const socket = path.join(process.env.HOME!, program.slice(2))
    const tmux = (command: string) => sh(`tmux -u -f /dev/null -S ${socket} ${command}`)
    tmux(`new -d -s 'my work' cat`)
    const server = Number(tmux(`display -p '#{pid}'`))
    onTestFinished(() => void process.kill(server, 'SIGKILL'))
    tmux(`new-window '${process.execPath}' -e 'process.stdin.resume()' ${program}`)
    const { probe, latest } = watch({ programs: [program] })
    await probe.refresh()
    tmux(`select-pane -t %1 -T '✋ Action Required'`)
    await until(() =>
      expect(latest().processes[0]?.pane).toEqual({
        id: '%1',
        session: 'my work',
        socket,
        title: '✋ Action Required',
      }),
    )
    const pane = latest().processes[0].pane!
    tmux(`send-keys -t %1 -l '❯ 1. Trust'`)
    await expect.poll(() => probe.screen(pane)).toContain('❯ 1. Trust')
    expect(await probe.screen({ ...pane, id: '%9' })).toBeNull()
    process.kill(server, 'SIGSTOP')
    expect(await probe.screen(pane)).toBeNull()
    // It is still in its pane, but its title may have changed unseen.
    expect((await probe.refresh()).processes[0].pane).toEqual({ ...pane, title: null })
    const first = await watch({ programs: [program] }).probe.refresh()
    expect(first.processes[0].pane).toEqual({ id: '', session: '', socket, title: null })
    process.kill(server, 'SIGCONT')
    await until(async () => expect((await probe.refresh()).processes[0].pane).toEqual(pane))
  })

  test('names the foreman that started a worker, through its subshell', async () => {
    const { home, program, start, write, watch } = machine(kind)
    write('foreman.sh', `( '${process.execPath}' -e 'setInterval(()=>{},1e3)' ${program}; : ) & wait`)
    const foreman = spawn('sh', ['foreman.sh'], { cwd: home, detached: true, stdio: 'ignore' })
    onTestFinished(() => void process.kill(-foreman.pid!, 'SIGKILL'))
    const { probe, latest } = watch({ programs: [program] })
    await expect
      .poll(async () => (await probe.refresh()).processes, { timeout: 20_000 })
      .toMatchObject([{ starterPid: foreman.pid }])
    // The script's own looks pass over the processes that it knows to be no agents.
    start(program, 'setInterval(()=>{},1e3)')
    await until(() => expect(latest().processes).toHaveLength(2))
    expect(latest().processes).toContainEqual(expect.objectContaining({ starterPid: foreman.pid }))
  })

  test('finds the pane of an agent that has set its title', async ({ skip }) => {
    skip(!installed('tmux'), 'it needs tmux')
    const { program, sh, watch } = machine(kind)
    const TMUX_TMPDIR = fs.mkdtempSync('/tmp/t')
    onTestFinished(() => fs.rmSync(TMUX_TMPDIR, { recursive: true }))
    const tmux = (command: string) => sh(`TMUX_TMPDIR=${TMUX_TMPDIR} tmux -f /dev/null ${command}`)
    tmux(`new -d -s work '${process.execPath}' -e 'process.title="${program}";process.stdin.resume()'`)
    onTestFinished(() => void tmux('kill-server'))
    const { probe, latest } = watch({ programs: [program] }, { TMUX_TMPDIR })
    await probe.refresh()
    await until(() => expect(latest().processes).toMatchObject([{ args: program, pane: { session: 'work' } }]), 20_000)
  })

  test('past the file limit, leaves out the oldest', async () => {
    const { sh, write, watch } = machine(kind)
    sh('mkdir s; cd s; seq 20100 | xargs touch -t 202001010000')
    const fresh = oddNames.map((name) => write(`s/${name}`))
    const { files, gaps } = await watch({ listings: [{ folder: '~/s', depth: 1, names: ['*'] }] }).probe.refresh()
    expect([files.length, gaps[0].reason]).toEqual([20_000, 'too-many-files'])
    expect(new Set(files.slice(0, fresh.length).map((file) => file.path))).toEqual(new Set(fresh))
  })

  test('reads a repository without its passwords, and runs none of its programs', async () => {
    const { home, sh, watch } = machine(kind)
    const { probe } = watch()
    sh(`git init -q -b fix/12-é 'my repo'; mkdir 'my repo/src'`)
    const root = `${home}/my repo`
    expect(await probe.repository(root)).toEqual({ root, branch: 'fix/12-é', head: null, remotes: [], commits: [] })
    const head =
      sh(`cd 'my repo'; git remote add origin https://me:p@ss@git.example/a/b.git; git remote add up ssh://git@h:22/a/b
      git -c user.name=a -c user.email=a@b commit -q --allow-empty -m 'Fix it' -m 'Closes #12'
      for key in core.fsmonitor core.pager gpg.program; do git config $key 'touch ~/ran'; done; git config log.showSignature true; git rev-parse HEAD`)
    expect(await probe.repository(`${root}/src`)).toEqual({
      root,
      branch: 'fix/12-é',
      head,
      remotes: [
        { name: 'origin', url: 'https://git.example/a/b.git' },
        { name: 'up', url: 'ssh://git@h:22/a/b' },
      ],
      commits: [{ sha: head, at: expect.any(Number), message: 'Fix it\n\nCloses #12' }],
    })
    sh(`git -C 'my repo' config url.ssh://mirror/.insteadOf https://me:p@ss@git.example/`)
    expect((await probe.repository(root))?.remotes[0]).toEqual({
      name: 'origin',
      url: 'ssh://mirror/a/b.git',
      written: 'https://git.example/a/b.git',
    })
    sh(`git -c core.fsmonitor=false -C 'my repo' worktree add -q ../w5`)
    expect(await probe.repository(`${home}/w5`)).toMatchObject({ root: `${home}/w5`, mainRoot: root })
    expect([await probe.repository(home), await probe.repository('/absent'), fs.existsSync(`${home}/ran`)]).toEqual([
      null,
      null,
      false,
    ])
  })

  test('tells a folder that git is refused from one that has no repository', async () => {
    const { bin, home, watch } = machine(kind)
    addCommand(
      bin,
      'git',
      `echo 'fatal: Unable to read current working directory: Operation not permitted' >&2; exit 128`,
    )
    await expect(watch().probe.repository(home)).rejects.toMatchObject({ reason: 'denied' })
  })

  test('reads each kind of heartbeat', async () => {
    const { bin, program, start, write, watch } = machine(kind)
    const server = http.createServer((request, response) => response.writeHead(Number(request.url!.slice(1))).end())
    const port = await freePort()
    await once(server.listen(port, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    start(`${program}(1`, 'process.stdin.read();process.stdin.resume()')
    write('beat', '\ufeffok\n')
    addCommand(
      bin,
      'systemctl',
      `case "$1 \${!#}" in '--user lost') exit 1 ;; '--user web') s=active ;; '--system job') s=failed ;; '--system off') s=inactive ;;
      *) echo LoadState=not-found; exit ;; esac; printf 'Result=exit-code\\nLoadState=loaded\\nActiveState=%s\\nSubState=x\\n' $s`,
    )
    addCommand(
      bin,
      'launchctl',
      `case $2 in user/*/web) printf '\\tstate = running\\n\\t\\tstate = active\\n' ;;
      system/job) printf '\\tstate = not running\\n\\tlast exit code = 78: EX_CONFIG\\n' ;; */lost) exit 1 ;; *) exit 113 ;; esac`,
    )
    const cases: [HeartbeatTarget, string][] = [
      [{ type: 'file', path: '~/beat' }, 'file'],
      [{ type: 'file', path: '~/absent' }, 'down'],
      [{ type: 'process', pattern: `${program}(1` }, 'up'],
      [{ type: 'process', pattern: `read.*${program}` }, 'up'],
      [{ type: 'process', pattern: `${program}-not` }, 'down'],
      [{ type: 'url', url: `http://127.0.0.1:${port}/200` }, 'up'],
      [{ type: 'url', url: `http://127.0.0.1:${port}/503` }, 'failed'],
      [{ type: 'url', url: `http://127.0.0.1:${await freePort()}/` }, 'down'],
    ]
    for (const [name, result] of Object.entries({ web: 'up', job: 'failed', off: 'down', lost: 'unknown' }))
      cases.push([{ type: 'systemd', unit: name }, result], [{ type: 'launchd', label: name }, result])
    const { probe, latest } = watch({
      heartbeats: cases.map(([target], index) => ({ name: String(index), target, every: 3_600_000 })),
    })
    const { heartbeats, files } = await probe.refresh()
    expect(cases.map(([target], index) => [target, heartbeats[index].result])).toEqual(cases)
    expect([heartbeats[0], files]).toMatchObject([{ content: 'ok\n' }, []])
    write('absent', 'here')
    await until(() => expect(latest().heartbeats[1]).toMatchObject({ content: 'here' }))
  })
})

describe('limits and faults', () => {
  const kind = process.env.VANTAGE_TEST_MAC_SH ? 'macos' : userlands[0]

  test.each([null, { destination: 'far', options: [], hostKeys: [] }])(
    'a script that dies says how (ssh: %j)',
    async (ssh) => {
      const { bin, home } = machine(kind)
      const shell = fs.realpathSync(`${bin}/sh`)
      addCommand(bin, 'ssh', 'echo Welcome >&2; sh -s')
      addCommand(
        bin,
        'sh',
        `exec ${shell} -s < <(sed ${process.platform === 'linux' ? '-u' : '-l'} 's/^  pace).*/  pace) echo double free >\\&2; exit 134 ;;/')`,
      )
      const { probe, lost } = recordedProbe({ ssh, environment: { HOME: home, PATH: bin }, plan: planOf() })
      await probe.refresh()
      probe.setPace('slow')
      expect(await lost).toMatchObject({
        reason: 'probe-failed',
        detail: 'The shell was ended by SIGABRT: double free',
      })
    },
  )

  test('a database on a machine with neither sqlite3 nor python3', async () => {
    const { bin, write, watch } = machine(kind)
    fs.rmSync(`${bin}/sqlite3`)
    await expect(watch().probe.files.query(write('a.db'), 'select 1')).rejects.toMatchObject({ reason: 'no-tool' })
  })

  test('an oversized reply refuses that read alone', async () => {
    const { write, watch } = machine(kind)
    const { probe } = watch()
    await expect(probe.files.query(write('a.db'), 'select hex(zeroblob(40000000))')).rejects.toMatchObject({
      reason: 'too-large',
    })
    expect(await probe.files.stat('~/a.db')).not.toBeNull()
  })

  test('an idle machine sends nothing, and a change sends only itself', async () => {
    const { bin, home, sh, write, watch } = machine(kind)
    sh('mkdir s; cd s; seq 3500 | xargs touch')
    addCommand(bin, 'ssh', `PATH=${bin} sh -s | PATH=/usr/bin:/bin tee "$HOME/sent"`)
    const { probe } = watch({ listings: [{ folder: '~/s', depth: 1, names: ['*'] }] })
    const first = await probe.refresh()
    await probe.ping()
    const before = fs.statSync(`${home}/sent`).size
    expect((await probe.refresh()).files).toBe(first.files)
    write('s/new')
    expect((await probe.refresh()).files).toHaveLength(3501)
    expect(fs.statSync(`${home}/sent`).size - before).toBeLessThan(1000)
  })

  test('a skewed clock is measured', async () => {
    const { bin, watch } = machine(kind)
    addCommand(bin, 'date', 'echo $(($(/bin/date +%s) - 7200)).N')
    expect((await watch().probe.refresh()).clockOffset / 60_000).toBeCloseTo(-120, 0)
  })

  test('on a Mac, no route makes the app itself connect, once, so that the system asks the user', async () => {
    const { bin, watch } = machine(kind)
    let connections = 0
    const server = http.createServer().on('connection', () => connections++)
    const port = await freePort()
    await once(server.listen(port, '127.0.0.1'), 'listening')
    const { platform } = process
    Object.defineProperty(process, 'platform', { value: 'darwin' })
    onTestFinished(() => void (server.close(), Object.defineProperty(process, 'platform', { value: platform })))
    addCommand(
      bin,
      'ssh',
      `[ "$1" != -G ] || { printf 'hostname 127.0.0.1\\nport ${port}\\n'; exit; }
      echo 'ssh: connect to host far port 22: No route to host' >&2; exit 255`,
    )
    for (const _ of [1, 2, 3]) {
      expect((await watch().lost).reason).toBe('no-route')
      await until(() => expect(connections).toBe(1))
    }
  })

  test('a missing command is named', async () => {
    const { bin, watch } = machine(kind)
    fs.rmSync(`${bin}/awk`)
    expect(await watch().lost).toMatchObject({ reason: 'no-shell', detail: 'It has no awk command' })
  })

  test('a health URL that hangs holds up no read', async () => {
    const { watch } = machine(kind)
    const server = http.createServer()
    const port = await freePort()
    await once(server.listen(port, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    const { probe, latest } = watch()
    await probe.refresh()
    probe.setPlan(
      planOf({
        heartbeats: [{ name: 'web', every: 3_600_000, target: { type: 'url', url: `http://127.0.0.1:${port}/` } }],
      }),
    )
    const [, response] = await once(server, 'request')
    expect(await probe.files.stat('~/absent')).toBeNull()
    response.end()
    await until(() => expect(latest().heartbeats.web.result).toBe('up'))
  })

  test('the local machine needs no ssh, and a closed probe tells nothing more', async () => {
    const { home, write } = machine(kind)
    const { probe, latest, losses } = recordedProbe({
      environment: { HOME: home },
      plan: planOf({ liveFiles: [write('live')] }),
    })
    await probe.refresh()
    probe.setPace('slow')
    write('live', 'more')
    await until(() => expect(latest().files[0].size).toBe(4))
    probe.close()
    await probe.ping()
    await expect(probe.refresh()).rejects.toThrow('not open')
    expect(losses).toEqual([])
  })
})
