/** Says on stderr how far a long run has got. A short one prints nothing. */
import { formatShare } from '../../shared/wording.ts'

export interface Progress {
  add(bytes: number): void
  clear(): void
}

export function progressOf(totalBytes: number): Progress {
  const { isTTY } = process.stderr
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6)
  let done = 0
  let nextAt = performance.now() + (isTTY ? 500 : 2000)
  return {
    add(bytes) {
      done = Math.min(totalBytes, done + bytes)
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
