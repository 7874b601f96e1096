/** Reads what probe.sh prints about files, processes and panes. A record that makes no sense is left out. */
import type { FileInfo, Gap, HostInfo, ProcessInfo, TmuxPane } from '../../shared/observation.ts'
import { recordSeparator, recordsOf } from './frames.ts'

export function parseHost(greeting: string): HostInfo {
  const [user = '', home = '', hostname = '', os = '', bootId] = greeting.split(recordSeparator)
  // Paths are made by adding to it, and compared as text.
  return { user, home: home.replace(/\/+$/, ''), hostname, os, bootId: bootId || null, environment: {} }
}

export function parseVariables(settings: string[]): Record<string, string> {
  return Object.fromEntries(
    settings.map((text) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)]),
  )
}

/** GNU and BusyBox print a date in UTC, and BSD prints seconds. */
const fileRecord = /^(\d+) (\d+) (?:(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)|(\d+))(?:\.(\d{1,3})\d*)?[^|]*\|(.+)$/s

export function parseFiles(text: string): { files: FileInfo[]; denied: string | null } {
  const files: FileInfo[] = []
  let denied: string | null = null
  for (const record of recordsOf(text)) {
    if (record.startsWith('! ')) denied = record.slice(2).replace(/^(find|stat): /, '')
    const [, size, inode, day, time, seconds, fraction = '', path] = fileRecord.exec(record) ?? []
    const whole = day ? Date.parse(`${day}T${time}Z`) : Number(seconds) * 1000
    if (path && inode && Number.isFinite(whole))
      files.push({ path, size: Number(size), modifiedAt: whole + Number(fraction.padEnd(3, '0')), inode })
  }
  return { files, denied }
}

function parsePanes(text: string): Map<string, TmuxPane> {
  const rows = text.matchAll(/^\/dev\/(\S+) (%\d+) ([^:\n]*):([^\t\n]*)\t(.*)$/gm)
  return new Map(
    [...rows].map(([, tty = '', id = '', session = '', socket, title = '']) => [
      tty,
      { id, session, socket: socket || null, title },
    ]),
  )
}

/** lsof spells out newlines and the bytes above 127. */
function lsofName(name: string): string {
  return name.replace(/(?:\\x[0-9a-f]{2})+|\\[nt\\]/gi, (escape) =>
    escape.length > 2
      ? Buffer.from(escape.replaceAll('\\x', ''), 'hex').toString()
      : ({ n: '\n', t: '\t' }[escape.slice(1)] ?? '\\'),
  )
}

/** Linux counts a process's start in hundredths of a second on every architecture in use. */
const millisecondsPerTick = 10

export function parseProcesses(text: string, paneText: string): { processes: ProcessInfo[]; gaps: Gap[] } {
  const facts = new Map<string, string[]>()
  for (const record of recordsOf(text)) {
    const [, key, value = ''] = /^([A-Za-z] \d+) ?(.*)$/s.exec(record) ?? []
    if (key && !facts.get(key)?.push(value)) facts.set(key, [value])
  }
  const panes = parsePanes(paneText)
  const silent = new Set([...paneText.matchAll(/^silent (.+)$/gm)].map(([, socket]) => socket))
  const bootedAt = Number(facts.get('B 0')?.[0]) * 1000
  const byPid = new Map<number, ProcessInfo>()
  for (const [key, [line = '']] of facts) {
    const [, parent, terminal = '', start = ''] = /^(\d+) (\S+) (.+)$/.exec(line) ?? []
    if (!key.startsWith('P') || parent === undefined) continue
    const pid = Number(key.slice(2))
    const all = (kind: string): string[] => facts.get(`${kind} ${pid}`) ?? []
    const [user] = all('U')
    // It ended between the listing and the closer look.
    if (user === undefined) continue
    const startTicks = /^\d+$/.test(start) ? start : null
    const startedAt = startTicks ? bootedAt + Number(start) * millisecondsPerTick : Date.parse(`${start} UTC`)
    const tty = terminal.startsWith('?') ? null : terminal
    const socket = all('T').find((each) => tty && all('I').length > 0 && silent.has(each))
    byPid.set(pid, {
      pid,
      parentPid: Number(parent),
      ...(all('S')[0] && { starterPid: Number(all('S')[0]) }),
      user,
      reach: (['other-user', 'container'] as const).find((reach) => reach === all('R')[0]) ?? 'own',
      name: all('N')[0] ?? '',
      args: all('A')[0]?.trimEnd() ?? '',
      ...(all('W')[0] && { words: all('W')[0]?.split('\u001f').slice(0, -1) }),
      startedAt: Number.isFinite(startedAt) ? startedAt : null,
      startTicks,
      tty,
      cwd: all('C')[0] ?? all('c').map(lsofName)[0] ?? null,
      openFiles: [...new Set([...all('O'), ...all('o').map(lsofName)])],
      environment: parseVariables(all('E')),
      pane: panes.get(tty ?? '') ?? (socket ? { id: '', session: '', socket, title: null } : null),
    })
  }
  // An agent may run its commands in a sandbox of their own, and they are still its commands.
  const adopt = (parent: ProcessInfo): void => {
    for (const child of byPid.values())
      if (child.parentPid === parent.pid && child.reach === 'container') adopt(Object.assign(child, { reach: 'own' }))
  }
  for (const parent of byPid.values()) if (parent.reach === 'own' && facts.has(`H ${parent.pid}`)) adopt(parent)

  const gaps: Gap[] = []
  if (facts.has('X 0')) gaps.push({ reason: 'no-process-list', detail: 'ps gave no list of processes' })
  if (facts.has('M 0')) gaps.push({ reason: 'tool-missing', detail: "Without lsof, a process's folder can't be seen" })
  return { processes: [...byPid.values()].sort((a, b) => a.pid - b.pid), gaps }
}
