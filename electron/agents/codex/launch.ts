/** Tells Codex's terminals and servers from the helpers that share their name. */
import type { ProcessInfo } from '../../../shared/observation.ts'
import { argumentsOf } from '../launch.ts'

export interface CodexProcess {
  process: ProcessInfo
  /** A `daemon` runs the sessions of terminals; a `server` those of an editor or the desktop app. */
  role: 'terminal' | 'headless' | 'daemon' | 'server'
  words: string[]
}

const program = /(^|\/)codex(\.js|\.exe|-(x86_64|aarch64)[\w-]*)?$/
const helperNames = /^(\S*\/)?(codex-(linux-sandbox|execve-wrapper|code-mode)\S*|apply_?patch)(\s|$)/
const helpers =
  /^(login|logout|mcp|sandbox|debug|apply|a|completion|features|cloud|(un)?archive|update|plugin|doctor|help|exec-server|responses-api-proxy|stdio-to-uds|--codex-run-as-\S+|-V|--version|-h|--help)$/
const takesValue = /^(-[cmpsaCi]|--(config|model|profile|sandbox|ask-for-approval|cd|image|enable|disable|add-dir))$/

export function codexProcess(process: ProcessInfo): CodexProcess | null {
  const words = helperNames.test(process.args) ? null : argumentsOf(process, program)
  if (words === null) return null
  const unbound = words.filter((_, index) => !takesValue.test(words[index - 1] ?? ''))
  const command = unbound.find((word) => helpers.test(word) || !word.startsWith('-')) ?? ''
  if (helpers.test(command)) return null
  if (/^(app|mcp)-server$/.test(command)) {
    if (/^(daemon|proxy)$/.test(words[words.indexOf(command) + 1] ?? '')) return null
    return { process, words, role: words.includes('--managed-daemon') ? 'daemon' : 'server' }
  }
  return { process, words, role: /^(exec|e|review)$/.test(command) ? 'headless' : 'terminal' }
}
