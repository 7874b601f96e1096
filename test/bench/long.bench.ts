import { execFileSync, spawn } from 'node:child_process'
import fs from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeSession } from '../support/claude-session.ts'
import { scratchFolder } from '../support/scratch.ts'
import { runApp, savedAgents, startFleet } from './app.ts'
import { vantage } from './command.ts'
import { report } from './figures.ts'
import type { Session } from './hosts.ts'
import { treeOf } from './processes.ts'

interface Followed {
  session: Session
  length: number
  pid: number
}

const lengths = [1000, 10_000]
const moreTurns = 10
const patiently = { timeout: 300_000, interval: 250 }

/** Every other turn runs no test, so that the verdict shows when a turn has been judged. */
function work(session: Session, turn: number) {
  session.prompt(`Mend part ${turn}.`).edit()
  if (turn % 2 === 0) session.shell('npm test', '4 passed')
  session.say('Fixed, and the tests pass.')
}

/** `vantage watch` on one live session in a repository, so that it is a work item too. */
function watchSession(length: number) {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  const env = { PATH: process.env.PATH, HOME: home, VANTAGE_HOME: folder }
  const cwd = `${home}/shop`
  execFileSync('git', ['init', '-q', '-b', 'main', cwd], { env })
  const session = claudeSession(home, { cwd })
  let verdict: string | null = null
  for (let turn = 1; turn <= length; turn++) work(session, turn)

  const agent = spawn('sleep', ['1d'], { argv0: 'claude', cwd, env })
  fs.mkdirSync(`${home}/.claude/sessions`)
  fs.writeFileSync(
    `${home}/.claude/sessions/${agent.pid}.json`,
    JSON.stringify({ pid: agent.pid, sessionId: session.id, cwd, status: 'idle', statusUpdatedAt: Date.now() }),
  )
  fs.writeFileSync(`${folder}/config.jsonc`, JSON.stringify({ tailscale: { enabled: false } }))
  const watch = spawn(vantage[0], [vantage[1], 'watch', '--json'], { env, stdio: ['ignore', 'pipe', 'inherit'] })
  onTestFinished(() => [agent, watch].forEach((child) => child.kill('SIGKILL')))
  createInterface(watch.stdout).on('line', (line) => {
    const row = JSON.parse(line).status?.agents.find(({ sessionId }: { sessionId: string }) => sessionId === session.id)
    verdict = row?.verdict ?? verdict
  })
  return { session, length, pid: watch.pid!, verdict: () => verdict }
}

/** The app, with that session on another machine. */
async function appOnSession(length: number) {
  const { desktop, live, config } = await startFleet(1, 1)
  const [{ session }] = live
  for (let turn = 11; turn <= length; turn++) work(session, turn)
  return { session, length, pid: runApp(desktop, config).pid, turns: () => savedAgents(desktop)[0]?.audit?.turns }
}

/** The two run side by side, so that both meet the same load and the same idle time. */
async function measure(name: string, both: Followed[], afterTurn: (turn: number) => Promise<unknown>) {
  const cpuOf = ({ pid }: Followed) => treeOf(pid).reduce((sum, { cpu }) => sum + cpu, 0)
  // The first entry in the index is part of the first read.
  await sleep(8000)
  const before = both.map(cpuOf)
  for (let turn = 1; turn <= moreTurns; turn++) {
    for (const { session, length } of both) work(session, length + turn)
    await afterTurn(turn)
  }
  const [short, long] = both.map((each, index) => (1000 * (cpuOf(each) - before[index])) / moreTurns)
  report(`long: one more turn at 10,000, in ${name}`, long, 'ms of CPU', { baseline: ['at 1,000', short], times: 2 })
}

test('one more turn of a live session, in vantage watch', async () => {
  const both = lengths.map(watchSession)
  const untilJudged = (turn: number) =>
    vi.waitUntil(() => both.every(({ verdict }) => verdict() === (turn % 2 ? 'unverified' : 'verified')), patiently)
  await untilJudged(0)
  await measure('vantage watch', both, untilJudged)
  expect(both.map(({ verdict }) => verdict())).toEqual(['verified', 'verified'])
})

test('one more turn of a live session, in the app', async () => {
  const both = [await appOnSession(lengths[0]), await appOnSession(lengths[1])]
  // The app saves its rows only now and then, so they can't tell when each turn was judged.
  const untilSaved = (more: number) =>
    vi.waitUntil(() => both.every(({ turns, length }) => turns() === length + more), patiently)
  await untilSaved(0)
  await measure('the app', both, (turn) => (turn < moreTurns ? sleep(2000) : untilSaved(turn)))
  expect(both.map(({ turns }) => turns())).toEqual(lengths.map((length) => length + moreTurns))
})
