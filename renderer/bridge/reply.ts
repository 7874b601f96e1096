import { useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { Reply, Request, RequestName } from '../../shared/ipc.ts'
import { cell } from './cell.ts'
import { request } from './requests.ts'
import { useShown } from './view.ts'

/** Goes up with each correction of a finding. A past session has no row whose change would have it read again. */
export const correctionsMade = cell(0)
const showsFindings = new Set<RequestName>(['evidence', 'report', 'pastFindings', 'keptAudit'])

export interface Loading<Value> {
  /** The latest reply. It stays while a newer one is on its way. */
  value: Value | undefined
  error: string | null
  busy: boolean
  reload: () => void
}

/** Asks again when the request or `revision` changes: one request at a time, and only while the window is shown. */
export function useReply<Name extends RequestName>(
  name: Name,
  body: Request<Name>,
  revision?: unknown,
  /** The least time, in milliseconds, between this reply and the next request. */
  restAfter?: (reply: Reply<Name>) => number,
): Loading<Reply<Name>> {
  const [answer, setAnswer] = useState<{ to: string | null; value?: Reply<Name>; error: string | null }>({
    to: null,
    error: null,
  })
  const [attempt, setAttempt] = useState(0)
  const asking = useRef(false)
  const answeredAt = useRef(0)
  const visible = useShown()
  const corrections = useSyncExternalStore(correctionsMade.subscribe, correctionsMade.get)
  const question = JSON.stringify([name, body, revision, attempt, showsFindings.has(name) && corrections])

  const ask = useEffectEvent(async (to: string) => {
    asking.current = true
    const outcome = await request(name, body).then(
      (value) => ({ value, error: null }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    asking.current = false
    answeredAt.current = performance.now()
    setAnswer((before) => ({ ...before, ...outcome, to }))
  })
  const rest = answer.value !== undefined && restAfter ? restAfter(answer.value) : 0
  useEffect(() => {
    if (!visible || asking.current || answer.to === question) return undefined
    const timer = setTimeout(() => void ask(question), answeredAt.current + rest - performance.now())
    return () => clearTimeout(timer)
  }, [visible, question, answer, rest])

  return {
    value: answer.value,
    error: answer.error,
    busy: answer.to !== question,
    reload: () => setAttempt((count) => count + 1),
  }
}
