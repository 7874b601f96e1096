/** Merges the commit that was shown when it opened, and no other. For a branch with no pull request, it opens one. */
import { CircleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ActionResult } from '../../shared/actions.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { counted, shortCommit } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { request } from '../bridge/requests.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Name, Quote } from '../controls/text.tsx'
import { Details } from '../page/PageFrame.tsx'
import { titleOf } from '../review/words.ts'
import { ActionSheet } from './ActionSheet.tsx'
import { LineCounts } from './LineCounts.tsx'
import { mergeStep } from './merging.ts'
import { Standing } from './Standing.tsx'

function hindranceOf(shown: WorkItem, now: WorkItem | undefined): string | null {
  const step = mergeStep(shown)
  if (typeof step === 'object') return step.why
  if (!now) return 'This work has been merged or dropped.'
  if (step === 'open') return null
  const [commit, head, pushed] = [shown.git?.head, now.git?.head, now.host?.pullRequest?.head]
  if (head && head !== commit)
    return `The branch has moved on to ${shortCommit(head)}. Close this, and look at the new changes first.`
  return pushed && pushed !== commit ? `The pull request is at ${shortCommit(pushed)}, which is not this commit.` : null
}

export function MergeSheet({ item, onClose }: { item: WorkItem; onClose: () => void }): ReactNode {
  const [shown] = useState(item)
  const { id, git, host, machine, repository, branch } = shown
  const now = useView().snapshot.work.find((each) => each.id === id)
  const privacy = usePrivacy()
  const opens = mergeStep(shown) === 'open'
  const hindrance = hindranceOf(shown, now)
  const risky = !opens && now?.state !== 'ready'
  const base = (!opens && host?.pullRequest?.base) || git?.base.name
  const act = (commit: string) => (): Promise<ActionResult> =>
    opens ? request('openPullRequest', { id }) : request('mergeWork', { id, commit })
  const subject = git?.commits.find(({ sha }) => sha === git.head)?.subject
  return (
    <ActionSheet
      title={
        opens ? 'Open a pull request' : host?.pullRequest ? `Merge pull request #${host.pullRequest.number}` : 'Merge'
      }
      lead={<Name text={titleOf(shown, privacy)} />}
      machine={machine}
      label={opens ? 'Open pull request' : risky && !hindrance ? 'Merge anyway' : 'Merge'}
      danger={risky && !hindrance}
      act={git && !hindrance ? act(git.head) : null}
      onClose={onClose}
    >
      {() => (
        <>
          {hindrance && (
            <Banner tone="warn" icon={CircleAlert} title="It can’t be merged from here now">
              {hindrance}
            </Banner>
          )}
          {git && (
            <div className="card padded">
              <Details
                rows={[
                  ['Branch', oneLine(`${branch ?? 'None'} into ${base}, in ${repository}`)],
                  [
                    'Commit',
                    <span key="commit" className="inline">
                      <code className="commit">{shortCommit(git.head)}</code>
                      {subject && <Quote text={subject} />}
                    </span>,
                  ],
                  [
                    'Changes',
                    <span key="changes" className="fact">
                      {counted(shown.whole?.commits ?? git.commits.length, 'commit')},{' '}
                      {counted(shown.whole?.files ?? git.files.length, 'file')}
                      <LineCounts files={shown.whole ? [shown.whole] : git.files} />
                    </span>,
                  ],
                ]}
              />
            </div>
          )}
          {opens ? (
            <p className="quiet">Everyone who can read the repository will see it. Nothing is merged yet.</p>
          ) : (
            now && now.git?.head === git?.head && <Standing item={now} />
          )}
        </>
      )}
    </ActionSheet>
  )
}
