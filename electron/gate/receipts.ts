/** The result of a tree's checks, filed under the tree's hash. */
import fs from 'node:fs'
import path from 'node:path'
import { day } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { listOf, numberOf, parseObject, stringOf } from '../../shared/json.ts'
import { makePrivateFolder, privateFileMode } from '../store/paths.ts'
import type { Repository } from './repository.ts'
import { temporaryFolders } from './scratch.ts'

export interface Receipt {
  tree: string
  passed: boolean
  at: number
  checks: string[]
}

const keptFor = 30 * day

/** An agent's sandbox usually makes the data folder read-only, and that of Codex `.git` too. */
export function receiptFolders({ root, commonFolder }: Repository, dataFolder: string): string[] {
  return [
    path.join(dataFolder, 'receipts'),
    path.join(commonFolder, 'vantage-receipts'),
    ...temporaryFolders(root)
      .toReversed()
      .map((folder) => path.join(folder, `vantage-receipts-${process.getuid?.()}`)),
  ]
}

/** Into the first folder that takes it. */
export function saveReceipt(folders: string[], receipt: Receipt): void {
  const causes: string[] = []
  for (const folder of folders) {
    try {
      makePrivateFolder(folder)
      if (!isOwn(folder)) throw new Error(`${folder} belongs to another user`)
      for (const name of fs.readdirSync(folder)) {
        const file = path.join(folder, name)
        if (receipt.at - fs.statSync(file).mtimeMs > keptFor) fs.rmSync(file, { force: true })
      }
      fs.writeFileSync(path.join(folder, `${receipt.tree}.json`), JSON.stringify(receipt), { mode: privateFileMode })
      return
    } catch (error) {
      causes.push(messageOf(error))
    }
  }
  throw new Error(`No receipt could be saved (${causes.join('; ')}). Run this outside the sandbox before you commit.`)
}

/** The newest counts, so a failure takes back an earlier pass. */
export function findReceipt(folders: string[], tree: string): Receipt | null {
  return folders.flatMap((folder) => readReceipt(folder, tree) ?? []).sort((a, b) => b.at - a.at)[0] ?? null
}

function readReceipt(folder: string, tree: string): Receipt | null {
  const file = path.join(folder, `${tree}.json`)
  const saved = fs.existsSync(file) && isOwn(folder) ? parseObject(fs.readFileSync(file, 'utf8')) : null
  if (saved?.tree !== tree) return null
  const checks = listOf(saved.checks).flatMap((check) => stringOf(check) ?? [])
  return { tree, passed: saved.passed === true, at: numberOf(saved.at) ?? 0, checks }
}

function isOwn(folder: string): boolean {
  return fs.lstatSync(folder).uid === process.getuid?.()
}
