/** Says on stderr how far a long run has got. A short one prints nothing. */
import { formatShare } from '../../shared/wording.ts'

export interface Progress {
  show(bytesDone: number): void
  clear(): void
}

export function progressOf(totalBytes: number): Progress {
  const { isTTY } = process.stderr
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6)
  let nextAt = performance.now() + (isTTY ? 500 : 2000)
  return {
    show(bytesDone) {
      const done = Math.min(totalBytes, bytesDone)
      if (performance.now() < nextAt) return
      nextAt = performance.now() + (isTTY ? 100 : 5000)
      const text = `Auditing: ${megabytes(done)} of ${megabytes(totalBytes)} MB (${formatShare(done / totalBytes)})`
      process.stderr.write(isTTY ? `\r${text}` : `${text}\n`)
    },
    clear() {
      if (isTTY) process.stderr.write('\r\u001b[K')
    },
  }
}
