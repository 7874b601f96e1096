/**
 * Changes one value in JSONC text and leaves the rest as it was typed.
 * jsonc-parser's own `modify` deletes the comment before a removed key, and moves the last key's comment to a new one.
 */
import { isDeepStrictEqual } from 'node:util'
import { createScanner, findNodeAtLocation, type Node } from 'jsonc-parser'
import type { ConfigEdit } from '../../shared/config.ts'
import { ConfigError } from '../../shared/errors.ts'
import { isObject } from '../../shared/json.ts'
import { configTree, writtenValue } from './config-text.ts'

export function applyEdit(file: string, text: string, { path, value }: ConfigEdit): string {
  const tree = configTree(file, text)
  if (!tree) return applyEdit(file, `${text.trimEnd()}\n{\n}\n`.trimStart(), { path, value })
  const node = findNodeAtLocation(tree, path)
  if (value === undefined) return node ? remove(text, node.parent?.type === 'property' ? node.parent : node) : text
  if (node) {
    const parts = partialEdits(writtenValue(node), value)
    if (!parts) return splice(text, node.offset, end(node), print(text, value, indentAt(text, node.offset)))
    return parts.reduce((result, part) => applyEdit(file, result, { ...part, path: [...path, ...part.path] }), text)
  }
  const key = path.at(-1) ?? ''
  const parent = findNodeAtLocation(tree, path.slice(0, -1))
  const inList = typeof key === 'number'
  if (!parent) return applyEdit(file, text, { path: path.slice(0, -1), value: inList ? [value] : { [key]: value } })
  if (parent.type !== (inList ? 'array' : 'object')) throw new ConfigError(`${file}: cannot set ${path.join('.')}`)
  return append(text, parent, inList ? '' : `${JSON.stringify(key)}: `, value)
}

/** A list or object is changed piece by piece, so that the comments inside it stay. Null for any other value. */
function partialEdits(old: unknown, value: unknown): ConfigEdit[] | null {
  if (isDeepStrictEqual(old, value)) return []
  if (isObject(old) && isObject(value)) {
    return Object.keys({ ...old, ...value }).map((key) => ({ path: [key], value: value[key] }))
  }
  if (!Array.isArray(old) || !Array.isArray(value)) return null
  const edits: ConfigEdit[] = []
  const items: unknown[] = old.slice()
  for (let index = 0; index < Math.max(items.length, value.length); index++) {
    while (items.length > value.length && index < items.length && !isDeepStrictEqual(items[index], value[index])) {
      items.splice(index, 1)
      edits.push({ path: [index] })
    }
    if (index < value.length) edits.push({ path: [index], value: value[index] })
  }
  return edits
}

function append(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1)
  const close = end(parent) - 1
  const afterContent = text.slice(0, close).trimEnd().length
  const trailingComma = last !== undefined && commaAfter(text, last) !== null
  let entry = `${last ? ' ' : ''}${label}${JSON.stringify(value)}`
  if (/[\r\n]/.test(text.slice(afterContent, close))) {
    const ownLine = last && /[\r\n]/.test(text.slice(parent.offset, last.offset))
    const indent = ownLine ? indentAt(text, last.offset) : `${indentAt(text, close)}  `
    entry = `${newline(text)}${indent}${label}${print(text, value, indent)}`
  }
  const added = splice(text, afterContent, afterContent, entry + (trailingComma ? ',' : ''))
  return last && !trailingComma ? splice(added, end(last), end(last), ',') : added
}

function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const own = commaAfter(text, node)
  const after = (own === null ? text : splice(text, own, own + 1, '')).slice(end(node))
  const before = text.slice(0, node.offset)
  const emptiesLine = /^[ \t]*[\r\n]/.test(after) && /[\r\n]/.test(before.slice(before.trimEnd().length))
  const result = emptiesLine ? before.trimEnd() + after : before + after.replace(/^ +/, '')
  const earlier = own === null && previous ? commaAfter(text, previous) : null
  return earlier === null ? result : splice(result, earlier, earlier + 1, '')
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text.replace(/[\p{Zs}\u200b\ufeff]/gu, ' '), true)
  scanner.setPosition(end(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null
}

function print(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', newline(text) + indent)
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}

function newline(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

function end(node: Node): number {
  return node.offset + node.length
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to)
}
