/** A shadow environment is a container that holds a snapshot of local repositories, uncommitted changes included. */
import type { Copy, Tool } from '../../../shared/events.ts'
import { type JsonObject, listOf, stringOf } from '../../../shared/json.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'

const exec = /\bamplifier-shadow\s+exec(?:\s+(?:-t|--timeout)[ =]\d+)?\s+["']?([^\s"']+)/
const containerExec = /\b(?:docker|podman)\s+exec\s[^\n;&|]{0,300}?(?<![\w/=-])(shadow-[\w.-]+)/
const takesCopy = /\bamplifier-shadow\s+(create|add-source|inject)\s([^;&|]*)/

/** A container is named `shadow-<id>`, and an id that nobody chose begins with `shadow-` too. */
const nameOf = (id: string): string => id.replace(/^(shadow-)+/, '').slice(0, 100)

/** A command of the `shadow` tool, as the program would take it, so that both are read alike. */
export function shadowCommand(id: string, command: string): Tool {
  const whole = shellCommand(['amplifier-shadow', 'exec', id, command])
  return { kind: 'shell', command: whole, cwd: null, inCopy: nameOf(id) }
}

/** The shadow in which a shell command runs something. */
export function shadowOf(command: string): string | undefined {
  const id = (exec.exec(command) ?? containerExec.exec(command))?.[1]
  return id === undefined ? undefined : nameOf(id)
}

/** What a successful call of the `shadow` tool put into a shadow. With no local source, it holds none of the edits. */
export function copiedByTool(input: JsonObject, output: JsonObject): Copy | null {
  const id = stringOf(output.shadow_id) ?? stringOf(input.shadow_id)
  if (id === null) return null
  const name = nameOf(id)
  if (input.operation === 'inject') return { name, only: [stringOf(input.host_path) ?? ''] }
  if (!/^(create|add-source|sync-source)$/.test(stringOf(input.operation) ?? '')) return null
  return listOf(input.local_sources).length > 0 ? { name } : { name, only: [] }
}

/** The same for the program, which prints the id of a shadow that it has made. */
export function copiedByCommand(command: string, printed: string, succeeded: boolean): Copy | null {
  const [, action, rest = ''] = takesCopy.exec(command) ?? []
  if (action === undefined) return null
  const [first, file = ''] = rest.replaceAll(/["']/g, '').trim().split(/\s+/)
  const asked = action === 'create' ? /(?:^|\s)(?:-n|--name)[ =]["']?([^\s"']+)/.exec(rest)?.[1] : first
  // A check in the same command may be what failed.
  const id = /^ *ID: (\S+)/m.exec(printed)?.[1] ?? (succeeded || exec.test(command) ? asked : undefined)
  if (!id) return null
  const name = nameOf(id)
  if (action === 'inject') return { name, only: [file] }
  return /(?:^|\s)(?:-l|--local)\b/.test(rest) ? { name } : { name, only: [] }
}
