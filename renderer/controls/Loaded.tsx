import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Loading } from '../bridge/reply.ts'
import { Banner } from './Banner.tsx'
import { Button } from './Button.tsx'
import { Empty } from './Empty.tsx'

interface Props<Value> {
  reply: Loading<Value>
  /** What is being waited for, such as `Reading the session`. */
  doing: string
  children: (value: Value) => ReactNode
}

export function Loaded<Value>({ reply: { value, error, reload }, doing, children }: Props<Value>): ReactNode {
  const retry = <Button onPress={reload}>Try again</Button>
  if (value !== undefined) {
    return (
      <>
        {error && (
          <Banner tone="warn" icon={CircleAlert} title="This may be out of date" action={retry}>
            {error}
          </Banner>
        )}
        {children(value)}
      </>
    )
  }
  if (error)
    return (
      <Empty icon={CircleAlert} title={`${doing} failed`} action={retry}>
        {error}
      </Empty>
    )
  return <output className="empty waiting">{doing}…</output>
}
