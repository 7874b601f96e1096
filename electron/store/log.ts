/** A small log of Vantage's own troubles: one masked line each, in two files of bounded size. */
import fs from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { makePrivateFolder, privateFileMode } from './paths.ts'

export interface Log {
  /** Never throws. A line that repeats the one before it is left out. */
  write(level: 'info' | 'warning' | 'error', text: string): void
  /** Everything kept, oldest first. */
  read(): string
}

export function openLog(file: string, maxBytes = 512 * 1024): Log {
  const older = `${file}.1`
  let previous = ''
  return {
    write(level, text) {
      const line = `${level} ${excerpt(text, 2000)}`
      if (line === previous) return
      previous = line
      try {
        makePrivateFolder(path.dirname(file))
        if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= maxBytes) fs.renameSync(file, older)
        fs.appendFileSync(file, `${new Date().toISOString()} ${line}\n`, { mode: privateFileMode })
      } catch {
        // The store reports a full or read-only disk, and there is nowhere else to write this.
      }
    },
    read: () => [older, file].map((name) => (fs.existsSync(name) ? fs.readFileSync(name, 'utf8') : '')).join(''),
  }
}

/** An error that nothing caught on this thread is logged, and the thread goes on. */
export function logUncaught(file: string): void {
  const log = openLog(file)
  process.on('uncaughtException', (error) => log.write('error', error.stack ?? error.message))
  process.on('unhandledRejection', (error) => log.write('error', messageOf(error)))
}
