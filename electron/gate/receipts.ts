/** The result of a tree's checks, filed under the tree's hash. */
import fs from 'node:fs'
import path from 'node:path'
import { day } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { isObject, listOf, numberOf, parseObject, stringOf } from '../../shared/json.ts'
import { makePrivateFolder, privateFileMode } from '../store/paths.ts'
import { gateScript, isInside, ownReceiptFolder, type Repository } from './repository.ts'
import { temporaryFolders } from './scratch.ts'

export type Result = 'passed' | 'failed' | 'unchecked'

export interface Receipt {
  tree: string
  at: number
  checks: string[]
  /** By folder. */
  packages: Record<string, Result>
}

/** The package of every file that lies in no other. */
export const top = '.'

const keptFor = 30 * day
/** The newest stay whatever their age, since the clock may be wrong. */
const leastKept = 200

/** The innermost of the folders that holds this path. */
export function packageOf(file: string, folders: Iterable<string>): string {
  return [...folders].filter((folder) => isInside(folder, file)).sort((a, b) => b.length - a.length)[0] ?? top
}

/** An agent's sandbox usually makes the data folder read-only, and that of Codex `.git` too. */
function receiptFolders({ root, commonFolder }: Repository, dataFolder: string): string[] {
  return [
    path.join(dataFolder, 'receipts'),
    ownReceiptFolder(commonFolder),
    ...temporaryFolders(root)
      .toReversed()
      .map((folder) => path.join(folder, `vantage-receipts-${process.getuid?.()}`)),
  ]
}

/** Adds a run to what is known of its tree. */
export function fileReceipt(repository: Repository, dataFolder: string, run: Receipt): void {
  const earlier = findReceipt(repository, dataFolder, run.tree)?.packages ?? {}
  const packages = Object.fromEntries(
    Object.entries(run.packages).map(([folder, result]): [string, Result] => [
      folder,
      result === 'unchecked' && Object.hasOwn(earlier, folder) ? (earlier[folder] ?? result) : result,
    ]),
  )
  const text = JSON.stringify({ ...run, packages })
  const folders = receiptFolders(repository, dataFolder)
  // The program that commits may have another data folder than this one, but it has the same `.git`.
  if (fs.existsSync(gateScript(repository.commonFolder))) folders.unshift(ownReceiptFolder(repository.commonFolder))
  const causes: string[] = []
  for (const folder of new Set(folders)) {
    try {
      return writeReceipt(folder, run, text)
    } catch (error) {
      causes.push(messageOf(error))
    }
  }
  throw new Error(`No receipt could be saved (${causes.join('; ')}). Run this outside the sandbox before you commit.`)
}

function writeReceipt(folder: string, { tree, at }: Receipt, text: string): void {
  makePrivateFolder(folder)
  if (!isOwn(folder)) throw new Error(`${folder} belongs to another user`)
  const filed = fs.readdirSync(folder).map((name) => path.join(folder, name))
  const newestFirst = filed
    .map((file) => ({ file, savedAt: fs.statSync(file).mtimeMs }))
    .sort((a, b) => b.savedAt - a.savedAt)
  for (const { file, savedAt } of newestFirst.slice(leastKept))
    if (at - savedAt > keptFor) fs.rmSync(file, { force: true })
  fs.writeFileSync(path.join(folder, `${tree}.json`), text, { mode: privateFileMode })
}

/** The newest counts, so a failure takes back an earlier pass. */
export function findReceipt(repository: Repository, dataFolder: string, tree: string): Receipt | null {
  const found = receiptFolders(repository, dataFolder).flatMap((folder) => readReceipt(folder, tree) ?? [])
  return found.sort((a, b) => b.at - a.at)[0] ?? null
}

function readReceipt(folder: string, tree: string): Receipt | null {
  const file = path.join(folder, `${tree}.json`)
  const saved = fs.existsSync(file) && isOwn(folder) ? parseObject(fs.readFileSync(file, 'utf8')) : null
  if (saved?.tree !== tree) return null
  // In format version 1 one result stands for the whole tree.
  const written = isObject(saved.packages) ? saved.packages : { [top]: saved.passed === true ? 'passed' : 'failed' }
  const resultOf = (value: unknown): Result => (value === 'passed' || value === 'failed' ? value : 'unchecked')
  return {
    tree,
    at: numberOf(saved.at) ?? 0,
    checks: listOf(saved.checks).flatMap((check) => stringOf(check) ?? []),
    packages: Object.fromEntries(Object.entries(written).map(([name, value]) => [name, resultOf(value)])),
  }
}

function isOwn(folder: string): boolean {
  return fs.lstatSync(folder).uid === process.getuid?.()
}
