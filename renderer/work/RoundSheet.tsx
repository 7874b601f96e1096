/** Another round: the message that was drafted from a work item's blockers and comments, and how it will be sent. */
import { type ReactNode, useState } from 'react'
import type { ActionResult } from '../../shared/actions.ts'
import type { WorkItem } from '../../shared/work.ts'
import { useDoneWhen } from '../actions/DoneWhenField.tsx'
import { useRoute } from '../actions/Route.tsx'
import { TextBox } from '../actions/TextBox.tsx'
import { useReply } from '../bridge/reply.ts'
import { send } from '../bridge/requests.ts'
import { usePrivacy } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Loaded } from '../controls/Loaded.tsx'
import { Name } from '../controls/text.tsx'
import { titleOf } from '../review/words.ts'
import { ActionSheet } from './ActionSheet.tsx'
import { changeComments, isWritten, useComments } from './comments.ts'

/** By work item, what the user made of a draft. Closing the sheet does not lose it. */
const rewritten = new Map<string, { draft: string; text: string }>()
const doneWhens = new Map<string, string>()

export function RoundSheet({ item, onClose }: { item: WorkItem; onClose: () => void }): ReactNode {
  const { id: workId } = item
  const privacy = usePrivacy()
  const [comments] = useState(useComments(workId).filter(isWritten))
  const draft = useReply('roundDraft', { workId, comments })
  const route = useRoute(draft.value)
  const [edited, setEdited] = useState(rewritten.get(workId))
  const drafted = draft.value?.text ?? ''
  const text = edited?.text ?? drafted
  // The user's text lacks whatever has been added to the draft since.
  const behind = edited !== undefined && edited.draft !== drafted
  const [typed, setTyped] = useState(doneWhens.get(workId) ?? null)
  const { message, field } = useDoneWhen({ agentId: draft.value?.agentId, workId, text, draft: drafted, typed, onType })

  function onType(next: string): void {
    doneWhens.set(workId, next)
    setTyped(next)
  }
  function edit(next: string): void {
    const own = { draft: edited?.draft ?? drafted, text: next }
    rewritten.set(workId, own)
    setEdited(own)
  }
  function startOver(): void {
    rewritten.delete(workId)
    setEdited(undefined)
  }
  const act = (deliver: (text: string) => Promise<ActionResult>) => async (): Promise<ActionResult> => {
    const result = await deliver(message).catch((error: unknown) => {
      draft.reload()
      throw error
    })
    rewritten.delete(workId)
    doneWhens.delete(workId)
    const wasSent = (comment: (typeof comments)[number]): boolean =>
      comments.includes(comment) && (!behind || text.includes(comment.text.trim()))
    changeComments(workId, (all) => all.filter((comment) => !wasSent(comment)))
    return result
  }

  const resumed = draft.value?.route.type === 'resume' ? draft.value.agentId : null
  const sendable = !privacy && !draft.busy && message !== ''
  return (
    <ActionSheet
      title="Another round"
      lead={<Name text={titleOf(item, privacy)} />}
      machine={draft.value?.machine ?? item.machine}
      label={route.label}
      act={sendable && route.send ? act(route.send) : null}
      tools={
        <>
          <Button isDisabled={!sendable} onPress={() => send('copy', { text: message }, 'Message copied')}>
            Copy
          </Button>
          {resumed && (
            <Button isDisabled={!sendable} onPress={() => send('jump', { agentId: resumed, text: message })}>
              Resume in terminal
            </Button>
          )}
          {draft.value?.route.type === 'none' && <Button onPress={draft.reload}>Look again</Button>}
        </>
      }
      onClose={onClose}
    >
      {(submit) => (
        <Loaded reply={draft} doing="Drafting the message">
          {({ label }) => (
            <div className="request round">
              {privacy ? (
                <p className="quiet">Privacy mode hides the message, so it can’t be sent from here.</p>
              ) : (
                <TextBox tall focused label={`Message to ${label}`} value={text} onChange={edit} onSubmit={submit} />
              )}
              {edited && drafted !== '' && text !== drafted && (
                <p className="fact">
                  {behind && (
                    <span className="warning">The blockers or comments have changed since you edited this.</span>
                  )}
                  <Button look="link" onPress={startOver}>
                    Go back to the draft
                  </Button>
                </p>
              )}
              {!privacy && field(submit)}
              {route.note}
            </div>
          )}
        </Loaded>
      )}
    </ActionSheet>
  )
}
