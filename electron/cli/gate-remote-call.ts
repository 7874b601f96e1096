/** `vantage gate remote-call`. Its reply is all that it prints on stdout, and it is cancelled when stdin ends. */
import { messageOf } from '../../shared/errors.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { type RemoteCall, remoteCallSchema, remoteCallVariable, Outdated } from '../gate/remote-call.ts'
import { gatesHere } from '../gate/install/change.ts'
import { spareFile } from '../gate/install/launcher.ts'
import { thisMachine } from '../gate/install/machine.ts'
import { gateStatus } from '../gate/install/status.ts'
import { planClaimed, verifyClaimed } from '../gate/verify/claimed.ts'
import { gateRefresh } from './gate-refresh.ts'
import { print } from './output.ts'
import { thisCli } from './self.ts'

export async function gateRemoteCall(): Promise<void> {
  const call = remoteCallSchema.parse(JSON.parse(process.env[remoteCallVariable] ?? 'null'))
  delete process.env[remoteCallVariable]
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt.abort())
  process.stdin.on('close', () => interrupt.abort()).resume()
  // The teardown must still run after the link is cut.
  process.stderr.on('error', () => {})
  try {
    print(JSON.stringify({ value: await run(call, interrupt.signal) }))
  } catch (error) {
    print(JSON.stringify({ error: messageOf(error), outdated: error instanceof Outdated }))
  }
  process.stdin.destroy()
}

async function run(call: RemoteCall, interrupt: AbortSignal): Promise<unknown> {
  const environment = process.env
  const machine = thisMachine(environment)
  const { file } = thisCli()
  // This file is removed after the call, so the hooks are pointed at the copy that the install makes.
  const cli = { file, command: [process.execPath, spareFile(machine.dataFolder)] }
  const gates = gatesHere(machine, cli)
  switch (call.task) {
    case 'gate-status':
      return gateStatus(machine, file)
    case 'gate-plan':
      return gates.plan(call.request)
    case 'gate-apply':
      return gates.apply(call.request, call.id)
    case 'verify-plan':
      return planClaimed(call, environment)
    case 'verify':
      // The app's own program runs a script only through the app's launcher.
      await gateRefresh(process.versions.electron ? thisCli() : cli)
      return verifyClaimed(call, call.id, {
        timeout: call.timeout,
        withoutChange: call.withoutChange,
        environment,
        dataFolder: machine.dataFolder,
        interrupt,
        output: process.stderr,
        onCommand: (text) => process.stderr.write(`$ ${text}\n`),
      })
    default:
      return unreachable(call)
  }
}
