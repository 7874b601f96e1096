import { type ReactNode, useState } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import type { Request } from '../../shared/ipc.ts'
import type { IssueLink, PullRequest } from '../../shared/issue.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import { reviewWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { perform, request, send } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { SearchBox } from '../controls/SearchBox.tsx'
import { Name } from '../controls/text.tsx'
import { Badge, diagnosisLooks, heartbeatLooks } from '../marks/Mark.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Row } from '../page/Rows.tsx'
import { Sheet } from '../page/Sheet.tsx'

const checkBadges: Record<NonNullable<PullRequest['checks']>, ReactNode> = {
  success: <Badge look={diagnosisLooks.ok}>Checks pass</Badge>,
  failure: <Badge look={diagnosisLooks.failed}>Checks fail</Badge>,
  pending: <Badge look={heartbeatLooks.late}>Checks pending</Badge>,
}

function Link({ url, text }: { url: string; text: string }): ReactNode {
  return (
    <Button look="link" onPress={() => send('openLink', { url })}>
      <Name text={text} />
    </Button>
  )
}

export function IssueSection({ agent, onDismiss }: { agent: AgentView; onDismiss?: () => void }): ReactNode {
  const { issue, repository } = agent
  const [choosing, setChoosing] = useState(false)
  if (!issue && !repository) return null
  const choose = <Button onPress={() => setChoosing(true)}>{issue ? 'Change…' : 'Choose…'}</Button>
  return (
    <Section title="Issue" note={repository?.problem}>
      <div className="card rows">
        {issue ? (
          <IssueRows agentId={agent.id} issue={issue} choose={choose} />
        ) : (
          <Row title="No issue is tied to this session" end={choose}>
            {repository && (
              <div className="row-head">
                <Link url={repository.issuesUrl} text={`Open the issues of ${repository.name}`} />
              </div>
            )}
          </Row>
        )}
        {onDismiss && (
          <Row
            title={<Badge look={diagnosisLooks.warning}>{reviewWords['closed-unverified']}</Badge>}
            end={<Button onPress={onDismiss}>Dismiss</Button>}
          />
        )}
      </div>
      {choosing && <IssueSheet agentId={agent.id} onClose={() => setChoosing(false)} />}
    </Section>
  )
}

function IssueRows({ agentId, issue, choose }: { agentId: string; issue: IssueLink; choose: ReactNode }): ReactNode {
  const { number, url, title, state, certain, why, pullRequest: pull } = issue
  return (
    <>
      <Row
        title={
          <>
            <Link url={url} text={`#${number} ${title ?? ''}`} />
            {state && <span className="tag">{state}</span>}
          </>
        }
        end={
          <>
            {!certain && <Button onPress={() => send('linkIssue', { agentId, issue: number })}>Confirm</Button>}
            {choose}
          </>
        }
      >
        <Name text={issue.via === 'user' ? 'Chosen by you' : `${certain ? 'Linked by' : 'Guessed from'} ${why}`} />
      </Row>
      {pull && (
        <Row
          title={
            <>
              <Link url={pull.url} text={`Pull request #${pull.number}`} />
              <span className="tag">{pull.state}</span>
            </>
          }
          end={pull.checks && checkBadges[pull.checks]}
        />
      )}
    </>
  )
}

function IssueSheet({ agentId, onClose }: { agentId: string; onClose: () => void }): ReactNode {
  const choices = useReply('issueChoices', { agentId })
  const [text, setText] = useState('')
  const typed = Number(/^#?([1-9]\d{0,8})$/.exec(text.trim())?.[1] ?? 0)
  const link = (issue: Request<'linkIssue'>['issue']): Promise<void> =>
    request('linkIssue', { agentId, issue }).then(onClose)
  return (
    <Sheet
      title="Which issue is this session on?"
      onClose={onClose}
      confirm={{ label: typed ? `Link #${typed}` : 'Link', disabled: !typed, run: () => link(typed) }}
      tools={
        <>
          <Button onPress={() => perform(() => link('none'))}>No issue</Button>
          <Button onPress={() => perform(() => link('auto'))}>Work it out</Button>
        </>
      }
    >
      <div className="inline">
        <SearchBox label="Title or number" value={text} onChange={setText} />
      </div>
      <Loaded reply={choices} doing="Asking Gitea">
        {(all) => {
          const found = all.filter(({ number, title }) =>
            `#${number} ${title}`.toLowerCase().includes(text.trim().toLowerCase()),
          )
          if (found.length === 0) return <Empty title="No open issue matches">Type its number to link it anyway.</Empty>
          return (
            <ListBox aria-label="Open issues" className="options" onAction={(key) => perform(() => link(Number(key)))}>
              {found.map(({ number, title }) => (
                <ListBoxItem key={number} id={number} textValue={title}>
                  <span className="quiet">#{number}</span>
                  <Name text={title} />
                </ListBoxItem>
              ))}
            </ListBox>
          )
        }}
      </Loaded>
    </Sheet>
  )
}
