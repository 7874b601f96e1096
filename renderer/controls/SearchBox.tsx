import { Search } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

type Props = Omit<ComponentProps<'input'>, 'onChange'> & { label: string; onChange: (text: string) => void }

export function SearchBox({ label, onChange, ...props }: Props): ReactNode {
  return (
    <span className="search">
      <Search />
      <input
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        maxLength={200}
        onChange={({ target }) => onChange(target.value)}
        {...props}
      />
    </span>
  )
}
