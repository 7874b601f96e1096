import { level, type Resuming, seenOr } from '../resuming.ts'

const kept = {
  none: /^(-[ys]|--(yolo|sandbox|skip-trust))$/,
  one: /^(-m|--(approval-mode|model))$/,
  many: /^(-e|--((admin-)?policy|allowed-tools|allowed-mcp-server-names|extensions|include-directories))$/,
}

export const resuming: Resuming = {
  kept,
  permissions: seenOr(
    level('settings', '--approval-mode', 'default'),
    level('edit', '--approval-mode', 'auto_edit'),
    level('run', '--approval-mode', 'yolo'),
  ),
  headless: (sessionId, flags) => ['gemini', '--resume', sessionId, ...flags],
  inTerminal: (sessionId, flags, message) => [
    'gemini',
    '--resume',
    sessionId,
    ...flags,
    ...(message === undefined ? [] : [`--prompt-interactive=${message}`]),
  ],
  home: { variable: 'GEMINI_CLI_HOME', usual: '', below: /\/\.gemini\/tmp\/[^/]+\/chats\/[^/]+$/ },
}
