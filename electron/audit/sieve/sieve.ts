/** A need, laid out as a chain of look-ups in one array. Walking the tree itself costs as much as the search that it saves. */
import type { Need } from './needs.ts'
import type { Trigrams } from './trigrams.ts'

const met = -1
const unmet = -2

export class Sieve {
  /** Four numbers for each look-up: its entry, its kinds, and the place to go on from if found and if not. */
  readonly #steps: Int32Array
  readonly #start: number

  constructor(need: Need) {
    const steps: number[] = []
    const layOut = (part: Need, ifMet: number, ifUnmet: number): number => {
      if ('all' in part) return part.all.reduceRight((next, each) => layOut(each, next, ifUnmet), ifMet)
      if ('any' in part) return part.any.reduceRight((next, each) => layOut(each, ifMet, next), ifUnmet)
      return steps.push(part.entry, part.kinds, ifMet, ifUnmet) - 4
    }
    this.#start = layOut(need, met, unmet)
    this.#steps = Int32Array.from(steps)
  }

  passes(text: Trigrams): boolean {
    const steps = this.#steps
    let place = this.#start
    while (place >= 0) {
      const found = (text[steps[place] ?? 0] ?? 0) & (steps[place + 1] ?? 0)
      place = steps[found === 0 ? place + 3 : place + 2] ?? met
    }
    return place === met
  }
}
