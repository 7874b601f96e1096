/** One file's patch, with a button on each line that starts a comment. The only module that draws with the diff library. */
import 'react-diff-view/style/index.css'
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { type ChangeData, Decoration, Diff, getChangeKey, Hunk, type RenderGutter } from 'react-diff-view'
import { counted } from '../../shared/wording.ts'
import type { LineComment } from '../../shared/work.ts'
import { Button } from '../controls/Button.tsx'
import { CommentBox, LooseComments } from './CommentBox.tsx'
import { changeComments, placeOf } from './comments.ts'
import { hunksOf } from './patch.ts'

interface Props {
  workId: string
  path: string
  patch: string
  comments: LineComment[]
}

const linesAtOnce = 1000
const quotedLength = 500
const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

function blankComment(path: string, change: ChangeData): LineComment {
  const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber
  const side = change.type === 'delete' ? 'old' : 'new'
  return { path, line, side, code: change.content.slice(0, quotedLength), text: '' }
}

function step(event: KeyboardEvent<HTMLButtonElement>): void {
  const by = steps[event.key]
  if (!by) return
  const all = [...(event.currentTarget.closest('table')?.querySelectorAll<HTMLElement>('.line-button') ?? [])]
  const next = all[all.indexOf(event.currentTarget) + by]
  if (next) event.preventDefault()
  next?.focus()
}

export default function Lines({ workId, path, patch, comments }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  const [limit, setLimit] = useState(linesAtOnce)
  const all = useMemo(() => hunksOf(patch), [patch])
  const { hunks, byPlace, left } = useMemo(() => {
    const changes = all.flatMap((hunk) => hunk.changes)
    const drawn = new Set(changes.slice(0, limit))
    return {
      hunks: all
        .map((hunk) => ({ ...hunk, changes: hunk.changes.filter((change) => drawn.has(change)) }))
        .filter((hunk) => hunk.changes.length > 0),
      byPlace: new Map([...drawn].map((change) => [placeOf(blankComment(path, change)), getChangeKey(change)])),
      left: changes.length - drawn.size,
    }
  }, [all, limit, path])

  const first = hunks[0]?.changes[0]
  const renderGutter = useMemo(
    (): RenderGutter =>
      function gutter({ change, side, renderDefault }) {
        if (side === 'old') return renderDefault()
        const blank = blankComment(path, change)
        const start = (button: HTMLElement): void => {
          flushSync(() =>
            changeComments(workId, (kept) =>
              kept.some((each) => placeOf(each) === placeOf(blank)) ? kept : [...kept, blank],
            ),
          )
          button.closest('tr')?.nextElementSibling?.querySelector('textarea')?.focus()
        }
        return (
          <button
            className="line-button"
            aria-label={`Comment on ${blank.side === 'old' ? 'removed ' : ''}line ${blank.line}`}
            tabIndex={change === first ? 0 : -1}
            onClick={({ currentTarget }) => start(currentTarget)}
            onKeyDown={step}
          >
            {renderDefault()}
          </button>
        )
      },
    [workId, path, first],
  )
  const widgets = Object.fromEntries(
    comments.flatMap((comment) => {
      const key = byPlace.get(placeOf(comment))
      const toLine = (): void =>
        frame.current?.querySelector<HTMLElement>(`[data-change-key="${key}"] .line-button`)?.focus()
      return key ? [[key, <CommentBox key={key} workId={workId} comment={comment} onLeave={toLine} />]] : []
    }),
  )

  return (
    <div ref={frame}>
      <LooseComments
        workId={workId}
        comments={comments.filter((comment) => !byPlace.has(placeOf(comment)))}
        why={left > 0 ? 'The line is further down, or has changed.' : 'The line has changed or moved since.'}
      />
      {hunks.length === 0 ? (
        <p className="file-note">No line changed. The file is empty, or only its name or mode is new.</p>
      ) : (
        <Diff viewType="unified" diffType="modify" hunks={hunks} widgets={widgets} renderGutter={renderGutter}>
          {(each) =>
            each.flatMap((hunk) => [
              <Decoration key={`head ${hunk.content}`}>{hunk.content}</Decoration>,
              <Hunk key={hunk.content} hunk={hunk} />,
            ])
          }
        </Diff>
      )}
      {left > 0 && (
        <p className="file-note">
          {counted(left, 'more line')} in this file.
          <Button onPress={() => setLimit(limit + linesAtOnce)}>Show more</Button>
        </p>
      )}
    </div>
  )
}
