import './window.css'
import { ChartColumn, History, Inbox, type LucideIcon, Server, Settings, ShieldCheck, Stethoscope } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from 'react-aria-components'
import { unreachable } from '../../shared/exhaustive.ts'
import type { Page } from '../../shared/ipc.ts'
import { scopeOf } from '../../shared/wording.ts'
import { useView } from '../bridge/view.ts'
import { Empty } from '../controls/Empty.tsx'
import { useCommandKeys } from '../controls/keys.ts'
import { DoctorPage } from '../doctor/DoctorPage.tsx'
import { AgentPage } from '../evidence/AgentPage.tsx'
import { BatchPage, batchOf } from '../evidence/BatchPage.tsx'
import { HeartbeatPage } from '../evidence/HeartbeatPage.tsx'
import { FleetList } from '../fleet/FleetList.tsx'
import { subjectKey } from '../fleet/intents.ts'
import { GatesPage } from '../gates/GatesPage.tsx'
import { HistoryPage } from '../history/HistoryPage.tsx'
import { InsightsPage } from '../insights/InsightsPage.tsx'
import { MachinesPage } from '../machines/MachinesPage.tsx'
import { ReviewPage } from '../review/ReviewPage.tsx'
import { SettingsPage } from '../settings/SettingsPage.tsx'
import { WorkPage } from '../work/WorkPage.tsx'
import { startAt } from './trail.ts'
import { Undo } from './Undo.tsx'

type Place = Exclude<Page['type'], 'agent' | 'batch' | 'heartbeat' | 'machine' | 'work' | 'digest'>

const places: { type: Place; label: string; icon: LucideIcon; key: string }[] = [
  { type: 'review', label: 'Review', icon: Inbox, key: '0' },
  { type: 'fleet', label: 'Machines', icon: Server, key: '1' },
  { type: 'history', label: 'History', icon: History, key: '2' },
  { type: 'insights', label: 'Insights', icon: ChartColumn, key: '3' },
  { type: 'gates', label: 'Gates', icon: ShieldCheck, key: '4' },
  { type: 'doctor', label: 'Doctor', icon: Stethoscope, key: '5' },
  { type: 'settings', label: 'Settings', icon: Settings, key: ',' },
]

export function MainWindow({ page }: { page: Page }): ReactNode {
  const { snapshot } = useView()
  const { visible, watched } = scopeOf(snapshot)
  const current = page.type === 'machine' ? 'fleet' : page.type === 'digest' ? 'review' : page.type
  const ready = snapshot.work.filter(({ state }) => state === 'ready').length
  useCommandKeys(Object.fromEntries(places.map(({ type, key }) => [key, () => startAt({ type })])))

  return (
    <div className="window-frame">
      <nav className="sidebar" aria-label="Vantage">
        <div className="sidebar-grip" />
        <FleetList
          current={subjectKey(page.type === 'batch' ? { ...page, id: batchOf(snapshot, page.id)?.id } : page)}
          empty={<Empty title="No agents in sight">Start one on a watched machine.</Empty>}
        />
        <div className="places">
          {places.map(({ type, label, icon: Icon }) => (
            <Button
              key={type}
              className="place"
              aria-current={type === current ? 'page' : undefined}
              onPress={() => startAt({ type })}
            >
              <Icon />
              {label}
              {type === 'review' && ready > 0 && <small className="quiet">{ready} ready</small>}
              {type === 'fleet' && (
                <small className={visible < watched ? 'warning' : 'quiet'}>
                  {visible} of {watched} visible
                </small>
              )}
            </Button>
          ))}
        </div>
      </nav>
      <Content key={subjectKey(page)} page={page} />
      <Undo />
    </div>
  )
}

function Content({ page }: { page: Page }): ReactNode {
  switch (page.type) {
    case 'agent':
      return <AgentPage agentId={page.id} on={'on' in page ? page.on : undefined} />
    case 'batch':
      return <BatchPage runId={page.id} />
    case 'heartbeat':
      return <HeartbeatPage name={page.id} />
    case 'machine':
      return <MachinesPage opened={page.id} />
    case 'fleet':
      return <MachinesPage />
    case 'work':
      return <WorkPage id={page.id} />
    case 'review':
      return <ReviewPage />
    case 'digest':
      return <ReviewPage away />
    case 'history':
      return <HistoryPage />
    case 'insights':
      return <InsightsPage />
    case 'settings':
      return <SettingsPage />
    case 'gates':
      return <GatesPage />
    case 'doctor':
      return <DoctorPage />
    default:
      return unreachable(page)
  }
}
