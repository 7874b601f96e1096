import { level, type Resuming, seenOr } from '../resuming.ts'

export const resuming: Resuming = {
  kept: { none: /^--(auto|pure)$/, one: /^(-m|--model)$/ },
  permissions(seen, recorded) {
    // Which of its agents runs, such as the one that only plans, can change with each message.
    const had = recorded ?? []
    const orPick = seenOr(level('settings', ...had), level('run', ...had, '--auto'))
    return orPick(seen && { ...seen, flags: [...had, ...seen.flags] }, null)
  },
  headless: (sessionId, flags) => ['opencode', 'run', '--session', sessionId, ...flags],
  inTerminal: (sessionId, flags, message) =>
    message === undefined
      ? ['opencode', '--session', sessionId, ...flags]
      : ['opencode', 'run', '--session', sessionId, ...flags, '--', message],
  home: { variable: 'XDG_DATA_HOME', usual: '/.local/share', below: /\/opencode\/opencode\.db$/ },
}
