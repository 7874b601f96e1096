import { listOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Agent } from '../agent.ts'
import { uncheckedEdit } from './self-test.ts'

export const stopHook: Agent['gate']['stopHook'] = {
  file: (folder) => `${folder}/settings.json`,
  events: ['AfterAgent'],
  inMilliseconds: true,
  // At the time limit it ends only the shell, and then waits for whatever still holds the shell's output.
  wrap: (command) => `exec 2>/dev/null; printf %s "$(${command})"`,
  offSwitch(settings) {
    const { enabled, disabled } = objectOf(settings.hooksConfig)
    if (enabled === false) return 'hooksConfig.enabled'
    // `/hooks disable` lists a hook that has no name by its command.
    return listOf(disabled).some((name) => stringOf(name)?.includes(' gate stop --agent '))
      ? 'hooksConfig.disabled'
      : null
  },
  note: null,
  uncovered: 'Its sub-agents, folders that it does not trust, and its container sandbox.',
  uncheckedEdit,
}
