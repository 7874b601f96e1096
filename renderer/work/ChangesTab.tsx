/** The whole diff against the base, with the user's comments on its lines. */
import { EyeOff, FileDiff } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../shared/wording.ts'
import type { WorkItem } from '../../shared/work.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Empty } from '../controls/Empty.tsx'
import { Name } from '../controls/text.tsx'
import { Body } from '../page/PageFrame.tsx'
import { Rows } from '../page/Rows.tsx'
import { LooseComments } from './CommentBox.tsx'
import { isWritten, useComments } from './comments.ts'
import { FileChanges } from './FileChanges.tsx'
import { LineCounts } from './LineCounts.tsx'

export function ChangesTab({ item: { id, git, unseen }, onSend }: { item: WorkItem; onSend: () => void }): ReactNode {
  const comments = useComments(id)
  if (usePrivacy()) return <Empty icon={EyeOff} title="Privacy mode hides the changes" />
  if (!git)
    return (
      <Empty icon={FileDiff} title="Git has not answered yet">
        {unseen}
      </Empty>
    )
  const { files, base } = git
  const written = comments.filter(isWritten)
  const strays = comments.filter((comment) => !files.some(({ path }) => path === comment.path))
  return (
    <>
      <div className="toolbar changes-bar">
        <Name text={`${counted(files.length, 'file')} against ${base.name}`} />
        <LineCounts files={files} />
        {written.length > 0 ? (
          <Button onPress={onSend}>Send {counted(written.length, 'comment')}…</Button>
        ) : (
          <Name className="quiet" text="Click a line’s number to comment on it" />
        )}
      </div>
      <Body>
        {strays.length > 0 && (
          <div className="card">
            <LooseComments workId={id} comments={strays} why="The file is no longer among the changes." />
          </div>
        )}
        {files.length === 0 && <Empty icon={FileDiff} title="No file differs from the base" />}
        <Rows items={files} first={100} className="cards" keyOf={({ path, change }) => `${change} ${path}`}>
          {(file) => (
            <FileChanges
              workId={id}
              git={git}
              file={file}
              comments={comments.filter(({ path }) => path === file.path)}
            />
          )}
        </Rows>
      </Body>
    </>
  )
}
