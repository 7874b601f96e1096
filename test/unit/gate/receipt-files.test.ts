import fs from 'node:fs'
import { expect, test } from 'vitest'
import { fileReceipt } from '../../../electron/gate/receipts.ts'
import type { Repository } from '../../../electron/gate/repository.ts'
import { day } from '../../../shared/duration.ts'
import { scratchFolder } from '../../support/scratch.ts'

test.each([
  [29, 0],
  [3650, 3],
])('with the clock %i days on, the oldest %i of 203 receipts go', (days, removed) => {
  const [root, dataFolder] = [scratchFolder(), scratchFolder()]
  const now = Date.now()
  const names = Array.from({ length: 203 }, (_, age) => `${age}.json`)
  fs.mkdirSync(`${dataFolder}/receipts`)
  for (const [age, name] of names.entries()) {
    const [file, savedAt] = [`${dataFolder}/receipts/${name}`, now / 1000 - age]
    fs.writeFileSync(file, '{}')
    fs.utimesSync(file, savedAt, savedAt)
  }
  const repository = { root, commonFolder: `${root}/.git` } as Repository
  fileReceipt(repository, dataFolder, { tree: 'abc', at: now + days * day, checks: [], packages: {} })
  expect(fs.readdirSync(`${dataFolder}/receipts`).sort()).toEqual([...names.slice(0, 203 - removed), 'abc.json'].sort())
})
