/** A verdict for each sub-agent, from its own work and that of the sub-agents below it. */
import type { Delegation } from '../../shared/audit.ts'
import { Evidence } from './evidence.ts'
import { momentOf, type Entry, type HistoryTurn } from './history.ts'
import type { Ledger } from './ledger.ts'
import type { Mark, SpawnBody } from './steps.ts'

export function delegationsOf(root: Ledger, children: readonly Ledger[], history: HistoryTurn[]): Delegation[] {
  const byId = new Map(children.map((child) => [child.sessionId, child]))
  const spawns = history.flatMap(({ number, entries }) =>
    entries.flatMap(({ step, ledger, by }) => (step.kind === 'spawn' ? [{ turn: number, step, ledger, by }] : [])),
  )
  const childOf = matchChildren(spawns, children, byId)
  const ofSpawn = new Map<Entry['step'], Evidence>()
  // A sub-agent can be resumed, and each spawn answers for the work up to the next one.
  const current = new Map<Ledger, Evidence>()
  for (const { step } of spawns) {
    const child = childOf.get(step)
    const evidence = new Evidence(root.cwd)
    ofSpawn.set(step, evidence)
    if (child && !current.has(child)) current.set(child, evidence)
  }
  for (const { entries } of spawns.length > 0 ? history : [])
    for (const entry of entries) {
      const [child, evidence] = [childOf.get(entry.step), ofSpawn.get(entry.step)]
      if (child && evidence) current.set(child, evidence)
      let ledger = entry.ledger === root ? undefined : entry.ledger
      for (let depth = 0; ledger && depth < 10; depth++, ledger = byId.get(ledger.parentId))
        current.get(ledger)?.add(entry)
    }

  return spawns.map(({ turn, step, ledger, by }) => {
    const child = childOf.get(step)
    const evidence = ofSpawn.get(step)
    return {
      ...momentOf(step, ledger, by),
      turn,
      agent: step.agent ?? child?.name ?? null,
      task: step.task,
      sessionId: child?.sessionId ?? null,
      ...(evidence?.lastEdit ? evidence.judge() : { verdict: 'no-edits' as const }),
    }
  })
}

const readsOnly =
  /^\W*(?:explor|find|search|research|review|read|look|investigat|analy[sz]|plan|design|locate|summari)/i

/** What a sub-agent whose transcript is missing was asked to do, if that bears on a verdict. */
export function unseenRole({ sessionId, agent, task }: Delegation): 'changes' | 'checks' | null {
  if (sessionId !== null || readsOnly.test(agent ?? '') || readsOnly.test(task)) return null
  const opening = task.slice(0, 60).replaceAll('_', ' ')
  if (/\b(implement|fix|refactor|migrate|add|update|write|create|rename|remove|port)\b/i.test(opening)) return 'changes'
  return /\b(run|test|verify|validate)\b/i.test(opening) ? 'checks' : null
}

/** By the ids that either side recorded, and otherwise by who started next: a log's redaction can damage an id. */
function matchChildren(
  spawns: { step: Mark & SpawnBody; ledger: Ledger }[],
  children: readonly Ledger[],
  byId: Map<string | null, Ledger>,
): Map<Entry['step'], Ledger> {
  const byCall = new Map(children.map((child) => [child.spawnCallId, child]))
  const matched = new Map<Entry['step'], Ledger>()
  for (const { step } of spawns) {
    const child = (step.childId === null ? undefined : byId.get(step.childId)) ?? byCall.get(step.callId)
    if (child) matched.set(step, child)
  }
  const taken = new Set(matched.values())
  const free = children.filter((child) => !taken.has(child)).sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
  for (const { step, ledger } of spawns) {
    if (matched.has(step)) continue
    const index = free.findIndex((child) => child.parentId === ledger.sessionId && (child.startedAt ?? 0) >= step.at)
    const [child] = index < 0 ? [] : free.splice(index, 1)
    if (child) matched.set(step, child)
  }
  return matched
}
