import './settings.css'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { Input, Label, SwitchButton, SwitchField, Text, TextArea, TextField } from 'react-aria-components'
import { messageOf } from '../../shared/errors.ts'
import { perform } from '../bridge/requests.ts'
import { Choice } from '../controls/Choice.tsx'
import type { Setting } from './catalogue.ts'
import { textOf, type Value, valueOf } from './values.ts'

interface TextBoxProps {
  label: string
  hint?: string
  placeholder?: string
  type?: 'text' | 'password' | 'lines'
  value: string
  error?: string | null
  onChange: (text: string) => void
  /** Called on Return, and when the focus leaves. */
  onCommit?: () => void
  children?: ReactNode
}

export function TextBox({
  label,
  hint,
  placeholder,
  type = 'text',
  value,
  error,
  onChange,
  onCommit,
  children,
}: TextBoxProps): ReactNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') onCommit?.()
  }
  return (
    <TextField
      className="field"
      value={value}
      onChange={onChange}
      onBlur={onCommit}
      isInvalid={Boolean(error)}
      validationBehavior="aria"
      spellCheck="false"
    >
      <div className="field-label">
        <Label>{label}</Label>
        {hint && <Text slot="description">{hint}</Text>}
      </div>
      <div className="actions">
        {type === 'lines' ? (
          <TextArea className="box" placeholder={placeholder} />
        ) : (
          <Input className="box" type={type} placeholder={placeholder} onKeyDown={onKeyDown} />
        )}
        {children}
      </div>
      {error && (
        <Text slot="errorMessage" role="alert" className="fault">
          {error}
        </Text>
      )}
    </TextField>
  )
}

export function Switch({
  label,
  hint,
  on,
  onChange,
}: {
  label: string
  hint?: string
  on: boolean
  onChange: (on: boolean) => void
}): ReactNode {
  return (
    <SwitchField isSelected={on} onChange={onChange}>
      <SwitchButton className="field">
        <span className="field-label">
          {label}
          {hint && <span slot="description">{hint}</span>}
        </span>
        <span className="switch" />
      </SwitchButton>
    </SwitchField>
  )
}

interface FieldProps {
  setting: Setting
  value: unknown
  /** Rejects with the reason why the value can't be used. */
  save: (value: Value) => Promise<void>
  /** Saves on each key, for a draft that is checked later as a whole. */
  eager?: boolean
  children?: ReactNode
}

export function Field({
  setting: { kind, label, hint, options = [], fallback, example },
  value,
  save,
  eager = false,
  children,
}: FieldProps): ReactNode {
  const saved = textOf(kind, value)
  const [draft, setDraft] = useState<{ text: string; over: string } | null>(null)
  const [error, setError] = useState<string | null>(null)
  const change = (next: Value): void => perform(() => save(next))

  if (kind === 'switch') return <Switch label={label} hint={hint} on={(value ?? fallback) === true} onChange={change} />
  if (kind === 'choice') {
    return (
      <div className="field">
        <span className="field-label">{label}</span>
        <Choice label={label} options={options} value={textOf(kind, value ?? fallback)} onChange={change} />
      </div>
    )
  }

  // What was typed stays, even if refused, until the file itself has another value.
  if (draft && !eager && draft.over !== saved) {
    setDraft(null)
    setError(null)
  }
  const text = draft?.text ?? saved
  const commit = (typed: string): void => {
    if (typed === saved && !eager) setError(null)
    else
      save(valueOf(kind, typed)).then(
        () => setError(null),
        (failure: unknown) => setError(messageOf(failure)),
      )
  }
  return (
    <TextBox
      label={label}
      hint={hint}
      type={kind === 'lines' || kind === 'limits' ? 'lines' : 'text'}
      placeholder={example ?? textOf(kind, fallback)}
      value={text}
      error={error}
      onChange={(typed) => {
        setDraft({ text: typed, over: saved })
        if (eager) commit(typed)
      }}
      onCommit={eager ? undefined : () => commit(text)}
    >
      {children}
    </TextBox>
  )
}
