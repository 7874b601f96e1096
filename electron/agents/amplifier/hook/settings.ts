/**
 * Vantage's address in the `bundle.app` list of Amplifier's settings. The library says where things lie, and the text
 * is spliced there, since printing a document again would change its quotes, indentation and line ends.
 */
import { isDeepStrictEqual } from 'node:util'
import { type Document, isMap, isNode, isPair, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from 'yaml'
import { messageOf } from '../../../../shared/errors.ts'
import { isObject, listOf, objectOf } from '../../../../shared/json.ts'
import type { SettingsEntry } from '../../plugin.ts'

const ownAddress = /^file:\/\/.*\/\.amplifier\/vantage\/bundle\.yaml$/s
const isOwn = (address: unknown): boolean => typeof address === 'string' && ownAddress.test(address)

export function appBundleEntry(file: string, address: string): SettingsEntry {
  return {
    file,
    isIn: (text) => appBundles(file, text).includes(address),
    add: (text) => adding(file, text ?? '', address),
    remove: (text) => removing(file, text),
  }
}

/** As Amplifier's PyYAML reads it, where the last of two equal keys wins. */
function parse(file: string, text: string): Document {
  // PyYAML ends a line there, and the library does not, so it would take settings for a part of a comment.
  if (/\r(?!\n)/.test(text)) throw new Error(`${file} has lines that end in CR alone. Save it with LF or CRLF.`)
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false, keepSourceTokens: true })
  const [error] = document.errors
  if (error) throw new Error(`${file} is not valid YAML: ${error.message.split('\n')[0]?.replace(/:$/, '.')}`)
  return document
}

/** An alias with no anchor is found only now. */
function valueIn(file: string, text: string): unknown {
  const document = parse(file, text)
  try {
    return document.toJS()
  } catch (error) {
    throw new Error(`${file} is not valid YAML: ${messageOf(error)}`, { cause: error })
  }
}

function settingsIn(file: string, text: string): Readonly<Record<string, unknown>> {
  const settings = valueIn(file, text) ?? {}
  if (!isObject(settings) || !isObject(settings.bundle ?? {}) || !Array.isArray(objectOf(settings.bundle).app ?? []))
    throw new Error(`${file} should hold a mapping, in which "bundle" is a mapping and "bundle.app" a list.`)
  return settings
}

function appBundles(file: string, text: string): readonly unknown[] {
  return listOf(objectOf(settingsIn(file, text).bundle).app)
}

/** The list that a project's settings put in place of the user's. Null if they leave it, as a broken file does. */
export function appBundlesSetBy(file: string, text: string): readonly unknown[] | null {
  try {
    const { bundle = {} } = objectOf(valueIn(file, text))
    return isObject(bundle) && !('app' in bundle) ? null : listOf(objectOf(bundle).app)
  } catch {
    return null
  }
}

/** An anchor or a merge key could carry a splice to other settings, so each result is read back. */
function checked(file: string, before: string, after: string, app: readonly unknown[]): string {
  const meaning = (text: string, list: readonly unknown[]): object => {
    const settings = settingsIn(file, text)
    return { ...settings, bundle: { ...objectOf(settings.bundle), app: list } }
  }
  const isValid = parseDocument(after, { uniqueKeys: false }).errors.length === 0
  if (isValid && isDeepStrictEqual(meaning(after, appBundles(file, after)), meaning(before, app))) return after
  throw new Error(`${file}: "bundle.app" can’t be changed alone. Write it as a plain list, with no anchor or alias.`)
}

function pairIn(map: YAMLMap, name: string): YAMLMap['items'][number] | undefined {
  return map.items.findLast(({ key }) => isScalar(key) && key.value === name)
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0)
const endOf = (node: unknown): number => (isNode(node) ? (node.range?.[1] ?? 0) : 0)
const lineStart = (text: string, at: number): number => at - (/[^\n\uFEFF]*$/.exec(text.slice(0, at))?.[0].length ?? 0)
const columnOf = (text: string, node: unknown): number => startOf(node) - lineStart(text, startOf(node))

