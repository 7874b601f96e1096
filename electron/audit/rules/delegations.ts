/** A verdict for each sub-agent, from its own work and that of the sub-agents below it. */
import type { Delegation } from '../../../shared/audit.ts'
import { Evidence } from './evidence.ts'
import { namesOnlyProse } from '../read/files.ts'
import { type Cut, isAfter, momentOf, withRelayed, type Entry, type HistoryTurn } from './history.ts'
import type { Ledger } from '../read/ledger.ts'
import type { Mark, SpawnBody } from '../read/steps.ts'
import { judgementOf } from './verdict.ts'

interface Spawn extends Entry {
  step: Mark & SpawnBody
  turn: number
}

/** The steps that decide whose work each sub-agent's is, and the sub-agent of each spawn. */
export interface Handovers {
  spawns: Spawn[]
  /** The copies of the project that were made. */
  copies: (Entry & { turn: number })[]
  childOf: Map<Spawn, Ledger>
}

const noTranscript = {
  verdict: 'unclear',
  rule: 'no-transcript',
  lastEdit: null,
  check: null,
  why: 'Its transcript is missing, so what it did is not known.',
} as const

export function hasDelegated(root: Ledger, children: readonly Ledger[]): boolean {
  return [root, ...withRelayed(root, children)].some(({ delegates }) => delegates)
}

/** `earlier` holds those of the turns before `history`. */
export function handoversOf(
  root: Ledger,
  children: readonly Ledger[],
  history: Iterable<HistoryTurn>,
  earlier?: Handovers,
): Handovers {
  const [spawns, copies] = [earlier?.spawns.slice() ?? [], earlier?.copies.slice() ?? []]
  for (const { number: turn, entries } of hasDelegated(root, children) ? history : [])
    for (const { step, ledger, by } of entries) {
      if (step.kind === 'spawn') spawns.push({ turn, step, ledger, by })
      if (step.kind === 'copy') copies.push({ turn, step, ledger, by })
    }
  return { spawns, copies, childOf: matchChildren(spawns, withRelayed(root, children)) }
}

export function handoversBefore({ spawns, copies, childOf }: Handovers, cut: Cut): Handovers {
  const isBefore = ({ turn }: { turn: number }): boolean => turn < cut.number
  return { spawns: spawns.filter(isBefore), copies: copies.filter(isBefore), childOf }
}

/** Whether each sub-agent is on the same side of the cut as its parent, and as the call that started it. */
export function staysApart({ spawns, childOf }: Handovers, children: readonly Ledger[], cut: Cut): boolean {
  const byId = byIdOf(children)
  const laterCalls = new Set(spawns.flatMap(({ turn, step }) => (turn < cut.number ? [] : step.callId)))
  for (const [{ turn }, child] of childOf) if (turn >= cut.number !== isAfter(child, cut)) return false
  return children.every((child) => {
    const [parent, isLater] = [byId.get(child.parentId), isAfter(child, cut)]
    if (parent && isAfter(parent, cut) !== isLater) return false
    return !isLater || child.spawnCallId === null || laterCalls.has(child.spawnCallId)
  })
}

const byIdOf = (children: readonly Ledger[]): Map<string | null, Ledger> =>
  new Map(children.map((child) => [child.sessionId, child]))

/** Those from the cut on, where `history` begins. */
export function delegationsOf(
  root: Ledger,
  children: readonly Ledger[],
  history: Iterable<HistoryTurn>,
  handovers: Handovers,
  from: Cut,
): Delegation[] {
  const spawns = handovers.spawns
    .filter(({ turn }) => turn >= from.number)
    .map((spawn) => ({ ...spawn, child: handovers.childOf.get(spawn), evidence: new Evidence(root.cwd) }))
  if (spawns.length === 0) return []
  const byId = byIdOf(withRelayed(root, children))
  for (const copy of handoversBefore(handovers, from).copies) for (const { evidence } of spawns) evidence.add(copy)
  // A sub-agent can be resumed, and each spawn answers for the work up to the next one.
  const current = new Map<Ledger, Evidence>()
  for (const { child, evidence } of spawns) if (child && !current.has(child)) current.set(child, evidence)
  let passed = 0
  for (const { entries } of history)
    for (const entry of entries) {
      const spawn = entry.step.kind === 'spawn' ? spawns[passed++] : undefined
      if (spawn?.child) current.set(spawn.child, spawn.evidence)
      if (entry.step.kind === 'copy') for (const { evidence } of spawns) evidence.add(entry)
      let ledger = entry.ledger === root ? undefined : entry.ledger
      for (let depth = 0; ledger && depth < 10; depth++, ledger = byId.get(ledger.parentId))
        current.get(ledger)?.add(entry)
    }

  return spawns.map(({ turn, step, ledger, by, child, evidence }) => {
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
function matchChildren(spawns: Spawn[], children: readonly Ledger[]): Map<Spawn, Ledger> {
  const byId = byIdOf(children)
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
