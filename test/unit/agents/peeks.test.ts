import { expect, onTestFinished, test, vi } from 'vitest'
import { Peeks } from '../../../electron/agents/peeks.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('a screen is read again at once when its transcript has moved on', async () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const peeks = new Peeks()
  const screen = vi.fn<() => Promise<string>>().mockResolvedValue('')
  for (const after of [1, 1, 2]) {
    peeks.wanted = [{ type: 'screen', pane: { id: '%1', socket: 'tmux' }, after }]
    await peeks.take({ files: localFiles(scratchFolder()), screen })
  }
  expect(screen).toHaveBeenCalledTimes(2)
})

test('settings are read again only after a session that wants them has gone on', async () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const files = localFiles(scratchFolder())
  const extract = vi.spyOn(files, 'extract')
  const peeks = new Peeks()
  async function readsAfter(seconds: number, ...sessions: number[]) {
    vi.advanceTimersByTime(seconds * 1000)
    peeks.wanted = sessions.map((asOf) => ({ type: 'matches', path: '~/settings.json', pattern: 'model', asOf }))
    await peeks.take({ files, screen: () => Promise.resolve(null) })
    return extract.mock.calls.length
  }
  expect(await readsAfter(0, 1, 2)).toBe(1)
  expect(await readsAfter(600, 1, 2)).toBe(1)
  expect(await readsAfter(0, 3, 2)).toBe(2)
  expect(await readsAfter(5, 4, 2)).toBe(2)
  expect(await readsAfter(30, 4, 2)).toBe(3)
})
