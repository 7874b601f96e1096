import type { KeyboardEvent } from 'react'

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

/** The arrow keys move the focus from the search box down through the rows, and back up. */
export function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = steps[event.key]
  if (!step || event.nativeEvent.isComposing) return
  const stops = [...document.querySelectorAll<HTMLElement>('.history-search input, .past-session')]
  const place = stops.findIndex((stop) => stop === event.target)
  if (place < 0) return
  event.preventDefault()
  stops[place + step]?.focus()
}

export function pressFirstRow(): void {
  document.querySelector<HTMLElement>('.past-session')?.click()
}
