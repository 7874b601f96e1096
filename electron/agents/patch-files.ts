import type { EditedFile } from '../../shared/events.ts'

/** The added lines of a diff. */
export function addedBy(diff: string): string {
  return diff
    .split('\n')
    .filter((line) => line.startsWith('+') && !line.startsWith('+++'))
    .map((line) => line.slice(1))
    .join('\n')
}

/** The files of a patch in the `*** Begin Patch` format. */
export function filesOfPatch(patch: string): EditedFile[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).flatMap((section) => {
    const [, action, path] = /^(Add|Update|Delete) File: (.+)/.exec(section) ?? []
    return path === undefined ? [] : [{ path: path.trim(), added: addedBy(section), created: action === 'Add' }]
  })
}
