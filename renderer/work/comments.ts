/** Comments on lines that are not sent yet. They are saved as they are typed, and outlast the window. */
import { useSyncExternalStore } from 'react'
import * as z from 'zod/mini'
import { day } from '../../shared/duration.ts'
import type { LineComment } from '../../shared/work.ts'
import { cell } from '../bridge/cell.ts'

const storageKey = 'line-comments'
const keptFor = 30 * day
const lineComment = z.object({
  path: z.string(),
  line: z.int(),
  side: z.enum(['old', 'new']),
  code: z.string(),
  text: z.string(),
})
const savedSchema = z.record(z.string(), z.object({ at: z.number(), comments: z.array(lineComment) }))
type Saved = z.infer<typeof savedSchema>

function load(): Saved {
  try {
    const all = savedSchema.parse(JSON.parse(localStorage.getItem(storageKey) ?? '{}'))
    return Object.fromEntries(Object.entries(all).filter(([, { at }]) => Date.now() - at < keptFor))
  } catch {
    return {}
  }
}

const saved = cell(load())
const none: LineComment[] = []

export function useComments(workId: string): LineComment[] {
  return useSyncExternalStore(saved.subscribe, () => saved.get()[workId]?.comments ?? none)
}

export function changeComments(workId: string, change: (comments: LineComment[]) => LineComment[]): void {
  const { [workId]: own, ...others } = saved.get()
  const comments = change(own?.comments ?? none)
  saved.set(comments.length > 0 ? { ...others, [workId]: { at: Date.now(), comments } } : others)
  localStorage.setItem(storageKey, JSON.stringify(saved.get()))
}

/** The code is part of the place, so a comment never appears under another line that took its number. */
export function placeOf({ path, side, line, code }: Omit<LineComment, 'text'>): string {
  return JSON.stringify([path, side, line, code])
}

export function isWritten({ text }: LineComment): boolean {
  return text.trim() !== ''
}
