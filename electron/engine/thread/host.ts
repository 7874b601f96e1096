/** Runs the engine on a thread of its own, so that no session, however long, holds up a click. */
import { Worker } from 'node:worker_threads'
import { engineRequests } from '../../../shared/ipc.ts'
import type { Engine, EngineOptions } from '../contract.ts'
import { connect, type EngineCalls, type HostCalls, noticeFates } from './calls.ts'
import { withChange } from './snapshot-change.ts'

/** `entry` is the built `worker.ts`. `onLost` is called if the thread ends without being stopped. */
export async function startEngineThread(
  entry: string,
  options: EngineOptions,
  onLost: (error: Error) => void,
): Promise<Engine> {
  const worker = new Worker(entry)
  let running = false
  let fault = new Error('The engine’s thread has ended.')
  worker.on('error', (error: Error) => (fault = error))
  worker.on('exit', () => {
    thread.$close(fault)
    if (running) onLost(fault)
  })
  // The engine can call before the caller of this function has it.
  const { promise: handedOver, resolve: handOver } = Promise.withResolvers<void>()
  const afterStart =
    <Values extends unknown[], Result>(act: (...values: Values) => Result | Promise<Result>) =>
    (...values: Values): Promise<Result> =>
      handedOver.then(() => act(...values))
  const thread = connect<EngineCalls, HostCalls>(worker, {
    secret: afterStart((name) => options.secrets.get(name)),
    snapshot: afterStart((change) => options.onSnapshot((snapshot = withChange(snapshot, change)))),
    config: afterStart((changed) => {
      config = changed
      options.onConfig?.(changed)
    }),
    notice: afterStart((notice, taken) => {
      try {
        options.onNotice(notice)
        Atomics.store(taken, 0, noticeFates.shown)
      } finally {
        Atomics.compareExchange(taken, 0, noticeFates.pending, noticeFates.failed)
        Atomics.notify(taken, 0)
      }
    }),
  })
  const { receiver, environment, cli } = options
  const started = await thread.start({ receiver, environment: { ...environment }, cli })
  let snapshot = withChange(null, started.snapshot)
  let { config } = started
  running = true
  setImmediate(handOver)

  // Windows still close after the engine has stopped.
  const tell = (call: Promise<void>): void => void call.catch((error: unknown) => running && Promise.reject(error))
  const names = Object.keys(engineRequests) as (keyof typeof engineRequests)[]
  const requests = names.map((name) => [name, (request: unknown) => thread.request(name, request)])
  return {
    snapshot: () => snapshot,
    config: () => config,
    paths: started.paths,
    requests: Object.fromEntries(requests) as Engine['requests'],
    whereabouts: (agentId, message) => thread.whereabouts(agentId, message),
    diagnose: () => thread.diagnose(),
    diagnostics: (checks) => thread.diagnostics(checks),
    power: (event) => tell(thread.power(event)),
    setAttended: (attended) => tell(thread.setAttended(attended)),
    secretsChanged: () => tell(thread.secretsChanged()),
    setProblem: (kind, text) => tell(thread.setProblem(kind, text)),
    async stop() {
      running = false
      await thread.stop()
      await worker.terminate()
    },
  }
}
