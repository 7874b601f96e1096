import { type ReactNode, useState } from 'react'
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components'
import { messageOf } from '../../shared/errors.ts'
import { Button } from '../controls/Button.tsx'
import { Body } from './PageFrame.tsx'

interface Props {
  title: string
  lead?: ReactNode
  wide?: boolean
  /** The default button. The sheet stays open, with the message, if `run` rejects. */
  confirm?: { label: string; disabled?: boolean; danger?: boolean; run: () => Promise<unknown> }
  /** More buttons, at the left of the foot. */
  tools?: ReactNode
  onClose: () => void
  children: ReactNode
}

const focusFirstBox = (form: HTMLFormElement | null): void =>
  form?.querySelector<HTMLElement>('input:not([type=checkbox])')?.focus()

export function Sheet({ title, lead, wide = false, confirm, tools, onClose, children }: Props): ReactNode {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)

  function submit(): void {
    if (!confirm || busy) return
    setBusy(true)
    setError(null)
    void confirm
      .run()
      .catch((failure: unknown) => setError(messageOf(failure)))
      .finally(() => setBusy(false))
  }

  return (
    <ModalOverlay className="backdrop" isOpen isDismissable={!confirm} onOpenChange={onClose}>
      <Modal className={wide ? 'sheet wide' : 'sheet'}>
        <Dialog>
          <form
            ref={focusFirstBox}

            onSubmit={(event) => {
              event.preventDefault()
              event.stopPropagation()
              submit()
            }}
          >
            <div className="sheet-head">
              <Heading slot="title">{title}</Heading>
              {lead && <div className="quiet">{lead}</div>}
            </div>
            <Body>{children}</Body>
            {error && (
              <p role="alert" className="fault sheet-fault">
                {error}
              </p>
            )}
            <div className="sheet-foot">
              <div className="actions">{tools}</div>
              <Button onPress={onClose}>{confirm ? 'Cancel' : 'Done'}</Button>
              {confirm && (
                <Button
                  type="submit"
                  look={confirm.danger ? 'danger' : 'primary'}
                  isDisabled={confirm.disabled}
                  busy={busy}
                >
                  {confirm.label}
                </Button>
              )}
            </div>
          </form>
        </Dialog>
      </Modal>
    </ModalOverlay>
  )
}
