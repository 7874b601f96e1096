/** Tells a Claude Code session's process from the helpers that share its name. */
import type { ProcessInfo } from '../../../shared/observation.ts'
import { argumentsOf } from '../launch.ts'
import { oncePer } from '../once-per.ts'

const program = /(^|\/)claude(\.exe|-code)?$|\/claude-(code|agent-sdk)\/cli\.m?js$|\/claude\/versions\/\d[^/]*$/
const helpers =
  /^(daemon|bg-[a-z-]+|--bg-[a-z-]+|mcp|plugins?|config|doctor|update|upgrade|install|auth|setup-token|agents|attach|logs|remote-control|--ripgrep|--chrome-native-host|--claude-in-chrome-mcp|--mcp-cli|-v|--version|-h|--help)$/
/** The binary also serves as its own search tools, under their names. */
const embedded = /^(\S*\/)?(rg|ugrep|bfs)(\s|$)/

export function isClaude(process: ProcessInfo): boolean {
  return argumentsOf(process, program) !== null
}

/** Null for anything but a session. A daemon's spare may have become one, which only its pid file can show. */
export const sessionArguments = oncePer((process: ProcessInfo): string[] | null => {
  const words = embedded.test(process.args) ? null : argumentsOf(process, program)
  return words === null || helpers.test(words[0] ?? '') ? null : words
})

export function optionOf(words: string[], name: RegExp): string | null {
  const split = words.flatMap((word) => (word.startsWith('--') ? word.split('=') : word))
  const index = split.findIndex((word) => name.test(word))
  return index < 0 ? null : (split[index + 1] ?? null)
}
