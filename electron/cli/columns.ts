/** Fits text to the terminal's width, or to 80 columns in a pipe. A wide character counts as two. */
import widthOf from 'fast-string-width'
import { wrapAnsi } from 'fast-wrap-ansi'

export { widthOf }

/** For text that is made on a worker thread, which can't see the terminal. */
export const usualWidth = 80

export function lineWidth(): number {
  return (process.stdout.isTTY && process.stdout.columns) || usualWidth
}

/** Breaks between words, and inside a word only if it is longer than a line. */
export function linesOf(text: string, width: number): string[] {
  return widthOf(text) <= width ? [text] : wrapAnsi(text, Math.max(2, width), { hard: true }).split('\n')
}

/** Never breaks a word, so that a long path or address can be copied. */
export function wordLines(text: string, width: number): string[] {
  return wrapAnsi(text, Math.max(2, width)).split('\n')
}

export function cutTo(text: string, width: number): string {
  if (widthOf(text) <= width) return text
  return `${wrapAnsi(text, Math.max(2, width - 1), { hard: true, wordWrap: false }).split('\n')[0]}…`
}

/** `lead` starts the first line, and the others hang below its end. */
export function hanging(lead: string, text: string, width = lineWidth()): string[] {
  const indent = widthOf(lead)
  return linesOf(text, width - indent).map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + line)
}
