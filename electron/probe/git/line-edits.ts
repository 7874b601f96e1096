/** Whether two sets of edits to one file can both be made, by the rule of git's own three-way merge. */

/** Lines that replace those from `start` on. Each line keeps its end, so that a missing last one counts. */
export interface Edit {
  start: number
  removed: string[]
  added: string[]
}

/** `contained` means that they have made all of our edits already. */
export type Outcome = 'contained' | 'clean' | 'conflict'

/** The edits of a patch of one file. */
export function editsOf(patch: string): Edit[] {
  const edits: Edit[] = []
  let at = -1
  let edit: Edit | undefined
  for (const [, sign, text = '', unended] of patch.matchAll(/([^\n])([^\n]*)\n(\\[^\n]*\n)?/g)) {
    if (sign === '@') {
      const [, first, count] = /^@ -(\d+)(,0 )?/.exec(text) ?? []
      at = Number(first) - (count ? 0 : 1)
    }
    if (at < 0) continue
    if (sign === '-' || sign === '+') {
      if (!edit) edits.push((edit = { start: at, removed: [], added: [] }))
      edit[sign === '-' ? 'removed' : 'added'].push(unended ? text : `${text}\n`)
    } else edit = undefined
    if (sign === '-' || sign === ' ') at++
  }
  return edits
}

const endOf = ({ start, removed }: Edit): number => start + removed.length

/** Edits that overlap or touch are one stretch. */
function stretchesOf(edits: Edit[]): Edit[][] {
  const stretches: Edit[][] = []
  let end = -1
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start > end) stretches.push([])
    stretches.at(-1)?.push(edit)
    end = Math.max(end, endOf(edit))
  }
  return stretches
}

/** A stretch's text with only `made` applied. One side or the other removed each of its old lines, so all are known. */
function textAfter(stretch: Edit[], made: Edit[]): string {
  const first = stretch[0]?.start ?? 0
  const lines: string[] = []
  for (const { start, removed } of stretch) removed.forEach((line, index) => (lines[start - first + index] = line))
  for (const { start, removed, added } of made) {
    lines.fill('', start - first, start - first + removed.length)
    lines[start - first] = added.join('') + (lines[start - first] ?? '')
  }
  return lines.join('')
}

export function mergeEdits(ours: Edit[], theirs: Edit[]): Outcome {
  const own = new Set(ours)
  let outcome: Outcome = 'contained'
  for (const stretch of stretchesOf([...ours, ...theirs])) {
    const mine = stretch.filter((edit) => own.has(edit))
    const other = stretch.filter((edit) => !own.has(edit))
    if (mine.length === 0) continue
    if (other.length === 0) outcome = 'clean'
    else if (textAfter(stretch, mine) !== textAfter(stretch, other)) return 'conflict'
  }
  return outcome
}
