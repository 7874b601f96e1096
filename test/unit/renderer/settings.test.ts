import { expect, test } from 'vitest'
import { deliveryList, giteaList, heartbeatList, machineList, settings } from '../../../renderer/settings/catalogue.ts'
import { recorded } from '../../../renderer/settings/recording.ts'
import { textOf, valueOf } from '../../../renderer/settings/values.ts'
import { configJsonSchema } from '../../../shared/config.ts'
import { listOf, objectOf } from '../../../shared/json.ts'

/** Each key of the schema with its default. A list of objects is entered as `*`. */
function keysOf(schema: unknown, path: string[] = []): [string, unknown][] {
  const { properties, items, propertyNames, default: fallback } = objectOf(schema)
  const names = listOf(objectOf(propertyNames).enum).map(String)
  if (properties) return Object.entries(properties).flatMap(([key, inner]) => keysOf(inner, [...path, key]))
  if (objectOf(items).properties) return keysOf(items, [...path, '*'])
  if (names.length > 0) return names.map((name) => [[...path, name].join('.'), undefined])
  return [[path.join('.'), typeof fallback === 'object' ? undefined : fallback]]
}

test('the app offers every key of the config, with its true default', () => {
  const inLists = [machineList, heartbeatList, giteaList, deliveryList].flatMap((list) =>
    [...list.settings, ...(list.oneOf ?? []), ...(list.rare ?? [])].map((setting) => ({
      ...setting,
      path: [...list.path, '*', ...setting.path],
    })),
  )
  const offered = [...Object.values(settings).flat(), ...inLists]
    .toReversed()
    .map(({ path, fallback }) => [path.join('.'), fallback])
  // `alerts.off` is drawn as a switch for each kind of alert, and repositories are merged in Insights.
  const elsewhere = { $schema: undefined, 'alerts.off': undefined, 'repositories.merge': undefined }
  expect({ ...Object.fromEntries(offered), ...elsewhere }).toStrictEqual(Object.fromEntries(keysOf(configJsonSchema())))
})

test.each([
  ['text', '  5 min ', '5 min'],
  ['text', ' ', undefined],
  ['percent', '85%', 0.85],
  ['percent', '57', 0.57],
  ['percent', '1', 0.01],
  ['percent', '0.9', 0.009],
  ['duration', '1.5 h', '1.5 h'],
  ['duration', ' min', undefined],
  ['percent', 'lots', 'lots'],
  ['number', '1,000', 1000],
  ['number', '1,5', '1,5'],
  ['lines', ' make check, again \r\n\n./smoke', ['make check, again', './smoke']],
  ['limits', 'qwen3:32b = 128k\nbig: 1,000,000', { 'qwen3:32b': 128_000, big: 1_000_000 }],
  ['limits', 'alone', { alone: '' }],
] as const)('a %s box reads %j as %j', (kind, typed, value) => {
  expect(valueOf(kind, typed)).toEqual(value)
  expect(valueOf(kind, textOf(kind, value))).toEqual(value)
})

test.each([
  ['120 minutes', '120 min'],
  ['1h30m', '90 min'],
  ['2w', '14 d'],
  ['1500ms', '1.5 s'],
])('the duration %s is shown as %s', (written, shown) => {
  expect(textOf('duration', written)).toBe(shown)
})

test.each([
  ['KeyV', '', null],
  ['KeyV', 'shift', null],
  ['KeyV', 'meta', null],
  ['Space', 'shift', null],
  ['Backspace', 'ctrl alt', null],
  ['KeyV', 'ctrl alt', 'Control+Alt+V'],
  ['Slash', 'shift meta', 'Shift+Command+/'],
  ['ArrowUp', 'ctrl meta', 'Control+Command+Up'],
  ['Space', 'alt', 'Alt+Space'],
  ['F13', '', 'F13'],
])('%s with “%s” held is recorded as %s', (code, held, shortcut) => {
  const refused = { refusal: expect.any(String) }
  const [ctrlKey, altKey, shiftKey, metaKey] = [/ctrl/, /alt/, /shift/, /meta/].map((name) => name.test(held))
  expect(recorded({ code, ctrlKey, altKey, shiftKey, metaKey } as KeyboardEvent, true)).toEqual(
    shortcut ? { shortcut } : refused,
  )
})
