import { type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { isRetriable, type Retried } from '../../shared/round.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { counted } from '../../shared/wording.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { request } from '../bridge/requests.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Name } from '../controls/text.tsx'
import { standingWords } from '../fleet/AgentRow.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { agentLook, diagnosisLooks, Mark, stateLooks } from '../marks/Mark.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { Sheet } from '../page/Sheet.tsx'

/** For runs whose own permissions were not seen. Each agent's choices go by these ids. */
const fallbacks = [
  ['', 'Leave them out'],
  ['recorded', 'Use their recorded mode'],
  ['edit', 'Let them edit files'],
  ['run', 'Let them edit and run commands'],
] as const

/** Offers to resume those of these headless runs that failed or died. */
export function RetryFailed({ runs }: { runs: AgentView[] }): ReactNode {
  const [shown, setShown] = useState<AgentView[] | null>(null)
  const failed = runs.filter(isRetriable)
  return (
    <>
      {failed.length > 0 && <Button onPress={() => setShown(failed)}>Retry all failed…</Button>}
      {shown && <RetrySheet runs={shown} onClose={() => setShown(null)} />}
    </>
  )
}

function RetrySheet({ runs, onClose }: { runs: AgentView[]; onClose: () => void }): ReactNode {
  const { machines } = useView().snapshot
  const [results, setResults] = useState<Retried[] | null>(null)
  const [fallback, setFallback] = useState<(typeof fallbacks)[number][0]>('')
  const acting = new Set(machines.flatMap(({ name, actions }) => (actions ? name : [])))
  const allowed = runs.filter(({ machine }) => acting.has(machine))

  async function retry(): Promise<void> {
    const agentIds = allowed.map(({ id }) => id)
    setResults(
      await request('retryFailed', { agentIds, permissions: fallback || undefined }).then(
        (reply) => reply.runs,
        (error: unknown) => agentIds.map((agentId) => ({ agentId, resumed: false, note: messageOf(error) })),
      ),
    )
  }
  const label = `Retry ${counted(allowed.length, 'run')}`
  return (
    <Sheet
      title="Retry all failed"
      lead="Each run is resumed on its own machine, with the permissions that it had."
      onClose={onClose}
      confirm={results ? undefined : { label, disabled: allowed.length === 0, run: retry }}
    >
      {!results && (
        <div className="card padded">
          <Row
            title="Runs whose permissions were not seen"
            end={
              <Choice
                label="Runs whose permissions were not seen"
                value={fallback}
                options={fallbacks}
                onChange={setFallback}
              />
            }
          >
            Such as those that ran while Vantage was stopped.
          </Row>
        </div>
      )}
      {[...Map.groupBy(runs, ({ machine }) => machine)].map(([machine, some]) => (
        <MachineRetries key={machine} machine={machine} on={acting.has(machine)} runs={some} results={results} />
      ))}
    </Sheet>
  )
}

interface MachineProps {
  machine: string
  /** Actions are switched on for it. */
  on: boolean
  runs: AgentView[]
  results: Retried[] | null
}

function MachineRetries({ machine, on, runs, results }: MachineProps): ReactNode {
  const guard = useActionsGuard(machine)
  const privacy = usePrivacy()
  return (
    <Section
      title={machine}
      aside={!on && !results && <Button onPress={() => guard.run(() => {})}>Switch on actions…</Button>}
      note={!on && 'Left out while actions are off.'}
    >
      <div className="cards">
        {guard.sheet}
        <Rows items={runs}>
          {(run) => {
            const result = results?.find(({ agentId }) => agentId === run.id)
            const look = result ? (result.resumed ? stateLooks.working : diagnosisLooks.failed) : agentLook(run)
            return (
              <Row
                mark={<Mark {...look} />}
                title={
                  <>
                    <Name text={(!privacy && (run.issue?.title ?? run.title)) || (run.worktree ?? run.project)} />
                    {run.issue && <IssueChip issue={run.issue} />}
                  </>
                }
              >
                {result?.note ?? standingWords(run)}
              </Row>
            )
          }}
        </Rows>
      </div>
    </Section>
  )
}
