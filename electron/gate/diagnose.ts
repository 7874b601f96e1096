/** The gates' rows in Doctor. */
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { GateStatus } from '../../shared/gate.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { ago, counted } from '../../shared/wording.ts'
import { thisMachine } from './install/machine.ts'
import { gateStatus } from './install/status.ts'

/** `machine` is null for this one. */
function wordsFor(machine: string | null): { on: string; install: string; reinstall: string } {
  const install = `\`${shellCommand(['vantage', 'gate', 'install', ...(machine === null ? [] : ['--machine', machine])])}\``
  const reinstall = `Mend that, then run ${install}, which ends with a self-test.`
  return { on: machine === null ? '' : ` on ${machine}`, install, reinstall }
}

export async function diagnoseGates(environment: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  try {
    return diagnosesOf(await gateStatus(thisMachine(environment)), null)
  } catch (error) {
    return [{ subject: 'Gates', result: 'failed', detail: messageOf(error), fix: wordsFor(null).reinstall }]
  }
}

export function diagnosesOf(
  { agents, repositories, ungated, warnings }: GateStatus,
  machine: string | null,
): Diagnosis[] {
  const { on, install } = wordsFor(machine)
  const checks = agents.flatMap((agent) => diagnoseAgent(agent, machine))
  const subject = `Commit gate${on}`
  if (repositories.length > 0)
    checks.push({
      subject,
      result: 'ok',
      detail: `It guards ${counted(repositories.length, 'working tree')}.`,
      fix: null,
    })
  for (const { root, reason } of ungated)
    checks.push({ subject, result: 'failed', detail: `It lets every commit in ${root} through.`, fix: reason })
  if (checks.length === 0)
    checks.push({
      subject: `Gates${on}`,
      result: 'skipped',
      detail: `None is installed on ${machine ?? 'this machine'}.`,
      fix: `Run ${install} to stop an unverified "done" before it reaches you.`,
    })
  return [
    ...checks,
    ...warnings.map(({ text, fix }): Diagnosis => ({ subject: `Vantage${on}`, result: 'warning', detail: text, fix })),
  ]
}

function diagnoseAgent(
  { label, stopGate, lastRanAt, note }: GateStatus['agents'][number],
  machine: string | null,
): Diagnosis[] {
  const { on, reinstall } = wordsFor(machine)
  const subject = `Stop gate for ${label}${on}`
  if (stopGate === 'failing')
    return [{ subject, result: 'failed', detail: `It is failing, and lets the agent through. ${note}`, fix: reinstall }]
  if (stopGate !== 'installed')
    return note === null ? [] : [{ subject, result: 'warning', detail: 'It is not in force.', fix: note }]
  const ran = lastRanAt === null ? 'has not run yet' : `last ran ${ago(lastRanAt, Date.now())}`
  return [{ subject, result: note === null ? 'ok' : 'warning', detail: `It is installed, and ${ran}.`, fix: note }]
}
