/** Actions are off until the user switches them on for a machine, which the first use explains. */
import './actions.css'
import { type ReactNode, useState } from 'react'
import { changeConfig, perform } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'

export interface ActionsGuard {
  on: boolean
  /** Runs it at once if actions are on, and else after the user has switched them on. */
  run: (action: () => void) => void
  /** The explanation, while it is open. It is drawn in place, so it also fits the popover. */
  sheet: ReactNode
}

export function useActionsGuard(machineName: string): ActionsGuard {
  const { machines, here } = useView().snapshot
  const [held, setHeld] = useState<{ action: () => void } | null>(null)
  const machine = machines.find(({ name }) => name === machineName)
  const where = machine?.local ? here : machineName

  const switchOn = (): void =>
    perform(async () => {
      setHeld(null)
      await changeConfig(({ actions }) => [
        machine?.local
          ? { path: ['actions', 'local'], value: true }
          : { path: ['actions', 'machines'], value: [...new Set([...(actions?.machines ?? []), machineName])] },
      ])
      held?.action()
    })
  return {
    on: Boolean(machine?.actions),
    run: (action) => (machine?.actions ? action() : setHeld({ action })),
    sheet: held && (
      <section className="first-use" aria-label="Switch on actions" ref={reveal}>
        <strong>Let Vantage act on {where}?</strong>
        <p>
          So far it only reads there. With actions on, it can answer, message, resume and stop agents, run a project’s
          checks, install gates, fetch, merge and post evidence: each only when you ask, and each in a log. You can
          switch this off in Settings.
        </p>
        <div className="action-buttons">
          <Button onPress={() => setHeld(null)}>Not now</Button>
          <Button look="primary" onPress={switchOn}>
            Switch on and continue
          </Button>
        </div>
      </section>
    ),
  }
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
