import type { ReactNode } from 'react'
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components'

/** Only the chosen tab is drawn, so a tab asks for its data only when it is looked at. */
export function PageTabs({ label, tabs }: { label: string; tabs: Record<string, ReactNode> }): ReactNode {
  return (
    <Tabs className="tabs">
      <TabList aria-label={label} className="tab-list">
        {Object.keys(tabs).map((name) => (
          <Tab key={name} id={name}>
            {name}
          </Tab>
        ))}
      </TabList>
      {Object.entries(tabs).map(([name, content]) => (
        <TabPanel key={name} id={name} className="tab-panel">
          {content}
        </TabPanel>
      ))}
    </Tabs>
  )
}
