/** Where a piece of work is, and what git and the code host last said of it. */
import type { ReactNode } from 'react'
import { oneLine } from '../../shared/excerpt.ts'
import { counted, shortCommit } from '../../shared/wording.ts'
import type { HostFacts, WorkItem } from '../../shared/work.ts'
import { useSending } from '../actions/sending.ts'
import { request, send } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Age } from '../controls/time.tsx'
import { Details, Section } from '../page/PageFrame.tsx'
import { LineCounts } from './LineCounts.tsx'
import { Link } from './Link.tsx'

const ciWords = {
  passed: 'Passed',
  failed: 'Failed',
  pending: 'Running',
  expected: 'Not started yet',
  'no-answer': 'Gave no answer',
}

export function WorkFacts({ item: { id, machine, git, host } }: { item: WorkItem }): ReactNode {
  const fetching = useSending(machine)
  if (!git) return null
  const { base, files, worktree, lookedAt, unpushed, uncompared = [] } = git
  const hasRemote = base.fetchedAt !== null || unpushed !== null || host !== null
  const baseLine = (
    <span className="fact">
      <span>
        <bdi>{oneLine(base.name)}</bdi> at <code>{shortCommit(base.commit)}</code>
        {base.fetchedAt !== null ? (
          <>
            , fetched <Age at={base.fetchedAt} ago />
          </>
        ) : (
          hasRemote && ', never fetched'
        )}
      </span>
      {hasRemote && (
        <Button look="link" busy={fetching.busy} onPress={() => fetching.send(() => request('fetchBase', { id }))}>
          {fetching.busy ? 'Fetching…' : 'Fetch'}
        </Button>
      )}
    </span>
  )
  const aside = (
    <>
      <span>
        Read <Age at={lookedAt} ago />
      </span>
      <Button look="link" onPress={() => send('lookAtWork', { id })}>
        Look again
      </Button>
    </>
  )
  const size = (
    <span className="fact">
      {counted(files.length, 'file')} <LineCounts files={files} />
    </span>
  )
  return (
    <Section title="Facts" aside={aside}>
      <div className="cards">
        <div className="card padded">
          <Details
            rows={[
              ['Pull request', host && <PullRequest host={host} />],
              ['CI', host && <Ci ci={host.ci} />],
              ['Changes', size],
              ['Base', baseLine],
              [
                'Conflicts',
                uncompared.length > 0 &&
                  `Not known for ${counted(uncompared.length, 'file')} that the base changed too`,
              ],
              ['Folder', worktree ? oneLine(`${worktree} on ${machine}`) : 'It is not checked out in any folder'],
            ]}
          />
        </div>
        {fetching.firstUse}
      </div>
    </Section>
  )
}

function PullRequest({ host: { pullRequest, head } }: { host: HostFacts }): ReactNode {
  if (!pullRequest) return head ? 'None' : 'None, and the branch is not on the server'
  const { number, url, state, mergeable } = pullRequest
  const merges =
    mergeable === null
      ? 'Open'
      : mergeable
        ? 'Open, and the server can merge it'
        : 'Open, but the server can’t merge it'
  return (
    <span className="fact">
      <Link url={url}>#{number}</Link>
      {{ open: merges, merged: 'Merged', closed: 'Closed' }[state]}
    </span>
  )
}

function Ci({ ci }: Pick<HostFacts, 'ci'>): ReactNode {
  if (!ci) return 'Nothing reported on this commit'
  return (
    <span className="fact">
      <span>
        {ciWords[ci.state]} on <code>{shortCommit(ci.commit)}</code>
        {ci.state === 'passed' && !ci.proves && ', but with no job that is known to test it'}
      </span>
      {ci.failed.map(({ name, url }, index) => (
        <bdi key={index}>{url ? <Link url={url}>{oneLine(name)}</Link> : oneLine(name)}</bdi>
      ))}
    </span>
  )
}
