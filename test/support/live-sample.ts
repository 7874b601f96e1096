// Claude Code and Codex fixtures, together with the processes that were running when each was taken.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import type { Agent } from '../../electron/agents/agent.ts'
import { fileSource } from '../../electron/agents/file-source.ts'
import { localFiles } from '../../electron/probe/local-files.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import { sampleStatus } from './sample-status.ts'
import { copyOfHome, fixtures, readOn } from './session-events.ts'

/** A copy that the test may change before it asks for the status. */
export function liveSample(fixture: string) {
  const home = copyOfHome(fixture)
  const listed = fs.readFileSync(path.join(fixtures, fixture, 'processes.json'), 'utf8')
  const processes = (JSON.parse(listed) as ProcessInfo[]).map((process) => ({
    ...process,
    openFiles: process.openFiles.map((file) => file.replace('/home/dev', home)),
  }))
  const status = (running: Partial<ProcessInfo>[] = processes, after = 15_000) => sampleStatus(home, running, { after })
  return {
    home,
    processes,
    status,
    states: async (running?: Partial<ProcessInfo>[], after?: number) =>
      (await status(running, after)).map(({ state }) => state),
    /** Rewrites the one file whose path matches. */
    edit: (name: RegExp, change: (text: string) => string) => {
      const [file, ...others] = fs
        .readdirSync(home, { recursive: true, encoding: 'utf8' })
        .filter((each) => name.test(each))
      if (file === undefined || others.length > 0) throw new Error(`${name} must match one file of ${fixture}`)
      fs.writeFileSync(path.join(home, file), change(fs.readFileSync(path.join(home, file), 'utf8')))
    },
  }
}

export async function eventsOfRows(agent: Agent, rows: object[]) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vantage-rows-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  fs.writeFileSync(path.join(folder, 'session.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  const file = await localFiles(folder).stat('~/session.jsonl')
  return readOn(agent.open({ from: 'start' }), fileSource(file!))
}
