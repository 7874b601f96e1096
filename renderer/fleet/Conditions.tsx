/** What stands between Vantage and the truth: its own blindness, Tailscale, and its own faults. */
import { CircleAlert, EyeOff, RefreshCw, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TailscaleCondition } from '../../shared/machine.ts'
import type { Problem, Snapshot } from '../../shared/snapshot.ts'
import { send, show } from '../bridge/requests.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'

const problemTitles: Record<Problem['kind'], string> = {
  config: 'The config file has a fault',
  storage: 'History can’t be saved',
  damage: 'Some saved records were lost',
  notifications: 'Notifications can’t be shown',
  delivery: 'An alert wasn’t delivered',
  keychain: 'The keychain can’t be used',
  shortcut: 'The shortcut isn’t working',
  internal: 'Vantage has a fault',
  heartbeat: 'A heartbeat can’t be found',
  work: 'A session can’t be read',
  'login-item': 'Vantage won’t start at login',
}

const tailscaleTitles: Record<TailscaleCondition['state'], string> = {
  running: 'Tailscale is running',
  disabled: 'Tailscale is switched off in Settings',
  missing: 'Tailscale wasn’t found',
  stopped: 'Tailscale is stopped',
  'logged-out': 'Tailscale is logged out',
  starting: 'Tailscale is starting',
  offline: 'Tailscale is offline',
  failed: 'Tailscale gave no answer',
}

export function ProblemBanners({ problems }: { problems: Problem[] }): ReactNode {
  return problems.map(({ kind, text }) => (
    <Banner
      key={kind + text}
      tone="bad"
      icon={CircleAlert}
      title={problemTitles[kind]}
      action={
        kind === 'config' ? (
          <Button onPress={() => send('openConfigFile', undefined)}>Open file</Button>
        ) : (
          <Button onPress={() => show({ type: kind === 'shortcut' || kind === 'login-item' ? 'settings' : 'doctor' })}>
            Fix…
          </Button>
        )
      }
    >
      {text}
    </Banner>
  ))
}

export function ObserverBanner({ snapshot: { observer, here } }: { snapshot: Snapshot }): ReactNode {
  if (observer.state === 'seeing') return null
  if (observer.state === 'settling') return <Banner icon={RefreshCw} title="Looking again before raising any alert" />
  return (
    <Banner tone="warn" icon={EyeOff} title={`Other machines can’t be seen from ${here}`}>
      {observer.reason}
    </Banner>
  )
}

export function TailscaleBanner({ tailscale: { state, detail, fix } }: { tailscale: TailscaleCondition }): ReactNode {
  if (state === 'running') return null
  const harmless = state === 'disabled' || state === 'missing' || state === 'starting'
  return (
    <Banner tone={harmless ? 'quiet' : 'warn'} icon={Unplug} title={tailscaleTitles[state]}>
      {fix ?? detail}
    </Banner>
  )
}
