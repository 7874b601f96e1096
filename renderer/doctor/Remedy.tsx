import type { ReactNode } from 'react'
import type { Diagnosis, SettingsTab } from '../../shared/evidence.ts'
import { send } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { showSettings } from '../settings/opened-tab.ts'
import { goTo } from '../window/trail.ts'

const settingsLabels: Record<SettingsTab, string> = {
  General: 'Open settings',
  Machines: 'Set up machines',
  Heartbeats: 'Edit heartbeats',
  Gitea: 'Set up Gitea',
  Alerts: 'Edit alerts',
  Agents: 'Edit folders',
  Actions: 'Set up actions',
}

/** The button that leads to where a check is mended. */
export function Remedy({ diagnosis: { subject, remedy } }: { diagnosis: Diagnosis }): ReactNode {
  if (!remedy) return null
  const button = (label: string, onPress: () => void): ReactNode => (
    <Button aria-label={`${label}: ${subject}`} onPress={onPress}>
      {label}
    </Button>
  )
  if (remedy.type === 'settings') return button(settingsLabels[remedy.tab], () => showSettings(remedy.tab))
  if (remedy.type === 'machine') return button('Show machine', () => goTo(remedy))
  if (remedy.type === 'gates') return button('Open Gates', () => goTo(remedy))
  return button('Open config file', () => send('openConfigFile', undefined))
}
