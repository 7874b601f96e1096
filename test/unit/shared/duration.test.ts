import { expect, test } from 'vitest'
import { formatDuration, parseDuration } from '../../../shared/duration.ts'

test.each([
  ['90s', 90_000],
  ['5 min', 300_000],
  ['1h30m', 5_400_000],
  ['1 Hour, 30 minutes', 5_400_000],
  ['1.5h', 5_400_000],
  ['250ms', 250],
  ['', null],
  ['60', null],
  ['5 months', null],
  ['-5s', null],
  ['1h30', null],
])('reads %j as %j', (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds))

test.each([
  [-5, '0 s'],
  [59_999, '59 s'],
  [840_000, '14 min'],
  [3_600_000, '1 h'],
  [57_540_000, '15 h 59 min'],
  [259_200_000, '3 d'],
])('words %d as %s', (milliseconds, text) => expect(formatDuration(milliseconds)).toBe(text))
