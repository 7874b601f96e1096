// Reads sessions into their common events, with no status or audit on top.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import type { Agent, ReadFrom, Source, SourceReader } from '../../electron/agents/agent.ts'
import { localFiles } from '../../electron/probe/local-files.ts'
import type { SessionEvent } from '../../shared/events.ts'
import type { ProcessInfo } from '../../shared/observation.ts'

export const fixtures = path.join(import.meta.dirname, '../fixtures')

/** A copy of a fixture's home folder that the test may change. */
export function copyOfHome(fixture: string) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'vantage-fixture-'))
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }))
  fs.cpSync(path.join(fixtures, fixture, 'home'), home, { recursive: true })
  return home
}

export async function listedIn(agent: Agent, home: string) {
  const listings = agent.listings(agent.folder(home, {}), Number.MAX_SAFE_INTEGER)
  return (await Promise.all(listings.map((listing) => localFiles(home).list(listing)))).flat()
}

export async function sourcesIn(agent: Agent, home: string) {
  return agent.sources(await listedIn(agent, home), localFiles(home))
}

/** Adds to `events`, which a restart empties. */
export async function readOn(
  reader: SourceReader,
  source: Source,
  events: SessionEvent[] = [],
  files = localFiles('/'),
) {
  const sink = { event: (event: SessionEvent) => void events.push(event), restart: () => void events.splice(0) }
  while (!(await reader.read(files, source, sink)));
  return events
}

export async function rootEvents(agent: Agent, home: string, start: ReadFrom = { from: 'start' }) {
  for (const source of await sourcesIn(agent, home)) {
    const events = await readOn(agent.open(start), source)
    if (ofType(events, 'session')[0]?.parentId === null) return events
  }
  throw new Error(`No root session in ${home}`)
}

export function ofType<Type extends SessionEvent['type']>(events: SessionEvent[], type: Type) {
  return events.filter((event): event is SessionEvent & { type: Type } => event.type === type)
}

/** Each call as `subject outcome exitCode`. */
export function callsIn(events: SessionEvent[]) {
  return ofType(events, 'tool-start').map(({ callId, tool }) => {
    const result = ofType(events, 'tool-end').findLast((end) => end.callId === callId)?.result
    const subject = tool.kind === 'shell' ? tool.command : tool.kind === 'other' ? tool.name : tool.kind
    return `${subject}: ${result?.outcome ?? 'open'} ${result?.exitCode ?? ''}`.trim()
  })
}

export function processOf(args: string, more: Partial<ProcessInfo> = {}): ProcessInfo {
  return {
    pid: 40,
    parentPid: 1,
    user: 'dev',
    reach: 'own',
    name: path.basename(args.split(' ')[0] ?? '').slice(0, 15),
    args,
    startedAt: 1000,
    startTicks: null,
    tty: 'pts/1',
    cwd: '/home/dev/shop',
    openFiles: [],
    environment: {},
    pane: null,
    ...more,
  }
}
