/** Codex keeps the titles of all its threads in one side file, a line for each naming. */
import { objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import type { Note, NoteRequest, Survey } from '../agent.ts'

export const titlesFile = 'session_index.jsonl'

const parsed = new WeakMap<Note, Map<string, string>>()

export function titlesRequest(folder: string): NoteRequest {
  // A note with no pattern is only the start of its file, and the newest titles are at the end.
  return { path: `${folder}/${titlesFile}`, pattern: '^.*"thread_name".*' }
}

export function titlesOf({ notes, folder }: Survey): Map<string, string> {
  const note = notes.find(({ file }) => file.path === titlesRequest(folder).path)
  if (!note) return new Map()
  let titles = parsed.get(note)
  if (!titles) {
    const rows = note.text.split('\n').map((line) => objectOf(parseObject(line)))
    titles = new Map(rows.map((row) => [stringOf(row.id) ?? '', stringOf(row.thread_name) ?? '']))
    parsed.set(note, titles)
  }
  return titles
}
