import { type ReactNode, useCallback, useRef } from 'react'
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components'
import { focusBody } from './PageFrame.tsx'

interface Props {
  label: string
  tabs: Record<string, ReactNode>
  /** The tab that is chosen at first, if it is not the first. */
  initial?: string
  /** That tab's content takes the keys when it appears, which is a moment after the tabs do. */
  focused?: boolean
}

/** Only the chosen tab is drawn, so a tab asks for its data only when it is looked at. */
export function PageTabs({ label, tabs, initial, focused = false }: Props): ReactNode {
  const awaitsFocus = useRef(focused)
  const onPanel = useCallback((panel: HTMLElement | null): void => {
    if (!panel || !awaitsFocus.current) return
    awaitsFocus.current = false
    focusBody(panel)
  }, [])
  return (
    <Tabs className="tabs" defaultSelectedKey={initial}>
      <TabList aria-label={label} className="tab-list">
        {Object.keys(tabs).map((name) => (
          <Tab key={name} id={name}>
            {name}
          </Tab>
        ))}
      </TabList>
      {Object.entries(tabs).map(([name, content]) => (
        <TabPanel ref={onPanel} key={name} id={name} className="tab-panel">
          {content}
        </TabPanel>
      ))}
    </Tabs>
  )
}
