/** A verdict for each sub-agent, from its own work and that of the sub-agents below it. */
import type { Delegation } from '../../../shared/audit.ts'
import { Evidence } from './evidence.ts'
import { namesOnlyProse } from '../read/files.ts'
import { momentOf, withRelayed, type Entry, type HistoryTurn } from './history.ts'
import type { Ledger } from '../read/ledger.ts'
import type { Mark, SpawnBody } from '../read/steps.ts'
import { judgementOf } from './verdict.ts'

interface Spawn extends Entry {
  step: Mark & SpawnBody
  turn: number
  evidence: Evidence
}

const noTranscript = {
  verdict: 'unclear',
  rule: 'no-transcript',
  lastEdit: null,
  check: null,
  why: 'Its transcript is missing, so what it did is not known.',
} as const

export function delegationsOf(
  root: Ledger,
  transcribed: readonly Ledger[],
  history: Iterable<HistoryTurn>,
): Delegation[] {
  const children = withRelayed(root, transcribed)
  if (![root, ...children].some(({ delegates }) => delegates)) return []
  const byId = new Map(children.map((child) => [child.sessionId, child]))
  const spawns: Spawn[] = []
  for (const { number: turn, entries } of history)
    for (const { step, ledger, by } of entries)
      if (step.kind === 'spawn') spawns.push({ turn, step, ledger, by, evidence: new Evidence(root.cwd) })
  const childOf = matchChildren(spawns, children, byId)
  // A sub-agent can be resumed, and each spawn answers for the work up to the next one.
  const current = new Map<Ledger, Evidence>()
  for (const spawn of spawns) {
    const child = childOf.get(spawn)
    if (child && !current.has(child)) current.set(child, spawn.evidence)
  }
  let passed = 0
  for (const { entries } of history)
    for (const entry of entries) {
      const spawn = entry.step.kind === 'spawn' ? spawns[passed++] : undefined
      const child = spawn && childOf.get(spawn)
      if (child) current.set(child, spawn.evidence)
      if (entry.step.kind === 'copy') for (const { evidence } of spawns) evidence.add(entry)
      let ledger = entry.ledger === root ? undefined : entry.ledger
      for (let depth = 0; ledger && depth < 10; depth++, ledger = byId.get(ledger.parentId))
        current.get(ledger)?.add(entry)
    }

  return spawns.map((spawn) => {
    const { turn, step, ledger, by, evidence } = spawn
    const child = childOf.get(spawn)
    return {
      ...momentOf(step, ledger, by),
      turn,
      agent: step.agent ?? child?.name ?? null,
      task: step.task,
      sessionId: child?.sessionId ?? null,
      ...(evidence.lastEdit
        ? judgementOf(evidence.forWork())
        : child
          ? { verdict: 'no-edits' as const }
          : noTranscript),
    }
  })
}

const readsOnly =
  /^\W*(?:[\w ]{1,30}: )?(?:explor|find|search|research|review|read|look|investigat|analy[sz]|plan|design|locate|summari)/i

const writesProse =
  /^\W*(?:[\w ]{1,30}: )?\w+ (?:\S+ ){0,3}(?:docs?|documentation|readme|changelog|plan|notes|design|spec)\W*$/i

/** What a sub-agent whose transcript is missing was asked to do, if that bears on a verdict. */
export function unseenRole({ sessionId, agent, task }: Delegation): 'changes' | 'checks' | null {
  if (namesOnlyProse(task) || writesProse.test(task)) return null
  if (sessionId !== null || readsOnly.test(agent ?? '') || readsOnly.test(task)) return null
  const opening = task.slice(0, 60).replaceAll('_', ' ')
  if (/(?<!\S)(implement|fix|refactor|migrate|add|update|write|create|rename|remove|port)\s/i.test(opening))
    return 'changes'
  return /(?<!\S)(run|test|verify|validate)\s/i.test(opening) ? 'checks' : null
}

/** By the ids that either side recorded, and otherwise by who started next: a log's redaction can damage an id. */
function matchChildren(
  spawns: Spawn[],
  children: readonly Ledger[],
  byId: Map<string | null, Ledger>,
): Map<Spawn, Ledger> {
  const byCall = new Map(children.map((child) => [child.spawnCallId, child]))
  const matched = new Map<Spawn, Ledger>()
  for (const spawn of spawns) {
    const { step } = spawn
    const child = byCall.get(step.callId) ?? (step.childId === null ? undefined : byId.get(step.childId))
    if (child) matched.set(spawn, child)
  }
  const taken = new Set(matched.values())
  const free = children.filter((child) => !taken.has(child)).sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
  for (const spawn of spawns.filter((each) => !matched.has(each))) {
    const { step, ledger } = spawn
    const index = free.findIndex((child) => child.parentId === ledger.sessionId && (child.startedAt ?? 0) >= step.at)
    const [child] = index < 0 ? [] : free.splice(index, 1)
    if (child) matched.set(spawn, child)
  }
  return matched
}
