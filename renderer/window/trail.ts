/** The page in view, and those that led to it. */
import { useSyncExternalStore } from 'react'
import type { Page } from '../../shared/ipc.ts'
import { cell } from '../bridge/cell.ts'
import { subjectKey } from '../fleet/intents.ts'

interface Trail {
  page: Page | null
  before: Page[]
}

const trail = cell<Trail>({ page: null, before: [] })

export function useTrail(): Trail {
  return useSyncExternalStore(trail.subscribe, trail.get)
}

export function goTo(next: Page): void {
  const { page, before } = trail.get()
  // Stepping through the sidebar's sessions or work is one move, so Back returns to the page that came before them.
  const replaces =
    !page ||
    subjectKey(page) === subjectKey(next) ||
    (page.type === next.type && (page.type === 'agent' || page.type === 'work'))
  trail.set({ page: next, before: replaces ? before : [...before, page] })
}

export function startAt(page: Page): void {
  trail.set({ page, before: [] })
}

export function goBack(): void {
  const { before } = trail.get()
  const page = before.at(-1)
  if (page) trail.set({ page, before: before.slice(0, -1) })
}
