/** What the main process pushes, and a clock that runs only while the window is on screen. */
import { useSyncExternalStore } from 'react'
import { second } from '../../shared/duration.ts'
import type { View } from '../../shared/ipc.ts'
import { cell } from './cell.ts'
import { request } from './requests.ts'

const view = cell<View | null>(null)
const now = cell(Date.now())
export const shown = cell(true)

export async function connect(): Promise<void> {
  let timer: number | undefined
  const setShown = (value: boolean): void => {
    clearInterval(timer)
    if (value) {
      now.set(Date.now())
      timer = window.setInterval(() => now.set(Date.now()), second)
    }
    shown.set(value)
  }
  setShown(true)
  window.vantage.on('shown', setShown)
  window.vantage.on('view', (json) => view.set(JSON.parse(json) as View))
  const first = await request('view', undefined)
  if (!view.get()) view.set(first)
}

function currentView(): View {
  const current = view.get()
  if (!current) throw new Error('Drawn before the first view arrived')
  return current
}

export function useView(): View {
  return useSyncExternalStore(view.subscribe, currentView)
}

export function usePrivacy(): boolean {
  return useSyncExternalStore(view.subscribe, () => currentView().settings.privacy)
}

export function useShown(): boolean {
  return useSyncExternalStore(shown.subscribe, shown.get)
}

/** Something worked out from the time. The component is drawn again only when the result changes. */
export function useTimed<Result extends string | number | boolean | null>(derive: (now: number) => Result): Result {
  return useSyncExternalStore(now.subscribe, () => derive(now.get()))
}
