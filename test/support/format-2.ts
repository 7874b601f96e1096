// The command that writes format version 2, which adds the index, the results of Verify now and the action log.
import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { commandOf, lacksCommit, unpack } from './earlier-command.ts'

const commit = '3f18bef'

export const lacksFormat2 = lacksCommit(commit)

export const format2Command = () => commandOf(commit)

/** Its `startEngine`, for what only the app can write. Its sources go into the project, where they find their packages. */
export async function format2Engine() {
  fs.mkdirSync('out', { recursive: true })
  const source = fs.mkdtempSync(path.resolve('out/format-2-'))
  onTestFinished(() => fs.rmSync(source, { recursive: true }))
  unpack(commit, source)
  return (await import(`${source}/electron/engine/engine.ts`)).startEngine
}
