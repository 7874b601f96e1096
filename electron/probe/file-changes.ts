import fs from 'node:fs'
import path from 'node:path'

export interface FileChanges {
  watch(files: string[]): void
  close(): void
}

/** A busy session writes many times a second, and one look serves them all. */
const gatherFor = 200

/** Hears of changes to local files sooner than the script's next tick, which still catches what this misses. */
export function fileChanges(onChange: () => void): FileChanges {
  const watchers = new Map<string, fs.FSWatcher>()
  let wanted = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  function heard(file: string): void {
    if (!wanted.has(file)) return
    timer ??= setTimeout(() => {
      timer = undefined
      onChange()
    }, gatherFor)
  }

  function watch(files: string[]): void {
    wanted = new Set(files)
    // macOS reports a write in a folder only once the file is closed, and a watch on a file does not survive its replacement.
    const folders = files.map((file) => path.dirname(file))
    const places = new Set(process.platform === 'darwin' ? [...files, ...folders] : folders)
    for (const [place, watcher] of watchers) {
      if (places.delete(place)) continue
      watcher.close()
      watchers.delete(place)
    }
    for (const place of places) {
      try {
        const watcher = fs.watch(place, { persistent: false }, (_, name) =>
          heard(wanted.has(place) ? place : path.join(place, name ?? '')),
        )
        watchers.set(
          place,
          watcher.on('error', () => watchers.delete(place)),
        )
      } catch {
        // It is not there yet, or the system is out of watches.
      }
    }
  }

  return {
    watch,
    close() {
      watch([])
      clearTimeout(timer)
    },
  }
}
