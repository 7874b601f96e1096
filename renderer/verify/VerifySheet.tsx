/** Verify now: the commands first, then their output as it comes, then the result. */
import './verify.css'
import { CircleAlert, Hourglass } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { second } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import {
  changeWords,
  isUnderWay,
  stepWords,
  untrackedWords,
  type VerifyPlan,
  type VerifyProgress,
  type VerifyStep,
} from '../../shared/verify.ts'
import { useReply } from '../bridge/reply.ts'
import { request, send } from '../bridge/requests.ts'
import { Banner } from '../controls/Banner.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Quote } from '../controls/text.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { RunResult } from './RunResult.tsx'

const stageWords: Record<VerifyStep['stage'], string> = {
  setup: 'set-up',
  checks: 'check',
  'done-when': 'done when',
  teardown: 'teardown',
}
const pollEvery = 300
export const commandsWarning =
  'Unless marked otherwise, these commands come from the project’s files, which the agent can edit. They run as you, in a copy of only what git would commit.'

interface Props {
  agent: Pick<AgentView, 'id' | 'machine' | 'project'>
  onClose: () => void
}

export function VerifySheet(props: Props): ReactNode {
  const [started, setStarted] = useState(false)
  // A run goes on when its window is closed.
  const earlier = useReply('verifyProgress', { agentId: props.agent.id })
  if (earlier.busy) return null
  if (started || isUnderWay(earlier.value)) return <RunSheet {...props} />
  return <CommandsSheet {...props} onStart={() => setStarted(true)} />
}

function titleOf({ project, machine }: Props['agent']): string {
  return oneLine(`Verify ${project} on ${machine}`)
}

function CommandsSheet({ agent, onClose, onStart }: Props & { onStart: () => void }): ReactNode {
  const plan = useReply('planVerify', { agentId: agent.id })
  const { value, busy, error } = plan
  const [withoutChange, setWithoutChange] = useState(false)
  return (
    <Sheet
      wide
      title={titleOf(agent)}
      lead={commandsWarning}
      onClose={onClose}
      confirm={{
        label: 'Run',
        disabled: !value || busy || error !== null,
        run: async () =>
          value && request('startVerify', { agentId: agent.id, id: value.id, withoutChange }).then(onStart),
      }}
    >
      <Loaded reply={plan} doing="Finding the work and its checks">
        {(found) => (
          <>
            <Commands plan={found} />
            {found.steps.some(({ stage }) => stage === 'checks') && (
              <WithoutChangeTick checked={withoutChange} onChange={setWithoutChange} />
            )}
          </>
        )}
      </Loaded>
    </Sheet>
  )
}

export function WithoutChangeTick({
  checked,
  onChange,
}: {
  checked: boolean
  onChange: (checked: boolean) => void
}): ReactNode {
  return (
    <label className="inline">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      Also run the checks without the change, to see if any test notices it
    </label>
  )
}

export function Commands({ plan: { root, tree, steps, changed, untracked, notes } }: { plan: VerifyPlan }): ReactNode {
  const warnings = [
    untracked.length > 0 && untrackedWords(untracked),
    changed.length > 0 && changeWords(changed),
    ...notes,
  ]
  return (
    <>
      <ol className="card padded verify-steps">
        {steps.map((step, index) => (
          <li key={index}>
            <span className="tag">{stageWords[step.stage]}</span>
            <div>
              <Quote code look="block" text={stepWords(step)} />
              {step.fromPrompt && (
                <p className="quiet">
                  {step.stage === 'checks' ? 'Also the Done when in your prompt' : 'From your prompt in this session'}
                </p>
              )}
            </div>
          </li>
        ))}
      </ol>
      <div className="quiet">
        <Quote look="block" text={[`${root}, tree ${tree.slice(0, 10)}`, ...warnings].filter(Boolean).join('\n')} />
      </div>
    </>
  )
}

export function useProgress(agentId: string): VerifyProgress | null {
  const { value, busy, reload } = useReply('verifyProgress', { agentId })
  useEffect(() => {
    if (busy || !isUnderWay(value)) return undefined
    const timer = setTimeout(reload, value?.state === 'queued' ? second : pollEvery)
    return () => clearTimeout(timer)
  }, [busy, value, reload])
  return value ?? null
}

function RunSheet({ agent, onClose }: Props): ReactNode {
  const progress = useProgress(agent.id)
  const running = progress === null || isUnderWay(progress)
  const cancel = (): void => send('cancelVerify', { agentId: agent.id })
  return (
    <Sheet
      wide
      title={titleOf(agent)}
      lead={progress?.state === 'running' && <output>Running in a clean checkout…</output>}
      onClose={running ? cancel : onClose}
      confirm={running ? { label: 'Hide', run: async () => onClose() } : undefined}
    >
      {progress && <Outcome progress={progress} />}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <div role="log" aria-label="Output" tabIndex={0} className="code-block verify-output">
        <Quote code look="block" text={progress?.output ?? ''} />
      </div>
    </Sheet>
  )
}

/** How a run stands, unless it is running. */
export function Outcome({ progress }: { progress: VerifyProgress }): ReactNode {
  if (progress.state === 'ended') return <RunResult proof={progress.proof} />
  if (progress.state === 'queued') return <Banner icon={Hourglass} title="Waiting for its turn on this machine" />
  if (progress.state === 'cancelled') return <Banner icon={CircleAlert} title="Cancelled, so there is no result" />
  return (
    progress.state === 'fell-short' && (
      <Banner tone="warn" icon={CircleAlert} title="There is no result">
        {progress.error}
      </Banner>
    )
  )
}
