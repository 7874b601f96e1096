import './gates.css'
import { type ReactNode, useCallback, useState } from 'react'
import type { GateStatus } from '../../shared/gate.ts'
import { withoutMarkdown } from '../../shared/markdown.ts'
import { agentKinds } from '../../shared/vocabulary.ts'
import { agentWords } from '../../shared/wording.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Body, Details, PageFrame, Section } from '../page/PageFrame.tsx'
import { Rows } from '../page/Rows.tsx'
import { MachineGates } from './MachineGates.tsx'
import { type Run, RunRow, StoppedRows } from './RunRows.tsx'

export function GatesPage(): ReactNode {
  const machines = useView().snapshot.machines.filter(
    ({ local, ssh, visibility }) => local || (ssh && visibility.state !== 'not-watched'),
  )
  const [looks, setLooks] = useState(0)
  const [statuses, setStatuses] = useState<ReadonlyMap<string, GateStatus>>(new Map())
  const onStatus = useCallback(
    (machine: string, status: GateStatus) => setStatuses((before) => new Map(before).set(machine, status)),
    [],
  )
  const kinds = agentKinds.filter((kind) =>
    [...statuses.values()].some(({ agents }) => agents.some((agent) => agent.kind === kind)),
  )
  // It is the same on every machine, so it is said once.
  const uncovered = new Map(
    [...statuses.values()]
      .flatMap(({ agents }) => agents)
      .map(({ label, uncovered: text = '' }) => [label, withoutMarkdown(text)]),
  )
  const runs = (list: 'stopped' | 'letThrough'): Run[] =>
    [...statuses]
      .flatMap(([machine, status]) => status[list].map((run): Run => ({ ...run, machine })))
      .sort((a, b) => b.at - a.at)
  const [stopped, letThrough] = [runs('stopped'), runs('letThrough')]

  return (
    <PageFrame
      title="Gates"
      subtitle="Stop an unverified “done” before it reaches you"
      tools={<Button onPress={() => setLooks(looks + 1)}>Look again</Button>}
    >
      <Body>
        <Section
          title="Machines"
          note="The stop gate sends an agent back to run its work, at most twice a turn. The commit gate refuses a commit until its checks have passed in a clean checkout. You see every change before it is made."
        >
          <div className="card gate-table">
            <table>
              <thead>
                <tr>
                  <th scope="col">Machine</th>
                  {kinds.map((kind) => (
                    <th key={kind} scope="col">
                      {agentWords[kind]}
                    </th>
                  ))}
                  <th scope="col">Commits</th>
                  <th scope="col" aria-label="Change" />
                </tr>
              </thead>
              {machines.map((machine) => (
                <MachineGates key={machine.name} machine={machine} kinds={kinds} looks={looks} onStatus={onStatus} />
              ))}
            </table>
          </div>
        </Section>
        {[...uncovered.values()].some(Boolean) && (
          <Section title="What the stop gate can’t cover">
            <div className="card padded">
              <Details rows={[...uncovered]} />
            </div>
          </Section>
        )}
        {letThrough.length > 0 && (
          <Section title="Let through on an error" note="A gate that can’t judge never holds anyone up.">
            <Rows items={letThrough} first={3}>
              {(run) => <RunRow run={run} />}
            </Rows>
          </Section>
        )}
        <Section title="What the gates stopped">
          {stopped.length === 0 ? <p className="card padded quiet">Nothing so far.</p> : <StoppedRows runs={stopped} />}
        </Section>
      </Body>
    </PageFrame>
  )
}
