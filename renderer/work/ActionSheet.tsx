/** A sheet whose default button acts: after the consent for its machine, and once however often it is pressed. */
import './work.css'
import { type ReactNode, useRef, useState } from 'react'
import type { ActionResult } from '../../shared/actions.ts'
import { useActionsGuard } from '../actions/FirstUse.tsx'
import { feedback } from '../bridge/requests.ts'
import { Sheet } from '../page/Sheet.tsx'

interface Props {
  title: string
  lead: ReactNode
  machine: string
  label: string
  danger?: boolean
  /** Null while it can't be done. */
  act: (() => Promise<ActionResult>) | null
  tools?: ReactNode
  onClose: () => void
  /** `submit` presses the default button. */
  children: (submit: () => void) => ReactNode
}

export function ActionSheet({ machine, label, danger, act, children, ...sheet }: Props): ReactNode {
  const guard = useActionsGuard(machine)
  const [inside, setInside] = useState<HTMLElement | null>(null)
  const submit = (): void => inside?.closest('form')?.requestSubmit()
  const consented = useRef(false)

  async function run(): Promise<void> {
    if (!act) return
    // The button is pressed anew after the consent, so that it acts on what the sheet shows by then.
    if (!guard.on && !consented.current)
      return guard.run(() => {
        consented.current = true
        submit()
      })
    feedback.set({ failed: false, text: (await act()).note })
    sheet.onClose()
  }
  return (
    <Sheet {...sheet} confirm={{ label, danger, disabled: !act, run }}>
      <span hidden ref={setInside} />
      {children(submit)}
      {guard.sheet}
    </Sheet>
  )
}
