/** The entry of the engine's thread in the app. */
import { parentPort } from 'node:worker_threads'
import { second } from '../../../shared/duration.ts'
import type { Notice } from '../../../shared/notice.ts'
import type { Snapshot } from '../../../shared/snapshot.ts'
import { logUncaught } from '../../store/log.ts'
import { vantagePaths } from '../../store/paths.ts'
import type { Engine } from '../contract.ts'
import { startEngine } from '../engine.ts'
import { connect, type EngineCalls, type HostCalls, noticeFates } from './calls.ts'
import { changeBetween, type SnapshotChange } from './snapshot-change.ts'

if (!parentPort) throw new Error('This file runs only on a worker thread.')

let engine: Engine
let sent: Snapshot | null = null

function changeTo(snapshot: Snapshot): SnapshotChange {
  const change = changeBetween(sent, snapshot)
  sent = snapshot
  return change
}

/**
 * A notice is recorded as delivered when this returns, so a crash before the main thread has it would lose it. The wait
 * has a limit, since a dialog can hold that thread and watching must go on.
 */
function handOver(notice: Notice): void {
  const taken = new Int32Array(new SharedArrayBuffer(4))
  void host.notice(notice, taken)
  Atomics.wait(taken, 0, noticeFates.pending, 2 * second)
  if (Atomics.load(taken, 0) === noticeFates.failed)
    throw new Error('the app could not show it. Its log has the cause.')
}

const host = connect<HostCalls, EngineCalls>(parentPort, {
  start(options) {
    logUncaught(vantagePaths(options.environment).logFile)
    engine = startEngine({
      ...options,
      secrets: { get: (name) => host.secret(name) },
      onSnapshot: (snapshot) => void host.snapshot(changeTo(snapshot)),
      onConfig: (config) => void host.config(config),
      onNotice: handOver,
    })
    return { snapshot: changeTo(engine.snapshot()), config: engine.config(), paths: engine.paths }
  },
  // The main thread has checked the request against its schema.
  request: (name, request) => (engine.requests[name] as (request: unknown) => unknown)(request),
  whereabouts: (agentId, message) => engine.whereabouts(agentId, message),
  diagnose: () => engine.diagnose(),
  diagnostics: (checks) => engine.diagnostics(checks),
  power: (event) => engine.power(event),
  setAttended: (attended) => engine.setAttended(attended),
  secretsChanged: () => engine.secretsChanged(),
  setProblem: (kind, text) => engine.setProblem(kind, text),
  stop: () => engine.stop(),
})
