import { type ReactNode, useState } from 'react'
import { listOf } from '../../shared/json.ts'
import { changeConfig } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'
import { Choice } from '../controls/Choice.tsx'
import { Sheet } from '../page/Sheet.tsx'
import type { EntryList, Setting } from './catalogue.ts'
import { Field } from './Field.tsx'
import { Trial } from './Trial.tsx'
import { type Value, valueAt } from './values.ts'

/** Where an entry is now. Its index may have changed, if the file was edited meanwhile. */
export function indexIn(entries: unknown, entry: unknown): number {
  const index = listOf(entries).findIndex((other) => JSON.stringify(other) === JSON.stringify(entry))
  if (index < 0) throw new Error('This entry has been changed in the config file meanwhile. Open it again.')
  return index
}

/** Adds an entry to a list, or changes the one given. */
export function EntrySheet({
  list,
  entry,
  onClose,
}: {
  list: EntryList
  entry?: unknown
  onClose: () => void
}): ReactNode {
  const { noun, settings, oneOf = [], rare = [] } = list
  const isSet = ({ path }: Setting): boolean => valueAt(entry, path) !== undefined
  const [changes, setChanges] = useState(
    () =>
      new Map<Setting, Value>(
        settings.flatMap((setting) => (setting.options && !entry ? [[setting, setting.options[0]?.[0]]] : [])),
      ),
  )
  const [target, setTarget] = useState(oneOf.find(isSet) ?? oneOf[0])
  const [more, setMore] = useState(rare.some(isSet))
  const current = (setting: Setting): unknown =>
    changes.has(setting) ? changes.get(setting) : valueAt(entry, setting.path)
  const destination = settings.filter(({ path }) => path[0] === 'ssh').map(current)[0]

  async function run(): Promise<void> {
    const dropped = oneOf
      .filter((setting) => setting !== target)
      .map((setting): [Setting, Value] => [setting, undefined])
    await changeConfig((written) => {
      const entries = valueAt(written, list.path)
      const at = [...list.path, entry ? indexIn(entries, entry) : listOf(entries).length]
      const edits = [...new Map([...changes, ...dropped])].map(([{ path }, value]) => ({
        path: [...at, ...path],
        value,
      }))
      return entry ? edits : [{ path: at, value: {} }, ...edits]
    })
    onClose()
  }

  const field = (setting: Setting): ReactNode => (
    <Field
      key={setting.label}
      eager
      setting={setting}
      value={current(setting)}
      save={async (value) => setChanges((before) => new Map(before).set(setting, value))}
    />
  )
  return (
    <Sheet
      title={`${entry ? 'Edit' : 'Add a'} ${noun}`}
      onClose={onClose}
      confirm={{ label: entry ? 'Save' : 'Add', run }}
      tools={rare.length > 0 && !more && <Button onPress={() => setMore(true)}>Session folders…</Button>}
    >
      <div className="card rows">
        {settings.map(field)}
        {typeof destination === 'string' && (
          <Trial key={destination} label="Connection" test={{ what: 'ssh', destination }} />
        )}
      </div>
      {target && (
        <div className="card rows">
          <div className="field">
            <span className="field-label">What to watch</span>
            <Choice
              label="What to watch"
              value={target.label}
              options={oneOf.map(({ label }) => [label, label])}
              onChange={(chosen) => setTarget(oneOf.find(({ label }) => label === chosen))}
            />
          </div>
          {field(target)}
        </div>
      )}
      {more && <div className="card rows">{rare.map(field)}</div>}
    </Sheet>
  )
}
