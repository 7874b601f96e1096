import { EyeOff, Moon } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatDuration } from '../../shared/duration.ts'
import { counted, stateWords } from '../../shared/wording.ts'
import { send, show } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Name } from '../controls/text.tsx'
import { formatMoment } from '../controls/time.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { Mark, stateLooks } from '../marks/Mark.tsx'
import { VerdictBadge } from '../marks/VerdictBadge.tsx'
import { Body, PageFrame } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'

const title = 'While you were away'

export function DigestPage(): ReactNode {
  const { digest } = useView().snapshot
  if (!digest) {
    return (
      <PageFrame title={title}>
        <Empty icon={Moon} title="You are up to date">
          After a sleep, what happened meanwhile is summed up here.
        </Empty>
      </PageFrame>
    )
  }
  const { from, to, sessions, unobserved } = digest
  return (
    <PageFrame
      title={title}
      subtitle={`${formatMoment(from)} to ${formatMoment(to)} (${formatDuration(to - from)}), rebuilt from the transcripts`}
      tools={<Button onPress={() => send('dismissDigest', undefined)}>Dismiss</Button>}
    >
      <Body>
        {sessions.length === 0 ? (
          <Empty icon={Moon} title="No session in sight did anything" />
        ) : (
          <Rows items={sessions}>
            {({ agentId, project, machine, outcome, verdict, commits, issue }) => (
              <Row
                mark={<Mark {...stateLooks[outcome === 'unobserved' ? 'unknown' : outcome]} />}
                title={
                  <>
                    <Button look="link" onPress={() => show({ type: 'agent', id: agentId })}>
                      <Name text={project} />
                    </Button>
                    {issue && <IssueChip issue={issue} />}
                  </>
                }
                end={
                  <>
                    {commits > 0 && counted(commits, 'commit')}
                    {verdict && <VerdictBadge verdict={verdict} />}
                  </>
                }
              >
                <Name text={`${outcome === 'unobserved' ? 'Unobserved' : stateWords[outcome]} · ${machine}`} />
              </Row>
            )}
          </Rows>
        )}
        {unobserved.length > 0 && (
          <Banner icon={EyeOff} title="Unobserved">
            {unobserved.join('\n')}
          </Banner>
        )}
      </Body>
    </PageFrame>
  )
}
