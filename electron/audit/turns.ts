/** A ledger's turns. Old ones are seldom changed, and are kept compressed in a tenth of the memory. */
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { PromptReading } from './language/prompt.ts'
import type { Reaction } from './language/reaction.ts'
import type { Mark, Step } from './steps.ts'

export interface LedgerTurn extends Mark {
  /** Null for work that came before any prompt, as in a session that continues another. */
  prompt: PromptReading | null
  promptId: string | null
  /** How the agent's first words took the prompt. Absent until it has spoken. */
  reaction?: Reaction | null
  endedAt: number
  steps: Step[]
  llmCalls: number
  agentSpawns: number
  compactions: number
  shellCommands: number
}

export interface Turns {
  /** The oldest turns. Every pack but the last has `packSize` of them. */
  packs: string[]
  packedTurns: number
  /** Those that follow the packed ones. The latest turn is always here. */
  recentTurns: LedgerTurn[]
}

const packSize = 64

function packed(turns: LedgerTurn[]): string {
  return deflateRawSync(JSON.stringify(turns), { level: 3 }).toString('base64')
}

function unpacked(pack: string): LedgerTurn[] {
  // It is what `packed` made; the store drops folds of another version.
  return JSON.parse(inflateRawSync(Buffer.from(pack, 'base64')).toString()) as LedgerTurn[]
}

export function turnsFrom(recentTurns: LedgerTurn[]): Turns {
  return { packs: [], packedTurns: 0, recentTurns }
}

export function turnCount({ packedTurns, recentTurns }: Turns): number {
  return packedTurns + recentTurns.length
}

/** Packed turns come as copies, one pack at a time. */
export function* eachTurn({ packs, recentTurns }: Turns): Generator<LedgerTurn, undefined> {
  for (const pack of packs) yield* unpacked(pack)
  yield* recentTurns
}

/** `index` counts from 0, over all turns. */
export function changeTurn(turns: Turns, index: number, change: (turn: LedgerTurn) => void): void {
  const recent = turns.recentTurns[index - turns.packedTurns]
  if (recent) return change(recent)
  const place = Math.floor(index / packSize)
  const pack = turns.packs[place]
  const all = pack === undefined ? [] : unpacked(pack)
  const turn = all[index % packSize]
  if (!turn) return
  change(turn)
  turns.packs[place] = packed(all)
}

export function packOldTurns(turns: Turns): void {
  const old = turns.recentTurns.splice(0, turns.recentTurns.length - 1)
  if (old.length === 0) return
  const unfilled = turns.packedTurns % packSize === 0 ? undefined : turns.packs.pop()
  turns.packedTurns += old.length
  if (unfilled !== undefined) old.unshift(...unpacked(unfilled))
  while (old.length > 0) turns.packs.push(packed(old.splice(0, packSize)))
}
