/** Lays a whole session out on a strip of fixed width, so that drawing it costs the same at any length. */
import type { Cycle, TimelineItem } from '../../shared/audit.ts'

export const stripWidth = 1000
const columns = 160

const lanes = ['prompt', 'edit', 'check', 'claim', 'commit', 'sub-agent', 'compaction'] as const
export type Lane = (typeof lanes)[number]

/** From least to most worth seeing: where items share a column, the last of these is drawn. */
const weights = ['quiet', 'good', 'warn', 'bad'] as const
export type Weight = (typeof weights)[number]

function laneOf({ kind }: TimelineItem): Lane {
  return kind === 'complaint' ? 'prompt' : kind
}

function weightOf({ kind, outcome }: TimelineItem): Weight {
  if (kind === 'complaint' || outcome === 'failed' || outcome === 'contradicted') return 'bad'
  if (outcome === 'passed' || outcome === 'verified') return 'good'
  return outcome === 'unverified' ? 'warn' : 'quiet'
}

export interface Strip {
  /** Those with anything in them. */
  lanes: Lane[]
  marks: { lane: Lane; weight: Weight; xs: number[] }[]
  /** From each claim to the complaint that answered it. */
  cycles: { from: number; to: number }[]
}

/** Items are spaced by their order and not their time, since one idle night would leave no room for the rest. */
function columnAt(index: number, length: number): number {
  return Math.floor(((index + 0.5) / length) * Math.min(columns, length))
}

/** The item behind the mark that is nearest to a share of the strip's width. */
export function itemNear(items: TimelineItem[], lane: Lane, share: number): TimelineItem | undefined {
  const column = Math.floor(share * Math.min(columns, items.length))
  const distance = (index: number): number => Math.abs(columnAt(index, items.length) - column)
  const rank = (item: TimelineItem): number => weights.indexOf(weightOf(item))
  return [...items.entries()]
    .filter(([, item]) => laneOf(item) === lane)
    .sort(([a, one], [b, other]) => distance(a) - distance(b) || rank(other) - rank(one))[0]?.[1]
}

export function layOut(items: TimelineItem[], cycles: Cycle[]): Strip {
  const count = Math.min(columns, items.length)
  const xOf = (column: number): number => Math.round(((column + 0.5) / count) * stripWidth)

  const heaviest = new Map(lanes.map((lane) => [lane, new Map<number, number>()]))
  const claims = new Map<number, number>()
  const turnStarts = new Map<number, number>()
  items.forEach((item, index) => {
    const column = columnAt(index, items.length)
    const lane = heaviest.get(laneOf(item))
    lane?.set(column, Math.max(lane.get(column) ?? 0, weights.indexOf(weightOf(item))))
    if (item.kind === 'claim') claims.set(item.turn, column)
    if (!turnStarts.has(item.turn)) turnStarts.set(item.turn, column)
  })

  return {
    lanes: lanes.filter((lane) => heaviest.get(lane)?.size),
    marks: [...heaviest].flatMap(([lane, found]) =>
      weights.map((weight, rank) => ({
        lane,
        weight,
        xs: [...found].filter(([, top]) => top === rank).map(([column]) => xOf(column)),
      })),
    ),
    cycles: cycles.flatMap(({ claimTurn, complaintTurn }) => {
      const [from, to] = [claims.get(claimTurn), turnStarts.get(complaintTurn)]
      return from === undefined || to === undefined ? [] : [{ from: xOf(from), to: xOf(to) }]
    }),
  }
}
