import * as z from 'zod'
import { messageOf } from '../../shared/errors.ts'
import { type Handlers, type RequestName, requests } from '../../shared/ipc.ts'
import type { Answer } from './channels.ts'

function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requests, name)
}

/** Checks a window's request against its schema and only then runs its handler. */
export async function dispatch(
  handlers: Handlers<RequestName>,
  name: unknown,
  request: unknown,
): Promise<Answer<unknown>> {
  if (!isRequestName(name)) return { error: `There is no request called ${String(name)}.` }
  const parsed = requests[name].safeParse(request)
  if (!parsed.success) return { error: `Bad ${name} request: ${z.prettifyError(parsed.error)}` }
  try {
    const handler = handlers[name] as (request: unknown) => unknown
    return { value: await handler(parsed.data) }
  } catch (error) {
    return { error: messageOf(error) }
  }
}
