/** Keeps the finished turns of a very long session compressed, at a tenth of the memory. They read as before. */
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Fold } from './fold.ts'

/** In turns. Shorter sessions, which are nearly all, are left as they are. */
export const longSession = 2000
const turnsInBlock = 100

type Bulk = Record<string, unknown>

interface Place {
  block: Uint8Array
  index: number
}

const place = Symbol('place')

/** Turns are read in order, so one open block is enough. */
let open: { block: Uint8Array; bulks: Bulk[] } | null = null

function bulkAt({ block, index }: Place): Bulk | undefined {
  if (open?.block !== block) open = { block, bulks: JSON.parse(inflateRawSync(block).toString()) as Bulk[] }
  return open.bulks[index]
}

/** Makes a function that gives copies of some items, in which these fields are read from one compressed block. */
function packerOf<Item extends object>(fields: (keyof Item & string)[]): (items: Item[]) => Item[] {
  const getters: PropertyDescriptorMap = {}
  for (const field of fields)
    getters[field] = {
      enumerable: true,
      get(this: { [place]: Place }) {
        return bulkAt(this[place])?.[field]
      },
    }
  return (items) => {
    const bulks = items.map((item) => Object.fromEntries(fields.map((field) => [field, item[field]])))
    // A copy, since zlib's result holds on to a larger buffer.
    const block = new Uint8Array(deflateRawSync(JSON.stringify(bulks), { level: 1 }))
    return items.map((item, index) => {
      const rest = Object.fromEntries(Object.entries(item).filter(([field]) => !(field in getters)))
      return Object.defineProperties(rest, { ...getters, [place]: { value: { block, index } } }) as Item
    })
  }
}

const packTurns = packerOf<Fold['ledger']['turns'][number]>(['prompt', 'steps'])
const packNotes = packerOf<Fold['notes']['turns'][number]>(['replies'])

/** Call between pieces. A packed turn can't be changed, so the newest stay as they are, and so does one with an open call. */
export function packFinished({ ledger, notes }: Fold): void {
  if (ledger.turns.length < longSession) return
  packOld(ledger.turns, packTurns, new Set(ledger.calls.map(({ turn }) => turn)))
  packOld(notes.turns, packNotes, new Set())
}

function packOld<Item extends object>(items: Item[], pack: (items: Item[]) => Item[], spared: Set<number>): void {
  let from = items.findLastIndex((item) => place in item) + 1
  for (; from + turnsInBlock < items.length; from += turnsInBlock)
    for (const [index, item] of pack(items.slice(from, from + turnsInBlock)).entries())
      if (!spared.has(from + index)) items[from + index] = item
}
