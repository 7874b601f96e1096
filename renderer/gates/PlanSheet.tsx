/** Shows what would change on a machine, makes that change, and ends with the self-test. */
import { type ReactNode, useEffect, useState } from 'react'
import { oneLine, plainText } from '../../shared/excerpt.ts'
import { type GateChange, type GateOutcome, type GateRequest, type GateStatus, outcomeText } from '../../shared/gate.ts'
import { counted } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { request } from '../bridge/requests.ts'
import { diagnosisLooks, Mark } from '../marks/Mark.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { TextBox } from '../settings/Field.tsx'
import { ExtraSwitches } from './Extras.tsx'

const actionWords: Record<GateChange['action'], string> = { create: 'New', change: 'Changed', remove: 'Deleted' }
const typingPause = 700

interface Props {
  machine: string
  first: GateRequest
  status: GateStatus
  onClose: () => void
}

export function PlanSheet({ machine, first, status, onClose }: Props): ReactNode {
  const [asked, setAsked] = useState(first)
  const [folder, setFolder] = useState(first.repository ?? '')
  const [outcome, setOutcome] = useState<GateOutcome | null>(null)
  const repository = folder.trim() || undefined
  useEffect(() => {
    const timer = setTimeout(() => setAsked((before) => ({ ...before, repository })), typingPause)
    return () => clearTimeout(timer)
  }, [repository])
  const { value, error, busy, reload } = useReply('planGates', { ...asked, machine })
  const plan = busy || error !== null || repository !== asked.repository ? undefined : value
  const installing = asked.action === 'install'
  const verb = installing ? (status.outdated ? 'Upgrade' : 'Install') : 'Remove'
  const title = `${verb} the gates on ${oneLine(machine)}`

  if (outcome)
    return (
      <Sheet title={title} lead={outcomeText(asked.action, outcome)} onClose={onClose}>
        <Outcome outcome={outcome} />
      </Sheet>
    )
  const count = plan?.changes.length ?? 0
  const apply = async (): Promise<void> => {
    if (!plan) return
    try {
      setOutcome(await request('applyGates', { ...asked, machine, id: plan.id }))
    } catch (failure) {
      reload()
      throw failure
    }
  }
  return (
    <Sheet
      wide
      title={title}
      lead={`${plan ? `${counted(count, 'file')} will change. ` : ''}Your other hooks and settings stay as they are.`}
      onClose={onClose}
      confirm={{
        label: installing && plan && count === 0 ? 'Run the self-test' : verb,
        disabled: !plan || (!installing && count === 0),
        run: apply,
      }}
    >
      {installing && (
        <div className="card rows">
          <TextBox
            label="Repository"
            hint="Optional. It gets the commit gate."
            placeholder="~/code/project"
            value={folder}
            onChange={setFolder}
          />
          <ExtraSwitches
            agents={status.agents}
            chosen={{ ...value?.chosen, ...asked }}
            onChange={(change) => setAsked({ ...asked, ...change })}
          />
        </div>
      )}
      {plan?.changes.map((change) => (
        <Change key={change.path} change={change} />
      ))}
      {!plan &&
        (error !== null && !busy ? (
          <p role="alert" className="fault">
            {error}
          </p>
        ) : (
          <output className="empty waiting">Working out the changes…</output>
        ))}
    </Sheet>
  )
}

function Change({ change: { path, action, diff } }: { change: GateChange }): ReactNode {
  return (
    <details open={action === 'change' || /(\.json|-commit|commit-msg)$/.test(path)} className="change">
      <summary>
        <span className="tag">{actionWords[action]}</span> <code>{oneLine(path)}</code>
      </summary>
      <div className="code-block plan-diff mono passage">
        {plainText(diff)
          .trimEnd()
          .split('\n')
          .map((line, index) => (
            <div key={index} data-sign={line[0]}>
              {line}
            </div>
          ))}
      </div>
    </details>
  )
}

function Outcome({ outcome: { selfTests, notes } }: { outcome: GateOutcome }): ReactNode {
  return (
    <>
      {selfTests.length > 0 && (
        <Rows items={selfTests}>
          {({ subject, failure }) => (
            <Row
              mark={<Mark {...diagnosisLooks[failure === null ? 'ok' : 'failed']} />}
              title={`${oneLine(subject)} ${failure === null ? 'passed its self-test' : 'failed its self-test'}`}
            >
              {failure ?? 'It was given unproven work, and blocked it.'}
            </Row>
          )}
        </Rows>
      )}
      {notes.map((note) => (
        <p key={note}>{oneLine(note)}</p>
      ))}
    </>
  )
}
