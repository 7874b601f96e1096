import { expect, test, vi } from 'vitest'
import { dispatch } from '../../../electron/desktop/dispatch.ts'

test.each([
  ['openLink', { url: 'file:///etc/hosts' }, /Bad openLink request/],
  ['openLink', { url: 'javascript:alert(1)' }, /Bad openLink request/],
  ['openLink', undefined, /Bad openLink request/],
  ['constructor', {}, /no request called constructor/],
  [7, {}, /no request called 7/],
])('%s with %j reaches no handler', async (name, request, error) => {
  const openLink = vi.fn()
  expect(await dispatch({ openLink } as never, name, request)).toEqual({ error: expect.stringMatching(error) })
  expect(openLink).not.toHaveBeenCalled()
})

test('a handler sees only what the schema names, and its error arrives as written', async () => {
  const handlers = { copy: (request: unknown) => request, quit: () => Promise.reject(new Error('Not now.')) } as never
  expect(await dispatch(handlers, 'copy', { text: 'a', extra: 1 })).toEqual({ value: { text: 'a' } })
  expect(await dispatch(handlers, 'quit', undefined)).toEqual({ error: 'Not now.' })
})
