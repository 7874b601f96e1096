import type { ReactNode } from 'react'
import { Menu, MenuItem, MenuTrigger, Popover, Separator } from 'react-aria-components'

export interface Action {
  label: string
  keys?: string
  run: () => void
}

/** A menu on the button given as its child. A rule is drawn between `groups`, and `false` entries are left out. */
export function ActionMenu({ groups, children }: { groups: (Action | false)[][]; children: ReactNode }): ReactNode {
  const filled = groups.map((group) => group.filter((action) => action !== false)).filter((group) => group.length > 0)
  return (
    <MenuTrigger>
      {children}
      <Popover className="menu" placement="bottom end" offset={4} containerPadding={6}>
        <Menu>
          {filled.flatMap((group, index) => [
            index > 0 && <Separator key={index} />,
            ...group.map(({ label, keys, run }) => (
              <MenuItem key={label} textValue={label} onAction={run}>
                {label}
                {keys && <kbd aria-hidden>{keys}</kbd>}
              </MenuItem>
            )),
          ])}
        </Menu>
      </Popover>
    </MenuTrigger>
  )
}
