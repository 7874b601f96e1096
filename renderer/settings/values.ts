/** Between a value in the config file and the text in its box. What can't be read is passed on, for the schema to refuse. */
import type { Request } from '../../shared/ipc.ts'
import { listOf, objectOf } from '../../shared/json.ts'
import type { Path, Setting } from './catalogue.ts'

export type Value = Request<'editConfig'>[number]['value']

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof key === 'number' ? listOf(value)[key] : objectOf(value)[key]), root)
}

export function textOf(kind: Setting['kind'], value: unknown): string {
  if (value === undefined) return ''
  if (kind === 'lines') return listOf(value).join('\n')
  if (kind === 'limits')
    return Object.entries(objectOf(value))
      .map(([model, limit]) => `${model} = ${textOf('number', limit)}`)
      .join('\n')
  if (kind === 'percent' && typeof value === 'number') return `${Number((value * 100).toFixed(4))}%`
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** An empty box removes the key, which brings back its default. */
export function valueOf(kind: Setting['kind'], typed: string): Value {
  const text = typed.trim()
  if (text === '') return undefined
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
  if (kind === 'lines') return lines
  if (kind === 'limits') return Object.fromEntries(lines.map(limitOf))
  if (kind === 'number') return wholeNumber(text)
  if (kind !== 'percent') return text
  const amount = Number(text.replace(/\s*%$/, ''))
  if (!Number.isFinite(amount)) return text
  return amount < 1 && !text.endsWith('%') ? amount : Number((amount / 100).toFixed(6))
}

function limitOf(line: string): [string, number | string] {
  const [, model = line, limit = ''] = /^(.*?)\s*[=:]\s*([^=:]*)$/.exec(line) ?? []
  return [model, wholeNumber(limit)]
}

function wholeNumber(text: string): number | string {
  const [, digits, thousands] = /^(\d{1,3}(?:[,_]\d{3})+|\d+)(k?)$/i.exec(text) ?? []
  return digits === undefined ? text : Number(digits.replace(/\D/g, '')) * (thousands ? 1000 : 1)
}
