import { afterEach, expect, test, vi } from 'vitest'
import {
  clearProgress,
  endProgress,
  showAudited,
  startProgress,
  withoutProgress,
} from '../../../electron/cli/progress.ts'

afterEach(() => {
  endProgress()
  vi.useRealTimers()
  vi.restoreAllMocks()
})

test('a silence of 2 s gets a line on stderr, which output puts off and a question holds back', async () => {
  vi.useFakeTimers()
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const after = (time: number) => {
    stderr.mockClear()
    vi.advanceTimersByTime(time)
    return stderr.mock.calls.map(([text]) => text)
  }
  startProgress('Looking')
  expect(after(1900)).toEqual([])
  expect(after(100)).toEqual(['Looking… 2 s\n'])
  showAudited(5e6, 20e6)
  expect(after(5000)).toEqual(['Auditing: 5 of 20 MB, 25%… 7 s\n'])
  clearProgress()
  expect(after(1900)).toEqual([])
  expect(await withoutProgress(async () => after(60_000))).toEqual([])
  expect(after(2000)).toEqual(['Looking… 2 s\n'])
  endProgress()
  expect(after(60_000)).toEqual([])
})
