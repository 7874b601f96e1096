import { createContext, type ReactNode, use } from 'react'
import type { ConfigText } from '../../shared/config.ts'
import { request } from '../bridge/requests.ts'
import type { Path, Setting } from './catalogue.ts'
import { Field } from './Field.tsx'
import { type Value, valueAt } from './values.ts'

/** The config file as it is written, and a way to read it again. */
export const Written = createContext<{ written: ConfigText; reload: () => void }>({ written: {}, reload: () => {} })

export function useWritten(): {
  written: ConfigText
  reload: () => void
  save: (path: Path, value: Value) => Promise<void>
} {
  const { written, reload } = use(Written)
  return { written, reload, save: (path, value) => request('editConfig', [{ path, value }]).then(reload) }
}

export function Fields({ of, children }: { of: Setting[]; children?: ReactNode }): ReactNode {
  const { written, save } = useWritten()
  return of.map((setting) => (
    <Field
      key={setting.label}
      setting={setting}
      value={valueAt(written, setting.path)}
      save={(value) => save(setting.path, value)}
    >
      {children}
    </Field>
  ))
}
