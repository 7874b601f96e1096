/** The issues that a foreman hands to its workers: `projects/<slug without its leading dash>/issues/issues.jsonl`. */
import type { AssignmentStatus } from '../../../shared/events.ts'
import { type JsonObject, parseObject, stringOf } from '../../../shared/json.ts'
import type { FileInfo } from '../../../shared/observation.ts'
import type { Note, NoteRequest } from '../agent.ts'
import { issuePrefixOf, placeOf } from './layout.ts'

export const issuesFile = 'issues.jsonl'

export interface Issue {
  id: string
  title: string | null
  status: AssignmentStatus
  note: string | null
}

const statuses = new Map<unknown, AssignmentStatus>([
  ['open', 'open'],
  ['in_progress', 'taken'],
  ['pending_user_input', 'question'],
  ['blocked', 'blocked'],
  ['completed', 'done'],
  ['closed', 'done'],
])

export function issueOf(row: JsonObject): Issue | null {
  const id = stringOf(row.id)
  const status = statuses.get(row.status)
  if (id === null || status === undefined) return null
  return { id, status, title: stringOf(row.title) || null, note: stringOf(row.blocking_notes) || null }
}

/** The issues, and their own `events.jsonl`, which is no session's. */
export function isIssueFile(path: string): boolean {
  return /\/projects\/[^/]+\/issues\/[^/]+$/.test(path)
}

/** Where the issue lies of the worker that writes this log. Null for any other session. */
export function issuesPathOf(log: string): string | null {
  const place = placeOf(log)
  if (!place || issuePrefixOf(place.id) === null) return null
  const projects = place.sessions.slice(0, -`/${place.slug}/sessions`.length)
  return `${projects}/${place.slug.replace(/^-/, '')}/issues/${issuesFile}`
}

/** Four fields of each issue, in the projects that have a worker. */
export function issueNotes(listed: FileInfo[]): NoteRequest[] {
  const pattern = String.raw`^[{]"id": ?"[^"]*"|"(title|status|blocking_notes)": ?("([^"\\]|\\.)*"|null)`
  const wanted = new Set(listed.map(({ path }) => issuesPathOf(path)))
  return listed.filter(({ path }) => wanted.has(path)).map(({ path }) => ({ path, pattern }))
}

/** The note has one field a line. An issue's free-form metadata comes last and may repeat a key, so the first counts. */
export function issueIn({ text }: Note, prefix: string): Issue | null {
  const fields = text.split(/^\{/m).find((each) => each.replace(/^"id": ?"/, '').startsWith(prefix))
  const row = fields && parseObject(`{${fields.trim().split('\n').reverse().join(',')}}`)
  return row ? issueOf(row) : null
}
