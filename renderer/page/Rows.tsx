import { type ReactNode, useState } from 'react'
import { Button } from '../controls/Button.tsx'

interface Props<Item> {
  items: readonly Item[]
  /** How many are drawn at first. The rest wait behind a button, however many there are. */
  first?: number
  className?: string
  /** Needed only where rows hold state and can change places. */
  keyOf?: (item: Item) => string
  children: (item: Item) => ReactNode
}

export function Rows<Item>({ items, first = 50, className = 'card rows', keyOf, children }: Props<Item>): ReactNode {
  const [limit, setLimit] = useState(first)
  const left = items.length - limit
  return (
    <ul className={className}>
      {items.slice(0, limit).map((item, index) => (
        <li key={keyOf?.(item) ?? index}>{children(item)}</li>
      ))}
      {left > 0 && (
        <li className="more">
          <Button look="link" onPress={() => setLimit(limit + 100)}>
            Show more ({left})
          </Button>
        </li>
      )}
    </ul>
  )
}

/** A row's usual shape: a mark, a title over a quieter line, and things at its end. */
export function Row({
  mark,
  title,
  end,
  children,
}: {
  mark?: ReactNode
  title: ReactNode
  end?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="row">
      {mark}
      <div className="row-text">
        <div className="row-head">{title}</div>
        {children && <div className="row-detail">{children}</div>}
      </div>
      {end && <div className="actions">{end}</div>}
    </div>
  )
}
