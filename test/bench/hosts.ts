// Sessions on the lab's ssh hosts, and what can be seen of those hosts from outside.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { claudeSession } from '../support/claude-session.ts'
import type { SshHost, SshLab } from '../support/ssh-host.ts'

export function configFor(lab: SshLab, hosts: SshHost[]) {
  const machines = hosts.map(({ name }) => ({ name, ssh: name }))
  return { tailscale: { enabled: false }, ssh: { configFile: lab.configFile }, machines }
}

export type Session = ReturnType<typeof claudeSession>

export function workOneTurn(session: Session) {
  session.prompt('Round the cart total.').read('const total = 0\n'.repeat(200)).edit()
  return session.shell('npm test', '12 passed').say('The total is now rounded. 12 tests pass.')
}

/** A session of ten turns, with a process under the agent's name and its pid file. */
export async function liveSession(host: SshHost, project: string, branch = 'main') {
  const session = claudeSession(host.home, { cwd: path.join(host.home, project), branch })
  for (let turn = 0; turn < 10; turn++) workOneTurn(session)
  const script = `mkdir -p ${project} .claude/sessions; cd ${project}; bash -c 'exec -a claude sleep 1d' >/dev/null 2>&1 & echo $!`
  const pid = Number(await host.run(script))
  const report = (status: string, waitingFor?: string) =>
    fs.writeFileSync(
      `${host.home}/.claude/sessions/${pid}.json`,
      JSON.stringify({ pid, sessionId: session.id, cwd: session.cwd, status, waitingFor, statusUpdatedAt: Date.now() }),
    )
  report('idle')
  return { session, report }
}

/** A live session whose edit is committed on a branch, which makes it an open piece of work. */
export async function liveWork(host: SshHost, project: string) {
  await host.run(`set -e; git init -q -b main ${project}; cd ${project}
    commit() { git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m "$1"; }
    commit Start; git checkout -q -b task; seq 50 >cart.js; git add cart.js; commit Work`)
  return liveSession(host, project, 'task')
}

/** Bytes in both directions, with all headers, for a host on a network of its own. */
export async function trafficOf(host: SshHost) {
  const counters = /eth0:(.*)/
    .exec(await host.run('cat /proc/net/dev'))![1]
    .trim()
    .split(/ +/)
  return Number(counters[0]) + Number(counters[8])
}

/** Returns a function that counts the files read since, by their access times. */
export function noticeReads(files: string[]) {
  const rewind = () => execFileSync('touch', ['-a', '-d', '@0', ...files])
  const count = () => files.filter((file) => fs.statSync(file).atimeMs > 0).length
  rewind()
  fs.readFileSync(files[0])
  if (count() === 0) throw new Error('This file system keeps no access times. Set TMPDIR to one that does.')
  rewind()
  return count
}
