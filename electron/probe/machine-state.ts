/** Builds a machine's files and processes from the sections that the script sends. What is unchanged keeps its identity. */
import { excerpt } from '../../shared/excerpt.ts'
import type { FileInfo, Gap, Observation, ProcessInfo } from '../../shared/observation.ts'
import { kept, keptItems } from '../unchanged.ts'
import { applyDifference, recordsOf } from './frames.ts'
import { limits } from './limits.ts'
import { parseFiles, parseProcesses, parseVariables } from './sections.ts'

export type View = Pick<Observation, 'files' | 'processes' | 'gaps'> & {
  environment: Record<string, string>
  /** The files that the script checks on every tick. */
  live: Map<string, FileInfo>
}

export interface MachineState {
  update(section: string, difference: string): void
  /** Takes in the sections of one finished look. `watched` is the list of live files that it was made with. */
  settle(watched: string[], unlisted: Set<string>): View
}

const byPath = (files: FileInfo[]): Map<string, FileInfo> => new Map(files.map((file) => [file.path, file]))

/** A busy tmux server misses a look now and then, and its processes are still in their panes. Only their titles are unknown. */
function withKnownPanes(fresh: ProcessInfo[], before: ProcessInfo[]): ProcessInfo[] {
  const earlier = new Map(before.map((process) => [process.pid, process]))
  return fresh.map((process) => {
    const known = earlier.get(process.pid)
    const stayed = known?.startedAt === process.startedAt && known.tty === process.tty
    return !process.pane?.id && stayed && known.pane?.id
      ? { ...process, pane: { ...known.pane, title: null } }
      : process
  })
}

export function emptyMachineState(): MachineState {
  const sections = new Map<string, string[]>()
  const changed = new Set<string>()
  const listings = new Map<string, { files: Map<string, FileInfo>; denied: string | null }>()
  let running: { processes: ProcessInfo[]; gaps: Gap[] } = { processes: [], gaps: [] }
  let view: View = { files: [], processes: [], gaps: [], environment: {}, live: new Map() }
  const textOf = (name: string): string => sections.get(name)?.join('\n') ?? ''

  return {
    update(section, difference) {
      if (!/^(listing\d{1,3}|live|processes|panes|environment)$/.test(section)) return
      sections.set(section, applyDifference(sections.get(section) ?? [], difference))
      changed.add(section)
    },
    settle(watched, unlisted) {
      for (const name of changed) {
        if (!name.startsWith('listing')) continue
        const { files, denied } = parseFiles(textOf(name))
        listings.set(name, { files: byPath(files), denied })
      }
      if (changed.has('processes') || changed.has('panes')) {
        const found = parseProcesses(textOf('processes'), textOf('panes'))
        running = { ...found, processes: withKnownPanes(found.processes, running.processes) }
      }
      const live = changed.has('live') ? byPath(parseFiles(textOf('live')).files) : view.live
      changed.clear()

      const gaps = [...running.gaps]
      const files = new Map<string, FileInfo>()
      for (const listing of listings.values()) {
        // A live file is checked more often than its listing, which must not take it back to an older state.
        for (const path of watched) {
          const file = live.get(path)
          if (!file) listing.files.delete(path)
          else if (listing.files.has(path)) listing.files.set(path, file)
        }
        for (const [path, file] of listing.files)
          if (file.modifiedAt >= (files.get(path)?.modifiedAt ?? -Infinity)) files.set(path, file)
        if (listing.denied) gaps.push({ reason: 'folder-unreadable', detail: excerpt(listing.denied) })
      }
      for (const [path, file] of live) if (!unlisted.has(path)) files.set(path, file)
      let newest = [...files.values()]
      if (newest.length > limits.files) {
        gaps.push({
          reason: 'too-many-files',
          detail: `Over ${limits.files} recent files, so some are left out; shorten "recent"`,
        })
        newest = newest.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, limits.files)
      }
      view = {
        live,
        files: keptItems(view.files, newest, ({ path }) => path),
        processes: keptItems(view.processes, running.processes, ({ pid }) => pid),
        gaps: kept(view.gaps, [...new Map(gaps.map((gap) => [gap.detail, gap])).values()]),
        environment: kept(view.environment, parseVariables(recordsOf(textOf('environment')))),
      }
      return view
    },
  }
}
