/** Verify now for several pieces of work: all their commands first, then how each run stands. */
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { isUnderWay, type VerifyPlan } from '../../shared/verify.ts'
import { counted } from '../../shared/wording.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { request, send } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Name } from '../controls/text.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { Commands, commandsWarning, Outcome, useProgress, WithoutChangeTick } from './VerifySheet.tsx'

export interface VerifyTarget {
  agentId: string
  machine: string
  title: string
}

type Step =
  { state: 'planned' | 'left-out'; plan: VerifyPlan } | { state: 'refused'; why: string } | { state: 'started' }

export function VerifyAll({ targets }: { targets: VerifyTarget[] }): ReactNode {
  // The list is fixed when the sheet opens, so that nothing joins what the user is reading.
  const [shown, setShown] = useState<VerifyTarget[] | null>(null)
  const open = (): void => setShown([...new Map(targets.map((target) => [target.agentId, target])).values()])
  return (
    <>
      {targets.length > 0 && <Button onPress={open}>Verify all…</Button>}
      {shown && <VerifyAllSheet targets={shown} onClose={() => setShown(null)} />}
    </>
  )
}

function VerifyAllSheet({ targets, onClose }: { targets: VerifyTarget[]; onClose: () => void }): ReactNode {
  const { machines } = useView().snapshot
  const [steps, setSteps] = useState<Record<string, Step>>({})
  const [withoutChange, setWithoutChange] = useState(false)
  const note = (agentId: string, step: Step): void => setSteps((before) => ({ ...before, [agentId]: step }))
  const switchedOn = (machine: string): boolean => machines.some(({ name, actions }) => name === machine && actions)
  const planning = targets.some(({ agentId, machine }) => !steps[agentId] && switchedOn(machine))
  const planned = targets.flatMap(({ agentId }) => {
    const step = steps[agentId]
    return step?.state === 'planned' ? { agentId, id: step.plan.id, withoutChange } : []
  })
  const started = targets.filter(({ agentId }) => steps[agentId]?.state === 'started')

  async function run(): Promise<void> {
    for (const each of planned)
      note(each.agentId, await request('startVerify', each).then(() => ({ state: 'started' }) as const, refusal))
  }
  const cancel = (): void => started.forEach(({ agentId }) => send('cancelVerify', { agentId }))
  const running = started.length > 0 && planned.length === 0 && !planning
  return (
    <Sheet
      wide
      title="Verify all"
      lead={`${running ? 'The runs go on if you close this.' : commandsWarning} Each machine runs one at a time.`}
      onClose={onClose}
      tools={started.length > 0 && <Button onPress={cancel}>Cancel the rest</Button>}
      confirm={
        running
          ? undefined
          : {
              label: `Verify ${counted(planned.length, 'piece')} of work`,
              disabled: planning || planned.length === 0,
              run,
            }
      }
    >
      {!running && <WithoutChangeTick checked={withoutChange} onChange={setWithoutChange} />}
      {[...Map.groupBy(targets, ({ machine }) => machine)].map(([machine, some]) => (
        <MachineRuns
          key={machine}
          machine={machine}
          on={switchedOn(machine)}
          targets={some}
          steps={steps}
          note={note}
        />
      ))}
    </Sheet>
  )
}

function refusal(error: unknown): Step {
  return { state: 'refused', why: messageOf(error) }
}

async function firstStep(agentId: string): Promise<Step> {
  if (isUnderWay(await request('verifyProgress', { agentId }))) return { state: 'started' }
  return { state: 'planned', plan: await request('planVerify', { agentId }) }
}

interface MachineProps {
  machine: string
  /** Actions are switched on for it. */
  on: boolean
  targets: VerifyTarget[]
  steps: Record<string, Step>
  note: (agentId: string, step: Step) => void
}

function MachineRuns({ machine, on, targets, steps, note }: MachineProps): ReactNode {
  const guard = useActionsGuard(machine)
  // One plan at a time, since each costs a login and a process on the machine.
  const next = on ? targets.find(({ agentId }) => !steps[agentId])?.agentId : undefined
  const plan = useEffectEvent(async (agentId: string) => note(agentId, await firstStep(agentId).catch(refusal)))
  useEffect(() => {
    if (next) void plan(next)
  }, [next])
  return (
    <Section title={machine} aside={!on && <Button onPress={() => guard.run(() => {})}>Switch on actions…</Button>}>
      <div className="cards">
        {guard.sheet}
        {targets.map(({ agentId, title }) => {
          const step = steps[agentId]
          const plan = step && 'plan' in step ? step.plan : null
          return (
            <div key={agentId} className="verify-target">
              <label className="inline">
                {plan && (
                  <input
                    type="checkbox"
                    checked={step?.state === 'planned'}
                    onChange={({ target }) => note(agentId, { state: target.checked ? 'planned' : 'left-out', plan })}
                  />
                )}
                <Name text={title} />
              </label>
              {!step && <p className="quiet">{on ? 'Finding its checks…' : 'Left out while actions are off.'}</p>}
              {step?.state === 'planned' && <Commands plan={step.plan} />}
              {step?.state === 'refused' && <p className="fault">{step.why}</p>}
              {step?.state === 'started' && <Run agentId={agentId} />}
            </div>
          )
        })}
      </div>
    </Section>
  )
}

function Run({ agentId }: { agentId: string }): ReactNode {
  const progress = useProgress(agentId)
  if (progress?.state === 'running') return <output className="quiet">Running in a clean checkout…</output>
  return progress && <Outcome progress={progress} />
}
