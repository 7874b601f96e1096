/** Claude Code records its permission mode with each prompt. Its lists of tools are only on its command line. */
import { afterDashes, asItReads, type Choice, level, type Resuming } from '../resuming.ts'

const kept = {
  none: /^--(restricted|bare|safe-mode|strict-mcp-config|disable-slash-commands|no-chrome)$/,
  one: /^--(settings|setting-sources|agents?|model|max-turns|max-budget-usd|plugin-dir)$/,
  many: /^--((dis)?allowed(Tools|-tools)|tools|add-dir|mcp-config)$/,
}
const mode = (name: string): string[] => ['--permission-mode', name]

export const resuming: Resuming = {
  kept,
  permissions(seen, recorded) {
    // With no mode named, it would start in auto mode.
    const had = recorded ?? mode('default')
    if (recorded && seen?.certain) return { flags: [...recorded, ...seen.flags] }
    const first: Choice = recorded
      ? {
          id: 'recorded',
          label: 'Its recorded mode',
          detail: `It ran in ${recorded[1]} mode. Tools that its command line allowed or denied are not known.`,
          flags: recorded,
        }
      : level('settings', ...had)
    const more = [
      level('edit', ...mode('acceptEdits')),
      level('run', ...mode('acceptEdits'), '--allowedTools', 'Bash'),
      ...asItReads(seen && { ...seen, flags: seen.flags.length > 0 ? [...had, ...seen.flags] : [] }),
    ]
    return { choices: [first, ...more] }
  },
  headless: (sessionId, flags) => ['claude', '-p', '--resume', sessionId, ...flags],
  inTerminal: (sessionId, flags, message) => ['claude', '--resume', sessionId, ...flags, ...afterDashes(message)],
  home: { variable: 'CLAUDE_CONFIG_DIR', usual: '/.claude', below: /\/projects\/[^/]+\/[^/]+$/ },
}

export function recordedPermissions(name: string): string[] | null {
  return /^[a-z]+$/i.test(name) ? mode(name) : null
}
