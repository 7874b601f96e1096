import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Reply, Request, RequestName } from '../../shared/ipc.ts'
import { request } from './requests.ts'
import { useShown } from './view.ts'

const longestRest = 5 * second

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
): Loading<Reply<Name>> {
  const [answer, setAnswer] = useState<{ to: string | null; value?: Reply<Name>; error: string | null }>({
    to: null,
    error: null,
  })
  const [attempt, setAttempt] = useState(0)
  const asking = useRef(false)
  const restUntil = useRef(0)
  const visible = useShown()
  const question = JSON.stringify([name, body, revision, attempt])

  const ask = useEffectEvent(async (to: string) => {
    asking.current = true
    const startedAt = performance.now()
    const outcome = await request(name, body).then(
      (value) => ({ value, error: null }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    asking.current = false
    // A busy session changes all the time. The longer its reply takes, the less often it is asked for.
    restUntil.current = performance.now() + Math.min(5 * (performance.now() - startedAt), longestRest)
    setAnswer((before) => ({ ...before, ...outcome, to }))
  })
  const live = revision !== undefined
  useEffect(() => {
    if (!visible || asking.current || answer.to === question) return undefined
    const timer = setTimeout(() => void ask(question), live ? restUntil.current - performance.now() : 0)
    return () => clearTimeout(timer)
  }, [visible, question, answer, live])

  return {
    value: answer.value,
    error: answer.error,
    busy: answer.to !== question,
    reload: () => setAttempt((count) => count + 1),
  }
}
