import { ChevronsUpDown } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props<Value extends string> {
  label: string
  value: Value
  options: readonly (readonly [Value, string])[]
  onChange: (value: Value) => void
}

/** A pop-up button. The browser's own element opens the system's menu, which can reach beyond a small window. */
export function Choice<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <span className="choice">
      <select
        aria-label={label}
        value={value}
        onChange={({ target }) => {
          const chosen = options[target.selectedIndex]
          if (chosen) onChange(chosen[0])
        }}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </span>
  )
}
