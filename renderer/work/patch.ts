import { type HunkData, parseDiff } from 'react-diff-view'

const header = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n'
/** These can make code read otherwise than it runs, so a reviewer is shown where they are. */
const unseen = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu

const spelled = (character: string): string =>
  `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`

/** The hunks of one file's patch. Its own header is left out, as the parser fails on some file names. */
export function hunksOf(patch: string): HunkData[] {
  const text = patch.replaceAll('\r\n', '\n').replace(unseen, spelled)
  // A file that became a link has two parts.
  return text.split(/(?<=^|\n)diff --git /).flatMap((part) => {
    const start = part.search(/(?<=^|\n)@@ -\d/)
    return start < 0 ? [] : parseDiff(header + part.slice(start)).flatMap(({ hunks }) => hunks)
  })
}
