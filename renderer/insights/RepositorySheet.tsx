/** One repository: why its claims failed, its gate, and the other names that count as it. */
import { type ReactNode, useState } from 'react'
import { unproven } from '../../shared/grade-counts.ts'
import { causeCounts, causeName } from '../../shared/insights-report.ts'
import type { Group } from '../../shared/insights.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { GateStatus } from '../../shared/gate.ts'
import { counted } from '../../shared/wording.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { perform, request } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Name } from '../controls/text.tsx'
import { PlanSheet } from '../gates/PlanSheet.tsx'
import { showSessions } from '../history/search.ts'
import { Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { Sheet } from '../page/Sheet.tsx'

interface Props {
  group: Group
  /** The other repositories' names. */
  others: string[]
  /** With no `into`, the name counts by itself again. */
  onMerge: (name: string, into?: string) => void
  onClose: () => void
}

export function RepositorySheet({ group, others, onMerge, onClose }: Props): ReactNode {
  const { name, query, causes, checkout, merged } = group
  const [into, setInto] = useState('')
  const [status, setStatus] = useState<GateStatus | null>(null)
  if (status && checkout)
    return (
      <PlanSheet
        machine={checkout.machine}
        first={{ action: 'install', repository: checkout.folder }}
        status={status}
        onClose={() => setStatus(null)}
      />
    )
  return (
    <Sheet
      wide
      title={oneLine(name)}
      lead={`${unproven(group)} of ${counted(group.claims, 'claim')} had no proof, in ${counted(group.sessions, 'session')}.`}
      tools={<Button onPress={() => showSessions(query)}>Show sessions</Button>}
      onClose={onClose}
    >
      <Section title="Causes">
        {causes.length === 0 ? (
          <p className="card padded quiet">No claim lacked proof, and there was no failure cycle.</p>
        ) : (
          <Rows items={causes}>{(cause) => <Row title={causeName(cause)} end={causeCounts(cause)} />}</Rows>
        )}
      </Section>
      {checkout && <GateOffer checkout={checkout} onStatus={setStatus} />}
      {others.length + merged.length > 0 && (
        <Section title="Names" note="Merged names count as one repository, here and in History.">
          <ul className="card rows">
            {merged.map((other) => (
              <li key={other}>
                <Row
                  title={<Name text={other} />}
                  end={
                    <Button aria-label={`Separate ${other}`} onPress={() => onMerge(other)}>
                      Separate
                    </Button>
                  }
                />
              </li>
            ))}
            {others.length > 0 && (
              <li>
                <Row
                  title="This is the same as"
                  end={
                    <>
                      <Choice
                        label="Merge into"
                        value={into}
                        options={[['', 'Choose…'], ...others.map((other) => [other, oneLine(other)] as const)]}
                        onChange={setInto}
                      />
                      <Button isDisabled={into === ''} onPress={() => onMerge(name, into)}>
                        Merge
                      </Button>
                    </>
                  }
                />
              </li>
            )}
          </ul>
        </Section>
      )}
    </Sheet>
  )
}

function GateOffer(props: {
  checkout: NonNullable<Group['checkout']>
  onStatus: (status: GateStatus) => void
}): ReactNode {
  const { machine, folder } = props.checkout
  const guard = useActionsGuard(machine)
  const isLocal = useView().snapshot.machines.some(({ name, local }) => local && name === machine)
  const look = (): void => perform(async () => props.onStatus(await request('gateStatus', { machine })))
  return (
    <Section
      title="Gate"
      note="The gates send back a “done” with no proof, and refuse a commit whose checks have not passed."
    >
      <div className="card padded">
        <Row
          title={<Name text={folder} />}
          end={<Button onPress={() => (isLocal ? look() : guard.run(look))}>Set up its gate…</Button>}
        >
          <Name text={`On ${machine}`} />
        </Row>
      </div>
      {guard.sheet}
    </Section>
  )
}
