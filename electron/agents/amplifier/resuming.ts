/** Amplifier's rights come from its bundle, which it saves with the session and loads again. */
import type { Resuming } from '../resuming.ts'

export const resuming: Resuming = {
  kept: {},
  permissions: () => ({ flags: [] }),
  headless: (sessionId) => ['amplifier', 'run', '--resume', sessionId],
  inTerminal: (sessionId, _, message) =>
    message === undefined
      ? ['amplifier', 'session', 'resume', sessionId]
      : ['amplifier', 'run', '--resume', sessionId, '--', message],
  home: { variable: 'AMPLIFIER_HOME', usual: '/.amplifier', below: /\/projects\/[^/]+\/sessions\/[^/]+\/[^/]+$/ },
}
