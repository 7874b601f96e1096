import './work.css'
import { CircleCheck, Ellipsis, GitMerge, GitPullRequestArrow, RotateCw } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { second } from '../../shared/duration.ts'
import type { WorkItem } from '../../shared/work.ts'
import { useReply } from '../bridge/reply.ts'
import { send, show } from '../bridge/requests.ts'
import { usePrivacy, useShown, useView } from '../bridge/view.ts'
import { ActionMenu } from '../controls/ActionMenu.tsx'
import { Button, IconButton } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { commandLabel, useCommandKeys } from '../controls/keys.ts'
import { Name } from '../controls/text.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { WorkBadge } from '../marks/WorkBadge.tsx'
import { PageFrame } from '../page/PageFrame.tsx'
import { PageTabs } from '../page/PageTabs.tsx'
import { dropWork } from '../review/drop.ts'
import { titleOf } from '../review/words.ts'
import { ChangesTab } from './ChangesTab.tsx'
import { MergeSheet } from './MergeSheet.tsx'
import { mergeStep } from './merging.ts'
import { RoundSheet } from './RoundSheet.tsx'
import { SummaryTab } from './SummaryTab.tsx'

export function WorkPage({ id }: { id: string }): ReactNode {
  const item = useView().snapshot.work.find((each) => each.id === id)
  if (item) return <WholeWork key={id} listed={item} />
  return (
    <PageFrame title="Work">
      <Empty
        icon={CircleCheck}
        title="This work is no longer in the queue"
        action={<Button onPress={() => show({ type: 'review' })}>Go to Review</Button>}
      >
        It was merged or dropped.
      </Empty>
    </PageFrame>
  )
}

/** A snapshot cuts the lists of a large item short, and a part of the changes must never pass for all of them. */
function WholeWork({ listed }: { listed: WorkItem }): ReactNode {
  const { value } = useReply('workItem', { id: listed.id }, listed.whole?.version)
  const item = listed.whole ? value : listed
  return item ? <OpenWork item={item} /> : null
}

function OpenWork({ item }: { item: WorkItem }): ReactNode {
  const { id, issue, branch, repository, machine, state, host } = item
  const privacy = usePrivacy()
  const [sheet, setSheet] = useState<'merge' | 'round' | null>(null)
  const visible = useShown()
  // Nothing else tells of an edit by hand, or of a new review.
  useEffect(() => {
    if (!visible) return undefined
    const look = (): void => send('lookAtWork', { id })
    look()
    const timer = setInterval(look, 30 * second)
    return () => clearInterval(timer)
  }, [id, visible])

  const step = mergeStep(item)
  const merge = (): void => setSheet('merge')
  const round = (): void => setSheet('round')
  const drop = (): void => dropWork(item)
  const openIssue = issue ? () => send('openLink', { url: issue.url }) : undefined
  const pullRequest = host?.pullRequest
  useCommandKeys({ Enter: merge, r: round, d: drop, i: openIssue })

  const tools = (
    <>
      <Button icon={RotateCw} look={state === 'needs-round' ? 'primary' : 'normal'} onPress={round}>
        Another round…
      </Button>
      {typeof step === 'string' && (
        <Button
          icon={step === 'merge' ? GitMerge : GitPullRequestArrow}
          look={state === 'ready' ? 'primary' : 'normal'}
          onPress={merge}
        >
          {step === 'merge' ? 'Merge…' : 'Open a pull request…'}
        </Button>
      )}
      <ActionMenu
        groups={[
          [
            !!pullRequest && { label: 'Show the pull request', run: () => send('openLink', { url: pullRequest.url }) },
            !!openIssue && { label: 'Show the issue', keys: commandLabel('I'), run: openIssue },
            branch !== null && {
              label: 'Copy branch name',
              run: () => send('copy', { text: branch }, 'Branch name copied'),
            },
          ],
          [{ label: 'Drop', keys: commandLabel('D'), run: drop }],
        ]}
      >
        <IconButton icon={Ellipsis} label="More actions" />
      </ActionMenu>
    </>
  )
  return (
    <PageFrame
      title={
        <>
          <Name text={titleOf(item, privacy)} />
          {issue && <IssueChip issue={issue} />}
        </>
      }
      subtitle={
        <>
          <WorkBadge item={item} />
          <Name text={`· ${branch ?? 'no branch'} · ${repository} on ${machine}`} />
        </>
      }
      tools={tools}
    >
      <PageTabs
        focused
        label="Work"
        tabs={{ Overview: <SummaryTab item={item} />, Changes: <ChangesTab item={item} onSend={round} /> }}
      />
      {sheet === 'merge' && <MergeSheet item={item} onClose={() => setSheet(null)} />}
      {sheet === 'round' && <RoundSheet item={item} onClose={() => setSheet(null)} />}
    </PageFrame>
  )
}
