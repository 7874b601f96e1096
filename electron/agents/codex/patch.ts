/** The files that a patch changes, from its text or from Codex's record of applying it. */
import type { EditedFile } from '../../../shared/events.ts'
import { objectOf, stringOf } from '../../../shared/json.ts'

export const patchStart = '*** Begin Patch'

function addedLines(diff: string): string {
  return diff
    .split('\n')
    .flatMap((line) => (line.startsWith('+') ? line.slice(1) : []))
    .join('\n')
}

export function filesOfPatch(patch: string): EditedFile[] {
  return patch
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m)
    .slice(1)
    .map((section) => {
      const [, action, path = '', movedTo] = /^(\w+) File: (.*)(?:\r?\n\*\*\* Move to: (.*))?/.exec(section) ?? []
      return {
        path: (movedTo ?? path).trim(),
        added: action === 'Delete' ? null : addedLines(section),
        created: action === 'Add',
      }
    })
}

export function filesOfChanges(changes: unknown): EditedFile[] {
  return Object.entries(objectOf(changes)).map(([path, value]) => {
    const change = objectOf(value)
    const created = change.type === 'add'
    const diff = stringOf(change.unified_diff)
    return {
      path: stringOf(change.move_path) ?? path,
      added: created ? stringOf(change.content) : diff && addedLines(diff),
      created,
    }
  })
}
