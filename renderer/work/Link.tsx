import type { ReactNode } from 'react'
import { send } from '../bridge/requests.ts'
import { Button } from '../controls/Button.tsx'

/** Opens a page of the code host in the browser. */
export function Link({ url, children }: { url: string; children: ReactNode }): ReactNode {
  return (
    <span title={url}>
      <Button look="link" onPress={() => send('openLink', { url })}>
        {children}
      </Button>
    </span>
  )
}
