import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LineComment } from '../../shared/work.ts'
import { IconButton } from '../controls/Button.tsx'
import { withCommand } from '../controls/keys.ts'
import { Quote } from '../controls/text.tsx'
import { offerUndo } from '../window/Undo.tsx'
import { changeComments, isWritten, placeOf } from './comments.ts'

interface Props {
  workId: string
  comment: LineComment
  /** The keyboard is done with it. */
  onLeave?: () => void
}

export function CommentBox({ workId, comment, onLeave }: Props): ReactNode {
  const isThis = (other: LineComment): boolean => placeOf(other) === placeOf(comment)
  const others = (all: LineComment[]): LineComment[] => all.filter((each) => !isThis(each))
  function remove(): void {
    changeComments(workId, others)
    if (isWritten(comment))
      offerUndo('Comment removed', async () => changeComments(workId, (all) => [...others(all), comment]))
  }
  return (
    <div className="line-comment">
      <textarea
        className="action-text"
        aria-label={`Your comment on line ${comment.line}`}
        placeholder="What should the agent change here?"
        maxLength={10_000}
        value={comment.text}
        onChange={({ target: { value: text } }) =>
          changeComments(workId, (all) => all.map((each) => (isThis(each) ? { ...each, text } : each)))
        }
        onKeyDown={(event) => {
          const leaves = event.key === 'Escape' || (event.key === 'Enter' && withCommand(event))
          if (!leaves || event.nativeEvent.isComposing) return
          event.preventDefault()
          onLeave?.()
          if (!isWritten(comment)) remove()
        }}
      />
      <IconButton icon={Trash2} label="Remove comment" onPress={remove} />
    </div>
  )
}

/** Comments whose lines are not on the page, each with the code that it was written about. */
export function LooseComments({
  workId,
  comments,
  why,
}: {
  workId: string
  comments: LineComment[]
  why: string
}): ReactNode {
  return comments.map((comment) => (
    <div key={placeOf(comment)} className="loose-comment">
      <Quote look="block" text={`${comment.path}, line ${comment.line}. ${why}`} />
      <Quote code text={comment.code} />
      <CommentBox workId={workId} comment={comment} />
    </div>
  ))
}
