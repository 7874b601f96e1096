import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../shared/snapshot.ts'
import { counted } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { changeConfig } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Button } from '../controls/Button.tsx'
import { Name } from '../controls/text.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { TextBox } from '../settings/Field.tsx'
import { offered, watchAllEdits } from './watch-list.ts'

export function WatchSheet({
  onClose,
  onWatching,
}: {
  onClose: () => void
  onWatching: (names: string[]) => void
}): ReactNode {
  const { machines } = useView().snapshot
  const [offer] = useState(() => offered(machines))
  const mine = offer.filter(({ tailnet }) => tailnet?.mine)
  const tagged = offer.filter(({ tailnet }) => !tailnet?.mine)
  // Tagged servers may be other people's, so they are offered and not assumed.
  const [chosen, setChosen] = useState(mine)
  const saved = useReply('readConfig', undefined).value?.written.tailscale?.user
  const [typed, setTyped] = useState<string | null>(null)

  async function run(): Promise<void> {
    const user = typed === null ? [] : [{ path: ['tailscale', 'user'], value: typed.trim() || undefined }]
    await changeConfig((written) => [...watchAllEdits(written, offer, chosen), ...user])
    onWatching(chosen.map(({ name }) => name))
  }

  const choose = (some: MachineView[], on: boolean): void =>
    setChosen(offer.filter((machine) => (some.includes(machine) ? on : chosen.includes(machine))))
  const group = (title: string, members: MachineView[]): ReactNode => {
    const all = members.every((machine) => chosen.includes(machine))
    return (
      members.length > 0 && (
        <Section
          title={title}
          aside={
            <Button
              look="link"
              aria-label={`${all ? 'Select none' : 'Select all'}: ${title}`}
              onPress={() => choose(members, !all)}
            >
              {all ? 'Select none' : 'Select all'}
            </Button>
          }
        >
          <div className="card padded choices">
            {members.map((machine) => (
              <label key={machine.name} className="inline">
                <input
                  type="checkbox"
                  checked={chosen.includes(machine)}
                  onChange={({ target }) => choose([machine], target.checked)}
                />
                <Name text={machine.name} />
                <Name
                  className="quiet"
                  text={[...(machine.tailnet?.tags ?? []), ...(machine.tailnet?.online ? [] : ['offline'])].join(', ')}
                />
              </label>
            ))}
          </div>
        </Section>
      )
    )
  }

  return (
    <Sheet
      title="Watch your machines"
      lead="Vantage keeps one ssh connection to each, with your own keys and known hosts. It installs nothing, and only reads."
      onClose={onClose}
      confirm={{ label: `Watch ${counted(chosen.length, 'machine')}`, disabled: chosen.length === 0, run }}
    >
      <div className="card rows">
        <TextBox
          label="ssh user"
          hint="For machines where your ssh config names none"
          placeholder="Your own user name"
          value={typed ?? saved ?? ''}
          onChange={setTyped}
        />
      </div>
      {group('Your machines', mine)}
      {group('Tagged servers', tagged)}
    </Sheet>
  )
}
