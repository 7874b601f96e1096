import './popover.css'
import { Ellipsis, Eye, EyeOff, Moon, Settings, Telescope, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Snapshot } from '../../shared/snapshot.ts'
import { configIsFaulty, contradictedCount, counted, needsYouCount, scopeOf, trayState } from '../../shared/wording.ts'
import { send, show } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Banner } from '../controls/Banner.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { commandLabel, useCommandKeys } from '../controls/keys.ts'
import { ObserverBanner, ProblemBanners, TailscaleBanner } from '../fleet/Conditions.tsx'
import { FleetList } from '../fleet/FleetList.tsx'
import { SnoozeMenu } from '../fleet/SnoozeMenu.tsx'
import { tallyOf } from '../review/words.ts'
import { Undo } from '../window/Undo.tsx'
import { ScopeLine } from './ScopeLine.tsx'

const openSettings = (): void => show({ type: 'settings' })
const openReview = (): void => show({ type: 'review' })
const openMachines = (): void => show({ type: 'fleet' })
const openHistory = (): void => show({ type: 'history' })
const openInsights = (): void => show({ type: 'insights' })
const quit = (): void => send('quit', undefined)

export function Popover(): ReactNode {
  const { snapshot, settings } = useView()
  const frame = useRef<HTMLElement>(null)

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry?.contentRect.height) send('fitPopover', { height: Math.ceil(entry.contentRect.height) })
    })
    if (frame.current) observer.observe(frame.current)
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.defaultPrevented && !event.isComposing) send('hidePopover', undefined)
    }
    window.addEventListener('keydown', onKeyDown)
    return () => {
      observer.disconnect()
      window.removeEventListener('keydown', onKeyDown)
    }
  }, [])
  useCommandKeys({ ',': openSettings, 0: openReview, 1: openMachines, 2: openHistory, 3: openInsights, q: quit })

  return (
    <main ref={frame} className="popover-frame">
      <Headline snapshot={snapshot} />
      <ScopeLine snapshot={snapshot} />
      <Notices snapshot={snapshot} />
      <FleetList transient empty={<NoAgents snapshot={snapshot} />} />
      <div className="popover-foot">
        <Button look="link" onPress={openReview}>
          Review
        </Button>
        <Button look="link" onPress={openHistory}>
          History
        </Button>
        <Button look="link" onPress={openInsights}>
          Insights
        </Button>
        <span />
        <SnoozeMenu subject={{ type: 'fleet' }} label="Snooze all notifications" />
        <IconButton
          icon={settings.privacy ? EyeOff : Eye}
          label={settings.privacy ? 'Show transcript text' : 'Hide transcript text'}
          onPress={() => send('editConfig', [{ path: ['app', 'privacy'], value: !settings.privacy }])}
        />
        <IconButton icon={Settings} label="Settings" keys={commandLabel(',')} onPress={openSettings} />
        <ActionMenu
          groups={[
            [
              { label: 'Review', keys: commandLabel('0'), run: openReview },
              { label: 'Machines', keys: commandLabel('1'), run: openMachines },
              { label: 'History', keys: commandLabel('2'), run: openHistory },
              { label: 'Insights', keys: commandLabel('3'), run: openInsights },
              { label: 'Gates', run: () => show({ type: 'gates' }) },
              { label: 'Doctor', run: () => show({ type: 'doctor' }) },
            ],
            [{ label: 'Quit Vantage', keys: commandLabel('Q'), run: quit }],
          ]}
        >
          <IconButton icon={Ellipsis} label="More" />
        </ActionMenu>
      </div>
      <Undo />
    </main>
  )
}

function Headline({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const waiting = needsYouCount(snapshot)
  const contradicted = contradictedCount(snapshot)
  const counts = ['working', 'unknown'].flatMap((state) => {
    const { length } = snapshot.agents.filter((agent) => agent.state === state)
    return length > 0 ? `${length} ${state}` : []
  })
  const unseen = trayState(snapshot) === 'partly-blind' || snapshot.work.some(({ state }) => state === 'unknown')
  const [headline = `Nothing ${unseen ? 'in sight ' : ''}needs you`, ...rest] = [
    ...(waiting > 0
      ? [counted(waiting, 'needs you', 'need you')]
      : configIsFaulty(snapshot)
        ? ['The config has a mistake']
        : []),
    ...tallyOf(snapshot.work, ['ready', 'needs-round']),
  ]
  return (
    <header className="popover-head">
      <h1>{headline}</h1>
      <span className="name">
        {contradicted > 0 && <span data-tone="bad">{contradicted} contradicted</span>}
        {[...rest, ...counts].map((words) => (
          <span key={words}>{words}</span>
        ))}
      </span>
    </header>
  )
}

function Notices({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const { tailscale, observer, digest } = snapshot
  const tailscaleMatters = observer.state !== 'blind' && tailscale.state !== 'missing' && tailscale.state !== 'disabled'
  return (
    <div className="popover-notices">
      <ProblemBanners problems={snapshot.problems} />
      {observer.state === 'blind' && <ObserverBanner snapshot={snapshot} />}
      {tailscaleMatters && <TailscaleBanner tailscale={tailscale} />}
      {digest && (
        <Banner
          icon={Moon}
          title="While you were away"
          action={
            <>
              <Button onPress={() => show({ type: 'digest' })}>Show</Button>
              <IconButton icon={X} label="Dismiss the digest" onPress={() => send('dismissDigest', undefined)} />
            </>
          }
        >
          {counted(digest.sessions.length, 'session')}
        </Banner>
      )}
    </div>
  )
}

function NoAgents({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const { unwatched, connecting } = scopeOf(snapshot)
  if (connecting > 0)
    return (
      <Empty icon={Telescope} title="Looking for agents…">
        They appear as each machine answers.
      </Empty>
    )
  return (
    <Empty
      icon={Telescope}
      title="No agents in sight"
      action={<Button onPress={openMachines}>{unwatched > 0 ? 'Watch more machines…' : 'Add a machine…'}</Button>}
    >
      Start Claude Code, Codex, Amplifier, Gemini CLI or OpenCode on a watched machine, and it appears here.
    </Empty>
  )
}
