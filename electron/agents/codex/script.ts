/** In code mode the model calls its tools from JavaScript. This finds the calls by parsing it; nothing is run. */
import type * as Acorn from 'acorn'
import type { AnyNode } from 'acorn'
import type * as Walk from 'acorn-walk'
import { isObject, type JsonObject, listOf } from '../../../shared/json.ts'

export interface ScriptCall {
  name: string
  /** As far as it is spelt out in the script. A patch is given as `input`. */
  input: JsonObject
}

/** The values that each name takes: one for a constant, several for the variable of a loop. */
type Bindings = Map<string, unknown[]>

const mostValues = 32
const longestText = 1 << 20

function valuesOf(node: AnyNode | null | undefined, names: Bindings): unknown[] {
  const one = (part: AnyNode | null): unknown => valuesOf(part, names)[0]
  switch (node?.type) {
    case 'Literal':
      return [node.value]
    case 'Identifier':
      return names.get(node.name) ?? []
    case 'TaggedTemplateExpression':
      return [node.quasi.quasis.map((part) => part.value.raw).join('…')]
    case 'TemplateLiteral':
      return joined(
        node.quasis.flatMap((part, index) => [
          [part.value.cooked],
          index < node.expressions.length ? valuesOf(node.expressions[index], names) : [''],
        ]),
      )
    case 'BinaryExpression':
      return node.operator === '+' ? joined([valuesOf(node.left, names), valuesOf(node.right, names)]) : []
    case 'ArrayExpression':
      return [node.elements.map(one)]
    case 'MemberExpression':
      return valuesOf(node.object, names).map((value) =>
        member(value, node.computed ? one(node.property) : keyOf(node.property)),
      )
    case 'ObjectExpression': {
      const fields = node.properties.flatMap((field) =>
        field.type === 'Property' ? [{ key: keyOf(field.key), values: valuesOf(field.value, names) }] : [],
      )
      return variants(fields.map(({ values }) => values)).map((values) =>
        Object.fromEntries(fields.map(({ key }, index) => [key, values[index]])),
      )
    }
    default:
      return []
  }
}

/** One list for each pass of a loop, with constants repeated. */
function variants(parts: unknown[][]): unknown[][] {
  const length = parts.reduce((most, values) => Math.max(most, values.length), 1)
  return Array.from({ length }, (_, pass) => parts.map((values) => values[pass] ?? values[0]))
}

function joined(parts: unknown[][]): string[] {
  const text = (sum: string, part: unknown): string =>
    sum.length > longestText ? sum : sum + (typeof part === 'string' || typeof part === 'number' ? part : '…')
  return variants(parts).map((values) => values.reduce(text, ''))
}

function keyOf(node: AnyNode): string {
  return node.type === 'Identifier' ? node.name : node.type === 'Literal' ? String(node.value) : ''
}

function member(value: unknown, key: unknown): unknown {
  return isObject(value) ? value[String(key)] : listOf(value)[Number(key)]
}

function bind(pattern: AnyNode | null | undefined, values: unknown[], names: Bindings): void {
  const part = (key: unknown): unknown[] => values.map((value) => member(value, key))
  if (pattern?.type === 'Identifier') names.set(pattern.name, values.slice(0, mostValues))
  else if (pattern?.type === 'ArrayPattern')
    pattern.elements.forEach((element, index) => bind(element, part(index), names))
  else if (pattern?.type === 'ObjectPattern') {
    for (const field of pattern.properties)
      if (field.type === 'Property') bind(field.value, part(keyOf(field.key)), names)
  }
}

let parser: [typeof Acorn, typeof Walk] | undefined

/** acorn is a quarter of the code that a hook would load, and only Codex needs it. */
export async function loadScriptParser(): Promise<void> {
  parser ??= await Promise.all([import('acorn'), import('acorn-walk')])
}

/** Names through which a script can reach its tools. */
const waysToTools = new Set(['tools', 'globalThis', 'eval', 'Function'])

function isLiteral(node: AnyNode | null | undefined, isConstant: (name: string) => boolean): boolean {
  switch (node?.type) {
    case 'Literal':
      return true
    case 'Identifier':
      return isConstant(node.name)
    case 'TemplateLiteral':
      return node.expressions.length === 0
    case 'ArrayExpression':
      return node.elements.every((element) => isLiteral(element, isConstant))
    case 'ObjectExpression':
      return node.properties.every(
        (field) => field.type === 'Property' && !field.computed && isLiteral(field.value, isConstant),
      )
    default:
      return false
  }
}

/** `nodes` are in the order of the source. A name counts as its text if it is bound once, before its use, and never again. */
function spellsOutCalls(nodes: AnyNode[], bound: string[]): boolean {
  const texts = new Set<string>()
  const isConstant = (name: string): boolean => texts.has(name) && bound.indexOf(name) === bound.lastIndexOf(name)
  let unexplained = 0
  for (const node of nodes) {
    if (node.type === 'ThisExpression' || (node.type === 'Identifier' && waysToTools.has(node.name))) unexplained++
    else if (node.type === 'VariableDeclarator' && /^(Template)?Literal$/.test(node.init?.type ?? '')) {
      if (isLiteral(node.init, isConstant)) texts.add(keyOf(node.id))
    } else if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      const { object, computed } = node.callee
      const isDirect = object.type === 'Identifier' && object.name === 'tools' && !computed
      if (isDirect && node.arguments.every((argument) => isLiteral(argument, isConstant))) unexplained--
    }
  }
  return unexplained === 0
}

/** It is `literal` if it can make no call but these, exactly as they are given. */
export function readScript(script: string): { calls: ScriptCall[]; literal: boolean } {
  if (!parser) throw new Error('loadScriptParser() must come first')
  const [{ parse }, { simple }] = parser
  const nodes: AnyNode[] = []
  const keep = (node: AnyNode): void => void nodes.push(node)
  const bound: string[] = []
  try {
    const program = parse(script, {
      ecmaVersion: 'latest',
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
    })
    simple(program, {
      VariableDeclarator: keep,
      ForOfStatement: keep,
      CallExpression: keep,
      Identifier: keep,
      ThisExpression: keep,
      UpdateExpression: ({ argument }) => void bound.push(keyOf(argument)),
      Pattern: (node) => void bound.push(keyOf(node)),
    })
  } catch (error) {
    // Codex could not run it either.
    if (error instanceof SyntaxError) return { calls: [], literal: false }
    throw error
  }
  const names: Bindings = new Map()
  const items = (list: AnyNode): unknown[] => [...listOf(valuesOf(list, names)[0])]
  const calls: ScriptCall[] = []
  for (const node of nodes.sort((a, b) => a.start - b.start)) {
    if (node.type === 'VariableDeclarator' && node.init) bind(node.id, valuesOf(node.init, names), names)
    else if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration') {
      bind(node.left.declarations[0]?.id, items(node.right), names)
    } else if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      const { object, property } = node.callee
      const [argument] = node.arguments
      if (keyOf(object) === 'tools') {
        const inputs = valuesOf(argument, names)
        for (const input of inputs.length > 0 ? inputs : [{}])
          calls.push({ name: keyOf(property), input: isObject(input) ? input : { input } })
      } else if (argument?.type === 'ArrowFunctionExpression') bind(argument.params[0], items(object), names)
    }
  }
  return { calls, literal: spellsOutCalls(nodes, bound) }
}
