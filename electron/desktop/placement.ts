import type { Rectangle, Size } from 'electron'

const margin = 6

/** Whether the icon is where a bar would be. macOS reports a hidden icon at x 0, and Linux reports no size at all. */
function isPlausible(icon: Rectangle, area: Rectangle): boolean {
  return icon.width > 0 && icon.x > area.x && icon.x < area.x + area.width
}

/** Centres the popover on the icon, inside the display's work area. Without a usable icon it goes top right. */
export function placePopover(icon: Rectangle, area: Rectangle, wanted: Size): Rectangle {
  const width = Math.min(wanted.width, area.width - 2 * margin)
  const height = Math.min(Math.ceil(wanted.height), area.height - 2 * margin)
  const rightmost = area.x + area.width - width - margin
  if (!isPlausible(icon, area)) return { x: rightmost, y: area.y + margin, width, height }

  const centred = Math.round(icon.x + (icon.width - width) / 2)
  const barIsBelow = icon.y > area.y + area.height / 2
  return {
    x: Math.max(area.x + margin, Math.min(centred, rightmost)),
    y: barIsBelow ? area.y + area.height - height - margin : area.y + margin,
    width,
    height,
  }
}
