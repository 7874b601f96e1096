/** Where a stored record names a machine, and the same record under that machine's new name. */
import { agentKinds } from '../../../shared/vocabulary.ts'
import type { Renames } from './roster.ts'

const agentId = new RegExp(`^(.+?)/(${agentKinds.join('|')})/(.*)$`, 's')
const shelfOfMachine = /^(folds\/|last-known\/)(.+)$/s
const keyedByMachine = /^(?:last-known|alerts\/\w+\/machines)$/
/** An alert's key is words and colons. These end in a machine's name, or have it before their last part. */
const alertOfMachine = /^(?:machine|machine-not-visible|died|batch:\w+|failed:[\w-]+:login):/

/** Null for what is no agent's id. A machine's name can hold a slash. */
export function partsOfId(id: string): { machine: string; kind: string; sessionId: string } | null {
  const [, machine, kind, sessionId] = agentId.exec(id) ?? []
  return machine && kind && sessionId !== undefined ? { machine, kind, sessionId } : null
}

export function relabelShelf(shelf: string, renames: Renames): string {
  return shelf.replace(shelfOfMachine, (_, start: string, name: string) => start + (renames.get(name) ?? name))
}

export function relabelKey(shelf: string, key: string, renames: Renames): string {
  if (keyedByMachine.test(shelf)) return renames.get(key) ?? key
  return shelf.startsWith('alerts/') ? relabelAlertKey(key, renames) : relabelId(key, renames)
}

/** A damaged value stays as it is. */
export function relabelValue(json: string, renames: Renames): string {
  function relabel(this: { type?: unknown }, field: string, value: unknown): unknown {
    if (typeof value !== 'string') return value
    if (field === 'machine' || (field === 'id' && this.type === 'machine')) return renames.get(value) ?? value
    return field === 'key' || field === 'group' ? relabelAlertKey(value, renames) : relabelId(value, renames)
  }
  try {
    return JSON.stringify(JSON.parse(json), relabel)
  } catch {
    return json
  }
}

function relabelId(text: string, renames: Renames): string {
  const machine = partsOfId(text)?.machine ?? ''
  return (renames.get(machine) ?? machine) + text.slice(machine.length)
}

function relabelAlertKey(key: string, renames: Renames): string {
  const start = alertOfMachine.exec(key)?.[0] ?? ''
  const rest = key.slice(start.length)
  const [from, to] = renames.entries().find(([name]) => start && `${rest}:`.startsWith(`${name}:`)) ?? []
  const parts = (from === undefined ? rest : rest.slice(from.length)).split(':')
  return start + (to ?? '') + parts.map((part) => relabelId(part, renames)).join(':')
}
