/** What the app and `vantage doctor` ask about the gates. */
import os from 'node:os'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { GateStatus } from '../../shared/gate.ts'
import type { Handlers } from '../../shared/ipc.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { ago, counted } from '../../shared/wording.ts'
import { applyPlan, changesOf, type Machine, type Plan, planGates } from '../gate/install/plan.ts'
import { remoteInstallCommand } from '../gate/install/remote.ts'
import { gateStatus } from '../gate/install/status.ts'
import { requireRepository } from '../gate/repository.ts'
import { expandHome } from '../probe/patterns.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore } from '../store/store.ts'
import type { Parts } from './parts.ts'

export function thisMachine(environment: NodeJS.ProcessEnv): Machine {
  return { home: environment.HOME || os.homedir(), dataFolder: vantagePaths(environment).dataFolder, environment }
}

export function gateHandlers(parts: Parts): Handlers<'gateStatus' | 'planGates' | 'applyGates' | 'gateCommand'> {
  const { environment, cli, store, paths } = parts
  const here = thisMachine(environment)

  function plan({ action, repository }: { action: 'install' | 'uninstall'; repository?: string }): Plan {
    const folder = repository === undefined ? null : path.resolve(here.home, expandHome(repository.trim(), here.home))
    return planGates(
      here,
      { action, repository: folder === null ? undefined : requireRepository(folder, environment) },
      cli,
    )
  }

  return {
    gateStatus: () => gateStatus(here, store),
    planGates: (request) => changesOf(plan(request), here),
    applyGates: (request) => applyPlan(plan(request), paths.dataFolder),
    gateCommand({ machine: name }) {
      const { ssh, local } = parts.fleet.member(name).machine
      if (local) return shellCommand([...cli.command, 'gate', 'install'])
      if (!ssh) throw new Error(`There is no ssh route to ${name} yet.`)
      return remoteInstallCommand(ssh, parts.config().ssh.configFile ?? null, cli.file)
    },
  }
}

export function readGateStatus(machine: Machine): GateStatus {
  const store = openStore(machine.dataFolder)
  try {
    return gateStatus(machine, store)
  } finally {
    store.close()
  }
}

export function diagnoseGates(environment: NodeJS.ProcessEnv): Diagnosis[] {
  let status: GateStatus
  try {
    status = readGateStatus(thisMachine(environment))
  } catch (error) {
    return [
      {
        subject: 'Gates',
        result: 'failed',
        detail: messageOf(error),
        fix: 'Until this is mended, the gates let everything through.',
      },
    ]
  }
  const checks = status.agents.flatMap(({ label, stopGate, lastRanAt, note }): Diagnosis[] => {
    const subject = `Stop gate for ${label}`
    if (stopGate !== 'installed')
      return note === null ? [] : [{ subject, result: 'warning', detail: 'It is not in force.', fix: note }]
    const ran = lastRanAt === null ? 'has not run yet' : `last ran ${ago(lastRanAt, Date.now())}`
    return [{ subject, result: note === null ? 'ok' : 'warning', detail: `It is installed, and ${ran}.`, fix: note }]
  })
  const { length } = status.repositories
  if (length > 0)
    checks.push({
      subject: 'Commit gate',
      result: 'ok',
      detail: `It guards ${counted(length, 'working tree')}.`,
      fix: null,
    })
  const none: Diagnosis = {
    subject: 'Gates',
    result: 'skipped',
    detail: 'None is installed.',
    fix: 'Run `vantage gate install` to stop an unverified "done" before it reaches you.',
  }
  return checks.length > 0 ? checks : [none]
}
