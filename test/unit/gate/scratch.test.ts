import fs from 'node:fs'
import { expect, test } from 'vitest'
import { commandsTemporaryFolder, makeScratch, removeScratch } from '../../../electron/gate/scratch.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('the commands’ TMPDIR has only letters and digits in its name, and goes with the scratch folder', () => {
  const scratch = makeScratch(scratchFolder())
  const folder = commandsTemporaryFolder(scratch)
  removeScratch(scratch)
  expect([folder, fs.existsSync(folder)]).toEqual([expect.stringMatching(/^\/tmp\/[a-z\d]+$/i), false])
})
