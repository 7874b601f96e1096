import type { SettingsTab } from '../../shared/evidence.ts'
import { goTo } from '../window/trail.ts'

let asked: SettingsTab | undefined

export function showSettings(tab: SettingsTab): void {
  asked = tab
  goTo({ type: 'settings' })
}

export function askedTab(): SettingsTab | undefined {
  return asked
}

/** Settings opens on its first tab again the next time. */
export function forgetAskedTab(): void {
  asked = undefined
}
