import fs from 'node:fs'
import { expect, test } from 'vitest'
import { readHeartbeatFiles } from '../../../electron/probe/heartbeat-files.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { readBeat } from '../../../electron/status/heartbeat-file.ts'
import { scratchFolder } from '../../support/scratch.ts'

test.each([
  ['one object', 'failed', JSON.stringify({ ok: false, trace: 'at line 3 '.repeat(900) })],
  ['a log', 'alive', `{"ok": false}\n${'{"ok": true}\n'.repeat(900)}`],
])('a long file that opens with a failure, and is %s, reads as %s', async (_, status, text) => {
  const home = scratchFolder()
  fs.writeFileSync(`${home}/beat`, text)
  const reading = await readHeartbeatFiles('~/beat', { files: localFiles(home), home, checkedAt: 0 })
  expect(reading.result === 'file' && readBeat(reading.content).status).toBe(status)
})
