/** Works out from a regular expression which trigrams a text must have for it to match. */
import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp'
import { after, anywhere, kindOf } from './trigrams.ts'

/** One of the `kinds` must be in that entry of the text's trigrams. */
export interface Trigram {
  entry: number
  kinds: number
}

export type Need = Trigram | { all: Need[] } | { any: Need[] }

const anyKind = -1
/** A trigram that can start in more ways than this is too likely to be worth looking up. */
const mostStarts = 4

export function needOf(expression: RegExp): Need {
  return eitherOf(parseRegExpLiteral(expression).pattern, [])
}

/** `before` are the kinds that can stand at the places just before it. */
function eitherOf({ alternatives }: { alternatives: AST.Alternative[] }, before: number[]): Need {
  return { any: alternatives.map(({ elements }) => sequenceOf(elements, before)) }
}

function sequenceOf(elements: AST.Element[], before: number[]): Need {
  const trigrams: Need[] = []
  const groups: Need[] = []
  // The kinds that can stand at each place of a stretch whose length is fixed.
  let stretch = [...before]
  const endStretch = (): void => {
    trigrams.push(...needsOfStretch(stretch))
    stretch = []
  }
  for (const element of elements) {
    const part = element.type === 'Quantifier' ? element.element : element
    const [least, most] = element.type === 'Quantifier' ? [element.min, element.max] : [1, 1]
    if (part.type === 'Assertion') {
      if (least > 0 && 'alternatives' in part && !part.negate) groups.push(eitherOf(part, []))
    } else if (least === 0 || part.type === 'Backreference') endStretch()
    else if (part.type === 'Group' || part.type === 'CapturingGroup') {
      groups.push(eitherOf(part, stretch.slice(-2)))
      endStretch()
    } else {
      const kinds = kindsOf(part)
      if (kinds !== anyKind) stretch.push(kinds)
      if (kinds === anyKind || most > 1) endStretch()
      // The last of the repeats stands next to what follows.
      if (kinds !== anyKind && most > 1) stretch.push(kinds)
    }
  }
  endStretch()
  // The end of a stretch is what its siblings in a group do not share, so it is looked up first.
  return { all: [...trigrams.reverse(), ...groups] }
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

function needsOfStretch(stretch: number[]): Need[] {
  const needs: Need[] = []
  for (let place = 0; place < Math.max(1, stretch.length - 2); place++) {
    const [firsts, seconds] = [membersOf(stretch[place] ?? 0), membersOf(stretch[place + 1] ?? 0)]
    const starts = firsts.length * seconds.length
    if (starts === 0 || starts > mostStarts) continue
    const kinds = stretch[place + 2] ?? anyKind
    needs.push({ any: firsts.flatMap((first) => seconds.map((second) => ({ entry: after(first, second), kinds }))) })
  }
  return needs.length > 0 ? needs : stretch.map((kinds) => ({ entry: anywhere, kinds }))
}

function membersOf(kinds: number): number[] {
  const members: number[] = []
  for (let rest = kinds; rest !== 0; rest &= rest - 1) members.push(31 - Math.clz32(rest & -rest))
  return members
}
