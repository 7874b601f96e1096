/** Where the edits of a claim are now. */
import fs from 'node:fs'
import path from 'node:path'
import { excerpt } from '../../../../shared/excerpt.ts'
import { someOf } from '../../../../shared/verify.ts'
import type { Claimed } from '../../remote-call.ts'
import type { Repository } from '../../repository.ts'
import { type Commit, wholeSeconds } from './history.ts'

/** A file, and when the session last edited it. */
export type Edited = Claimed['edits'][number]

/** A commit that is checked in place of the working tree. */
export interface Snapshot {
  hash: string
  branch: string | null
  /** Why it is not the working tree, as a sentence. */
  why: string
}

export interface Work {
  repository: Repository
  snapshot: Snapshot | null
  /** From the top of the repository. */
  edits: Edited[]
}

export function notFound(cause: string): Error {
  return new Error(`The claim’s work can’t be found, so nothing was run and its verdict stays. ${cause}`)
}

export function named(edits: Edited[]): string {
  return excerpt(someOf(edits.map(({ file }) => file)))
}

/** Whether the commit is late enough to hold the edit, and changes its file. */
export function takes({ files, committedAt }: Commit, { file, at }: Edited): boolean {
  return committedAt >= wholeSeconds(at) && files.includes(file)
}

export function firstEditAt(edits: Edited[]): number {
  return Math.min(...edits.map(({ at }) => at))
}

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file)
  } catch {
    return undefined
  }
}

/** A file that is gone left its time on the folder that held it. A submodule's folder tells nothing. */
export function writtenAt({ root }: Repository, file: string): number {
  const own = statOf(path.join(root, file))
  if (own) return own.isDirectory() ? 0 : own.mtimeMs
  return statOf(nearestFolder(path.join(root, file)))?.mtimeMs ?? 0
}

/** The folder itself, or the first above it that exists. */
export function nearestFolder(folder: string): string {
  return statOf(`${folder}/.`) || folder === '/' ? folder : nearestFolder(path.dirname(folder))
}
