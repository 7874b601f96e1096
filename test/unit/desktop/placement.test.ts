import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { placePopover } from '../../../electron/desktop/placement.ts'
import { runs } from '../../support/property.ts'

const screen = { x: 0, y: 25, width: 1440, height: 875 }
const size = { width: 400, height: 500 }
const icon = (x: number, y = 0, width = 24) => ({ x, y, width, height: 24 })

test.each([
  ['hangs under the icon', icon(1000), screen, { x: 812, y: 31 }],
  ['stays inside the right edge', icon(1410), screen, { x: 1034, y: 31 }],
  ['goes top right when macOS reports the icon bottom left', icon(0, 876), screen, { x: 1034, y: 31 }],
  ['goes top right when the icon has no size', icon(0, 0, 0), screen, { x: 1034, y: 31 }],
  ['stands on a panel at the bottom', icon(1000, 876), { ...screen, y: 0 }, { x: 812, y: 369 }],
  ['follows the icon to a display on the left', icon(-500), { ...screen, x: -1440 }, { x: -688, y: 31 }],
])('the popover %s', (_, at, area, corner) => {
  expect(placePopover(at, area, size)).toEqual({ ...corner, ...size })
})

test('the popover is always whole on the display, at whole pixels', async () => {
  const place = fc.integer({ min: -4000, max: 4000 })
  const length = fc.integer({ min: 200, max: 4000 })
  const areas = fc.record({ x: place, y: place, width: length, height: length })
  await fc.assert(
    fc.property(place, place, areas, length, (x, y, area, height) => {
      const placed = placePopover(icon(x, y, 23), area, { width: 400, height: height / 3 })
      expect(Object.values(placed).every(Number.isInteger)).toBe(true)
      expect(placed.x).toBeGreaterThan(area.x)
      expect(placed.y).toBeGreaterThan(area.y)
      expect(placed.x + placed.width).toBeLessThan(area.x + area.width)
      expect(placed.y + placed.height).toBeLessThan(area.y + area.height)
    }),
    runs(),
  )
})
