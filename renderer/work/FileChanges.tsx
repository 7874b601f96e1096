/** One changed file. It is read from its machine when it comes into view, and again if it changes while in view. */
import { ChevronRight } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from 'react'
import { isSecretFile } from '../../shared/secret-files.ts'
import { counted } from '../../shared/wording.ts'
import type { ChangedFile, GitFacts, LineComment } from '../../shared/work.ts'
import { useReply } from '../bridge/reply.ts'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { LooseComments } from './CommentBox.tsx'
import { isWritten } from './comments.ts'
import { LineCounts } from './LineCounts.tsx'

const Lines = lazy(() => import('./Lines.tsx'))

interface Props {
  workId: string
  git: GitFacts
  file: ChangedFile
  comments: LineComment[]
}

/** A file with more changed lines starts folded. */
const longDiff = 500
const lineHeight = 18

function tagsOf({ path, change, binary }: ChangedFile, git: GitFacts): [string, string][] {
  const tags: [unknown, string, string][] = [
    [isSecretFile(path), 'secrets', 'bad'],
    [git.conflicts.includes(path), 'conflicts', 'bad'],
    [git.uncompared?.includes(path), 'may conflict', 'warn'],
    [change === 'deleted', 'deleted', 'warn'],
    [change === 'untracked', 'untracked', 'warn'],
    [change !== 'untracked' && git.uncommitted.includes(path), 'not committed', 'warn'],
    [change === 'added', 'new', 'quiet'],
    [change === 'renamed', 'renamed', 'quiet'],
    [binary, 'binary', 'quiet'],
  ]
  return tags.filter(([applies]) => applies).map(([, word, tone]) => [word, tone])
}

export function FileChanges({ workId, git, file, comments }: Props): ReactNode {
  const { path, from, change, added, removed } = file
  const long = added + removed > longDiff
  const [open, setOpen] = useState(comments.length > 0 || (!long && change !== 'deleted'))
  const card = useRef<HTMLElement>(null)
  const [inView, setInView] = useState(false)
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setInView(seen.at(-1)?.isIntersecting ?? false), {
      root: card.current?.closest('.page-body'),
      rootMargin: '300px',
    })
    if (card.current) observer.observe(card.current)
    return () => observer.disconnect()
  }, [])

  // What is not committed can change while every figure stays the same.
  const loose = change === 'untracked' || git.uncommitted.includes(path)
  const latest = [git.head, git.base.forkPoint, loose && git.lookedAt].join()
  const [revision, setRevision] = useState<string | null>(null)
  if (inView && revision !== latest) setRevision(latest)

  const waiting = (
    <p className="file-note" style={{ minHeight: Math.min(added + removed, longDiff) * lineHeight }}>
      Reading…
    </p>
  )
  const written = comments.filter(isWritten).length
  return (
    <article ref={card} className="card file">
      <button className="file-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <Quote code text={from ? `${from} → ${path}` : path} />
        {tagsOf(file, git).map(([word, tone]) => (
          <span key={word} className="tag" data-tone={tone}>
            {word}
          </span>
        ))}
        {long && !open && <span className="tag">long, so folded</span>}
        {written > 0 && <span className="tag">{counted(written, 'comment')}</span>}
        <LineCounts files={[file]} />
      </button>
      {open &&
        (revision === null ? (
          waiting
        ) : (
          <Patch workId={workId} path={path} comments={comments} revision={revision} waiting={waiting} />
        ))}
    </article>
  )
}

function Patch({
  revision,
  waiting,
  ...props
}: Pick<Props, 'workId' | 'comments'> & { path: string; revision: string; waiting: ReactNode }): ReactNode {
  const { workId, path, comments } = props
  const { value, error, reload } = useReply('workDiff', { id: workId, path }, revision)
  if (!value && !error) return waiting
  return (
    <>
      {error && (
        <p className="file-note">
          <span className="warning">
            {value && 'This may be out of date. '}
            {error}
          </span>
          <Button onPress={reload}>Try again</Button>
        </p>
      )}
      {value && 'patch' in value ? (
        <Suspense fallback={waiting}>
          <Lines {...props} patch={value.patch} />
        </Suspense>
      ) : (
        <>
          {value && <p className="file-note">Not shown. {value.withheld}</p>}
          <LooseComments workId={workId} comments={comments} why="The file is not shown." />
        </>
      )}
    </>
  )
}
