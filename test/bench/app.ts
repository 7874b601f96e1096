// The app with no debugger attached, since one adds memory and work, and a fleet for it to watch.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { SavedState } from '../../electron/fleet/saved-state.ts'
import { openStore } from '../../electron/store/store.ts'
import { commandLine, type Desktop, startDesktop } from '../support/desktop.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { configFor, liveSession } from './hosts.ts'
import { treeOf } from './processes.ts'

/** A desktop and ssh hosts with live sessions, which all end with the test. */
export async function startFleet(
  machines: number,
  sessionsEach: number,
  network: 'loopback' | 'own' = 'loopback',
  start = liveSession,
) {
  const [lab, desktop] = await Promise.all([startSshLab(), startDesktop()])
  onTestFinished(() => lab.stop())
  onTestFinished(() => desktop.stop())
  // Without this folder it is a first run, which opens the popover.
  fs.mkdirSync(path.join(desktop.home, 'vantage/chromium'), { recursive: true, mode: 0o700 })
  const hosts = []
  const live = []
  for (let machine = 0; machine < machines; machine++) {
    hosts.push(await lab.addHost(`host${machine}`, { network }))
    for (let each = 0; each < sessionsEach; each++) live.push(await start(hosts[machine], `project${each}`))
  }
  return { desktop, hosts, live, config: configFor(lab, hosts) }
}

/** In a pid namespace of its own, so that it does not take the lab's hosts for containers on its machine. */
export function runApp(desktop: Desktop, config: object, entry = path.resolve('.')) {
  const folder = path.join(desktop.home, 'vantage')
  fs.writeFileSync(path.join(folder, 'config.jsonc'), JSON.stringify(config))
  const namespace = ['--pid', '--fork', '--kill-child', '--mount-proc', 'bash', '-c', '"$@"; exit', 'app']
  const env = { ...desktop.environment, VANTAGE_HOME: folder }
  const child = spawn('unshare', [...namespace, ...commandLine(false, 1).with(-1, entry)], { env, stdio: 'ignore' })
  const ended = once(child, 'exit')
  onTestFinished(() => void child.kill('SIGKILL'))
  return {
    pid: child.pid!,
    async quit() {
      process.kill(treeOf(child.pid!).find(({ name }) => name === 'electron')!.pid)
      await ended
    },
  }
}

/** The agents that the app last saved, on the machines that it has seen since that time. */
export function savedAgents(desktop: Desktop, since = 0) {
  const store = openStore(path.join(desktop.home, 'vantage'))
  const saved = new SavedState(store)
  const machines = [...store.lastKnown().all().keys()].flatMap((name) => saved.lastKnown(name) ?? [])
  store.close()
  return machines.flatMap(({ agents, seenAt }) => (seenAt > since ? agents : []))
}

/** How many pieces of work git has answered for. */
export function savedWork(desktop: Desktop) {
  const store = openStore(path.join(desktop.home, 'vantage'))
  const { size } = new SavedState(store).work.facts.all
  store.close()
  return size
}

/** How many machines the index has read to the end. */
export function indexedMachines(desktop: Desktop) {
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  const database = new DatabaseSync(path.join(desktop.home, 'vantage/index.db'), { readOnly: true })
  const { length } = database.prepare('SELECT name FROM machines').all()
  database.close()
  return length
}

export function untilAudited(desktop: Desktop, count: number, since = 0) {
  const audited = () => savedAgents(desktop, since).filter(({ audit, state }) => audit && state !== 'unknown').length
  return vi.waitUntil(() => audited() === count, { timeout: 300_000, interval: 1000 })
}