/** Just past the line in which something ends at `at`. */
function lineEnd(text: string, at: number): number {
  return at === 0 ? 0 : text.indexOf('\n', at - 1) + 1 || text.length
}

function adding(file: string, written: string, address: string): string {
  if (appBundles(file, written).includes(address)) return written
  // Settings that came from another machine may name another home.
  const text = removing(file, written)
  const after = inserted(text, parse(file, text).contents, ['bundle', 'app'], JSON.stringify(address), null)
  return checked(file, text, after, [...appBundles(file, text), address])
}

/** `keys` lead from `node` to the list. `parent` is the key of `node`, and whether it lies within braces. */
function inserted(
  text: string,
  node: Node | null,
  keys: string[],
  item: string,
  parent: { key: unknown; flow: boolean } | null,
): string {
  const [key, ...deeper] = keys
  const pair = key !== undefined && isMap(node) ? pairIn(node, key) : undefined
  if (pair && isMap(node))
    return inserted(text, isNode(pair.value) ? pair.value : null, deeper, item, { key: pair.key, flow: !!node.flow })

  const inline = (names: string[]): string => names.reduceRight((value, name) => `{${name}: ${value}}`, `[${item}]`)
  const withLines = (at: number, column: number, base = text): string => {
    const newline = text.includes('\r\n') ? '\r\n' : '\n'
    const lines = [...keys.map((name) => `${name}:`), `- ${item}`]
    const block = lines.map((line, depth) => ' '.repeat(column + 2 * depth) + line + newline).join('')
    return base.slice(0, at) + (at > lineStart(base, at) ? newline : '') + block + base.slice(at)
  }
  if (isMap(node) || isSeq(node)) {
    if (!node.flow) return withLines(lineEnd(text, endOf(node)), columnOf(text, node))
    const last = node.items.at(-1)
    const at = last ? endOf(isPair(last) ? last.value : last) : startOf(node) + 1
    return text.slice(0, at) + (last ? ', ' : '') + inline(keys).slice(1, -1) + text.slice(at)
  }
  if (node === null && parent === null) return withLines(text.length, 0)
  // What is left is a null: nothing, `~` or the word.
  const [head, tail] = [text.slice(0, startOf(node)), text.slice(endOf(node))]
  if (parent?.flow) return `${head} ${inline(keys)}${tail}`
  const base = head + tail
  return withLines(lineEnd(base, head.length), parent ? columnOf(text, parent.key) + 2 : 0, base)
}

/** With the address go the keys that held nothing else, not even a comment. */
function removing(file: string, text: string): string {
  const app = appBundles(file, text)
  const index = app.findIndex(isOwn)
  if (index < 0) return text
  const root = parse(file, text).contents
  const bundle = isMap(root) ? pairIn(root, 'bundle') : undefined
  const list = isMap(bundle?.value) ? pairIn(bundle.value, 'app') : undefined
  let after = text
  if (isMap(bundle?.value) && isSeq(list?.value)) {
    const { items, flow, srcToken } = list.value
    const item = items[index]
    const withoutLine = (from: string, start: number, end: number): string =>
      from.slice(0, lineStart(from, start)) + from.slice(lineEnd(from, end))
    if (flow) {
      const [head, tail] = [text.slice(0, startOf(item)), text.slice(endOf(item))]
      const comma = /^\s*, */
      after = comma.test(tail) ? head + tail.replace(comma, '') : head.replace(/,\s*$/, '') + tail
    } else {
      const tokens = srcToken?.type === 'block-seq' ? srcToken.items[index]?.start : []
      const dash = tokens?.find(({ type }) => type === 'seq-item-ind')?.offset ?? startOf(item)
      after = withoutLine(text, dash, endOf(item))
      const emptied = items.length > 1 ? [] : bundle.value.items.length > 1 ? [list] : [list, bundle]
      for (const { key } of emptied) {
        if (after.slice(startOf(key), lineEnd(after, endOf(key))).includes('#')) break
        after = withoutLine(after, startOf(key), endOf(key))
      }
    }
  }
  return removing(file, checked(file, text, after, app.toSpliced(index, 1)))
}
