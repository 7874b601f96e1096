/** By default each model call logs its whole request, which is nearly all of a long session's bytes. */
import { type JsonObject, parseObject, stringOf } from '../../../shared/json.ts'
import type { RowFormat } from '../row-format.ts'

const bulkyEvents = ['"llm:request', '"llm:response:']

export const rawLogging: NonNullable<RowFormat<unknown>['clip']> = {
  // context-intelligence puts the event's name last, so there a request is known by one of its fields.
  markers: [...bulkyEvents.flatMap((name) => [`"event": ${name}`, `"event":${name}`]), '"has_system":'],
  keep: 600,
  rowOf(start: string): JsonObject {
    const fields = new Map<string, string>()
    for (const [, key = '', text, number] of start.matchAll(/"(\w+)": ?(?:"([^"\\]*)"|(\d+)[,}])/g)) {
      if (!fields.has(key)) fields.set(key, text ?? number ?? '')
    }
    return {
      event: fields.get('event') ?? 'llm:request',
      ts: fields.get('ts'),
      session_id: fields.get('session_id'),
      data: {
        parent_id: fields.get('parent_id'),
        model: fields.get('model'),
        message_count: Number(fields.get('message_count')),
      },
    }
  },
}

/** Nothing in the `data` of these rows is used. With the keys in another order this finds nothing, and all is parsed. */
export function envelopeOfRawRow(start: string): JsonObject | null {
  const data = start.indexOf('"data":')
  const row = data < 0 ? null : parseObject(`${start.slice(0, data)}"data":null}`)
  return row?.ts && /^llm:(request|response):(raw|debug)$/.test(stringOf(row.event) ?? '') ? row : null
}
