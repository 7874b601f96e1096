/** Tells whose refs have moved, from the times of the folders and files that the script's `ref_places` lists. */
import type { FileInfo } from '../../../shared/observation.ts'
import type { Channel } from '../channel.ts'
import { applyDifference } from '../frames.ts'
import { parseFiles } from '../sections.ts'

export interface RefWatch {
  /** Tells when a ref moves in one of these `gitFolder`s, and starts no git process. A call replaces the one before. */
  watch: (gitFolders: string[], onMoved: (gitFolder: string) => void) => void
  /** A ref that moves between this look and the start of the watch is told too. */
  lookedAt: (gitFolder: string, time: number) => void
  onRefs: (difference: string) => void
}

export function refWatch(ask: Channel['ask']): RefWatch {
  const stamps = new Map<string, string>()
  const firstLooks = new Map<string, number>()
  let lines: string[] = []
  let watched: string[] = []
  let tell: (gitFolder: string) => void = () => {}

  function hasMoved(folder: string, all: FileInfo[]): boolean {
    const files = all.filter(({ path }) => path.startsWith(`${folder}/`))
    const [before, lookedAt = Infinity] = [stamps.get(folder), firstLooks.get(folder)]
    if (before === undefined && files.length === 0) return false
    const stamp = JSON.stringify(files)
    stamps.set(folder, stamp)
    firstLooks.delete(folder)
    return before === undefined ? files.some(({ modifiedAt }) => modifiedAt > lookedAt) : stamp !== before
  }

  function compare(): void {
    const { files } = parseFiles(lines.join('\n'))
    for (const folder of watched) if (hasMoved(folder, files)) tell(folder)
  }

  return {
    watch(gitFolders, onMoved) {
      tell = onMoved
      const wanted = [...new Set(gitFolders)].filter((folder) => /^\/[^\n\0]*$/.test(folder)).sort()
      if (wanted.join('\n') === watched.join('\n')) return
      watched = wanted
      for (const folder of stamps.keys()) if (!watched.includes(folder)) stamps.delete(folder)
      // The probe reports a lost connection itself.
      void Promise.allSettled([ask('refs', [watched.join('\n')], compare)])
    },
    lookedAt(gitFolder, time) {
      if (!stamps.has(gitFolder) && !firstLooks.has(gitFolder)) firstLooks.set(gitFolder, time)
    },
    onRefs(difference) {
      lines = applyDifference(lines, difference)
      compare()
    },
  }
}
