/** Works out from a regular expression which trigrams a text must have for it to match. */
import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp'
import { after, anywhere, kindOf, type Trigrams } from './trigrams.ts'

/** One of the `kinds` must be in that entry of the text's trigrams. */
interface Trigram {
  entry: number
  kinds: number
}

/** One way to match. It needs all of its trigrams, and all of its groups. */
interface Way {
  trigrams: Trigram[]
  groups: Needs[]
}

/** Any one of these will do. */
export type Needs = Way[]

const anyKind = -1

export function needsOf(expression: RegExp): Needs {
  return waysOf(parseRegExpLiteral(expression).pattern)
}

export function areMet(needs: Needs, text: Trigrams): boolean {
  for (const way of needs) if (isOpen(way, text)) return true
  return false
}

function isOpen({ trigrams, groups }: Way, text: Trigrams): boolean {
  for (const { entry, kinds } of trigrams) if (((text[entry] ?? 0) & kinds) === 0) return false
  for (const group of groups) if (!areMet(group, text)) return false
  return true
}

function waysOf({ alternatives }: { alternatives: AST.Alternative[] }): Needs {
  return alternatives.map(({ elements }) => {
    const way: Way = { trigrams: [], groups: [] }
    // The kinds that can stand at each place of a stretch whose length is fixed.
    let stretch: number[] = []
    const endStretch = (): void => {
      way.trigrams.push(...trigramsIn(stretch))
      stretch = []
    }
    for (const element of elements) {
      const part = element.type === 'Quantifier' ? element.element : element
      const [least, most] = element.type === 'Quantifier' ? [element.min, element.max] : [1, 1]
      if (part.type === 'Assertion') {
        if (least > 0 && 'alternatives' in part && !part.negate) way.groups.push(waysOf(part))
      } else if (least === 0 || part.type === 'Backreference') endStretch()
      else if (part.type === 'Group' || part.type === 'CapturingGroup') {
        endStretch()
        way.groups.push(waysOf(part))
      } else {
        const kinds = kindsOf(part)
        if (most > 1 || kinds === anyKind) {
          stretch.push(kinds)
          endStretch()
        }
        if (kinds !== anyKind) stretch.push(kinds)
      }
    }
    endStretch()
    return way
  })
}

function kindsOf(node: AST.Node): number {
  // A character beyond the first 65,536 takes two places in a string.
  if (node.type === 'Character') return node.value > 0xffff ? anyKind : 1 << kindOf(node.value)
  if (node.type === 'CharacterSet' && node.kind === 'digit' && !node.negate) return 1 << kindOf(0x30)
  if (node.type === 'CharacterClass' && !node.negate)
    return node.elements.map(kindsOf).reduce((all, kinds) => all | kinds, 0)
  if (node.type !== 'CharacterClassRange' || node.max.value > 127) return anyKind
  let kinds = 0
  for (let code = node.min.value; code <= node.max.value; code++) kinds |= 1 << kindOf(code)
  return kinds
}

function trigramsIn(stretch: number[]): Trigram[] {
  const only = stretch.map((kinds) => ((kinds & (kinds - 1)) === 0 ? 31 - Math.clz32(kinds) : undefined))
  const found = only.flatMap((first, place) => {
    const second = only[place + 1]
    const isCovered = place + 2 === only.length && only[place - 1] !== undefined
    if (first === undefined || second === undefined || isCovered) return []
    return { entry: after(first, second), kinds: stretch[place + 2] ?? anyKind }
  })
  return found.length > 0 ? found : stretch.map((kinds) => ({ entry: anywhere, kinds }))
}
