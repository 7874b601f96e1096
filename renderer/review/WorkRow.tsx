/** One piece of work in the queue: what it is, where it is, and what stands in its way. */
import { GitPullRequestArrow, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { excerpt, plainText } from '../../shared/excerpt.ts'
import { someOf } from '../../shared/verify.ts'
import { counted, waitingWords } from '../../shared/wording.ts'
import { type Blocker, type HostFacts, objectionsOf, type WorkItem } from '../../shared/work.ts'
import { send } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button, IconButton } from '../controls/Button.tsx'
import { commandLabel } from '../controls/keys.ts'
import { Name } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { doneWhenNote } from '../marks/DoneWhenLine.tsx'
import { IssueChip } from '../marks/IssueChip.tsx'
import { Mark, type Tone } from '../marks/Mark.tsx'
import { workLook } from '../marks/WorkBadge.tsx'
import { LineCounts } from '../work/LineCounts.tsx'
import { mergeStep } from '../work/merging.ts'
import { blockerWords, titleOf } from './words.ts'

export interface WorkIntents {
  merge: () => void
  round: () => void
  drop: () => void
}

/** The keyboard reaches a row's buttons through their shortcuts. */
const byPointer = { excludeFromTabOrder: true, preventFocusOnPress: true }

export function WorkRow({ item, all, intents }: { item: WorkItem; all: WorkItem[]; intents: WorkIntents }): ReactNode {
  const { repository, branch, machine, state, issue, git, host, updatedAt } = item
  const privacy = usePrivacy()
  const step = mergeStep(item)
  return (
    <>
      <Mark {...workLook(item)} />
      <div className="queue-title">
        <Name text={titleOf(item, privacy)} className="row-title" />
        {issue && <IssueChip issue={issue} tabIndex={-1} />}
        <Age at={updatedAt} ago />
      </div>
      <div className="actions">
        {state === 'ready' && typeof step === 'string' && (
          <Button look="primary" onPress={intents.merge} {...byPointer}>
            {step === 'merge' ? 'Merge…' : 'Open a pull request…'}
          </Button>
        )}
        {state === 'needs-round' && (
          <Button onPress={intents.round} {...byPointer}>
            Another round…
          </Button>
        )}
        <IconButton icon={X} label="Drop" keys={commandLabel('D')} onPress={intents.drop} {...byPointer} />
      </div>
      <div className="queue-facts">
        <Name text={[repository, branch, machine].filter(Boolean).join(' · ')} />
        {git && (
          <span className="queue-size">
            {counted(item.whole?.files ?? git.files.length, 'file')}{' '}
            <LineCounts files={item.whole ? [item.whole] : git.files} />
          </span>
        )}
        {host && <PullRequest pullRequest={host.pullRequest} />}
      </div>
      <ul className="queue-notes">
        {notesOf(item, all, privacy).map(({ label, tone, text }, index) => (
          <li key={index}>
            <strong data-tone={tone}>{label}</strong> <bdi>{text}</bdi>
          </li>
        ))}
      </ul>
    </>
  )
}

function PullRequest({ pullRequest }: Pick<HostFacts, 'pullRequest'>): ReactNode {
  if (!pullRequest) return <span className="queue-size">No pull request</span>
  const { number, url, state } = pullRequest
  return (
    <Button look="link" icon={GitPullRequestArrow} onPress={() => send('openLink', { url })} {...byPointer}>
      <span className="unseen">Pull request </span>#{number}
      {state !== 'open' && ` ${state}`}
    </Button>
  )
}

interface Note {
  label: string
  tone: Tone
  text?: string | null
}

const overlapsShown = 2

function notesOf(item: WorkItem, all: WorkItem[], privacy: boolean): Note[] {
  const { state, unseen, blockers, caveats, overlaps } = item
  const quoted = (text: string): string | null => (privacy ? null : plainText(text))
  const objection = objectionsOf(item.host)[0]?.text
  const notes: Note[] = []
  if (state === 'unknown') notes.push({ label: 'Can’t be seen', tone: 'quiet', text: unseen })
  if (state === 'waiting') notes.push({ label: waitingWords(item), tone: 'busy' })
  if (item.doneWhen) {
    const { label, tone, text } = doneWhenNote(item.doneWhen)
    notes.push({ label, tone: state === 'unknown' || state === 'working' ? 'quiet' : tone, text: quoted(text) })
  }
  // What an agent at work has not committed or proven yet is no fault.
  for (const { code, why } of state === 'working' ? [] : blockers) {
    const label = state === 'unknown' ? `Last known: ${blockerWords[code]}` : blockerWords[code]
    const text = quoted(code === 'changes-requested' && objection ? `${why} “${excerpt(objection)}”` : why)
    notes.push({ label, tone: state === 'unknown' ? 'quiet' : failures.has(code) ? 'bad' : 'note', text })
  }
  if (item.checkedByHand) notes.push({ label: 'Checked by hand', tone: 'quiet' })
  if (state === 'ready' || state === 'waiting')
    for (const { why } of caveats) notes.push({ label: 'Caveat', tone: 'quiet', text: quoted(why) })
  if (overlaps.length > 0) {
    // Those that the snapshot has cut still count.
    const others = Array.from({ length: item.whole?.overlaps ?? overlaps.length }, (_, index) =>
      index < overlapsShown ? all.find(({ id }) => id === overlaps[index]?.work) : undefined,
    )
    const names = others.map((other) => (other?.issue ? `#${other.issue.number}` : (other?.branch ?? 'other work')))
    const files = [...new Set(overlaps.flatMap((overlap) => overlap.files))]
    const text = plainText(`${someOf(names, overlapsShown)}, in ${someOf(files, overlapsShown)}`)
    notes.push({ label: 'Overlaps', tone: 'quiet', text })
  }
  return notes
}

/** Red is for what has failed. The other blockers are things left undone. */
const failures = new Set<Blocker['code']>(['contradicted', 'run-failed', 'ci-failed', 'secret-file'])
