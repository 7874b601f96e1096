/** `vantage resume` and `vantage stop` */
import { Refused } from '../actions/outcome.ts'
import { requireEnded, resume as resumeRun } from '../actions/resume.ts'
import { roundDraft } from '../actions/round.ts'
import { stop as stopAgent } from '../actions/stop.ts'
import { withSession } from './acting.ts'
import type { SessionOptions } from './actions.ts'
import { confirmed } from './gate-confirm.ts'
import { print } from './output.ts'

export interface ResumeOptions extends SessionOptions {
  yes?: boolean
  permissions?: string
}

export function resume(named: string, text: string, { machine, yes, permissions }: ResumeOptions): Promise<void> {
  if (text.trim() === '') throw new Error('Give the message to resume it with.')
  return withSession(named, machine, async (acted) => {
    const { route, label, pause } = await roundDraft(acted, text)
    if (route.type !== 'resume') {
      // The action says why not, and logs it.
      if (yes) return print((await resumeRun(acted.actor, acted, { text, pause })).note)
      requireEnded(acted)
      throw new Refused(route.type === 'none' ? route.why : 'It is still running.')
    }
    const { choices, folder } = route
    const choice = permissions === undefined ? choices[0] : choices.find(({ id }) => id === permissions)
    const list = choices.map(({ id, detail }) => `  --permissions ${id}: ${detail}`).join('\n')
    if (permissions !== undefined && choices.length === 0)
      throw new Refused(
        `It is resumed only with the permissions that it had: ${route.permissions}. Leave out --permissions.`,
      )
    if (permissions !== undefined && !choice) throw new Error(`“${permissions}” is not one of its choices:\n${list}`)
    print(`${label} in ${folder} on ${acted.view.machine}`)
    print(
      choice
        ? `Its permissions were not seen, so it gets “${choice.id}” of these:\n${list}`
        : `Permissions: ${route.permissions}`,
    )
    if (!yes && !(process.stdin.isTTY && (await confirmed('Resume it?'))))
      throw new Refused('Nothing was started. Add --yes to resume it without being asked.')
    print((await resumeRun(acted.actor, acted, { text, pause, permissions: choice?.id })).note)
  })
}

export function stop(named: string, { machine }: SessionOptions): Promise<void> {
  return withSession(named, machine, async (acted) => print((await stopAgent(acted.actor, acted)).note))
}
