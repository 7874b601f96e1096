import type { ReactNode } from 'react'
import type { Diagnosis } from '../../shared/evidence.ts'
import { useReply } from '../bridge/reply.ts'
import { saveFile } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Body, PageFrame, Section } from '../page/PageFrame.tsx'
import { Rows } from '../page/Rows.tsx'
import { Trial } from '../settings/Trial.tsx'
import { DiagnosisRow } from './DiagnosisRow.tsx'
import { Remedy } from './Remedy.tsx'

const groups: [string, Diagnosis['result'][]][] = [
  ['To fix', ['failed', 'warning']],
  ['Working', ['ok']],
  ['Not checked', ['skipped']],
]

export function DoctorPage(): ReactNode {
  const checks = useReply('doctor', undefined)
  return (
    <PageFrame
      title="Doctor"
      subtitle="Checks everything that Vantage depends on"
      tools={
        <>
          <Button onPress={() => saveFile('exportDiagnostics', undefined)}>Export diagnostics…</Button>
          <Button busy={checks.busy} onPress={checks.reload}>
            {checks.busy ? 'Checking…' : 'Check again'}
          </Button>
        </>
      }
    >
      <Loaded reply={checks} doing="Checking">
        {(all) => (
          <Body>
            {groups.map(([title, results]) => {
              const found = results.flatMap((wanted) => all.filter(({ result }) => result === wanted))
              return (
                found.length > 0 && (
                  <Section key={title} title={title}>
                    <Rows items={found}>
                      {(diagnosis) => <DiagnosisRow diagnosis={diagnosis} end={<Remedy diagnosis={diagnosis} />} />}
                    </Rows>
                  </Section>
                )
              )
            })}
            <Section title="Notifications">
              <div className="card rows">
                <Trial
                  label="A test notification"
                  hint="Only sending one shows that they work"
                  verb="Send"
                  test="testNotification"
                />
              </div>
            </Section>
            <p className="section-note">Exported diagnostics hold no secrets and no transcript text.</p>
          </Body>
        )}
      </Loaded>
    </PageFrame>
  )
}
