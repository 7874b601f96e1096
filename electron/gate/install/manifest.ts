/** What an installation did, so that it can be undone to the byte. */
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { listOf, numberOf, objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import { commonEnds, type Edit, isLink, readText, writing } from './edits.ts'

export interface Manifest {
  /** By file. Only the part that was replaced is kept, as settings may hold keys. */
  undo: Record<string, unknown>
  folders: string[]
  /** The working trees that were named. */
  repositories: string[]
  /** Their `.git` folders, which outlive a linked worktree. */
  clones: string[]
  /** The hash of the command that wrote the hooks and skills. The spare copy may be of a later one. */
  installedBy: string | null
  /** What later installs leave out too, as `kind/briefing`. */
  leftOut: string[]
}

/** Vantage's part in a file that is the user's. */
export interface Insertion {
  file: string
  /** Gives the text back unchanged if the part is in it, as it should be. */
  add(text: string | null): string
  remove(text: string): string
  /** Of a new file. */
  mode?: number
}

export function manifestFile(dataFolder: string): string {
  return path.join(dataFolder, 'gate', 'installed.json')
}

export function readManifest(dataFolder: string): Manifest {
  const file = manifestFile(dataFolder)
  const saved = objectOf(fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8')) : null)
  const texts = (value: unknown): string[] => listOf(value).flatMap((item) => stringOf(item) ?? [])
  return {
    undo: { ...objectOf(saved.undo) },
    folders: texts(saved.folders),
    repositories: texts(saved.repositories),
    clones: texts(saved.clones),
    installedBy: stringOf(saved.installedBy) ?? null,
    leftOut: texts(saved.leftOut),
  }
}

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}

/** Notes in the manifest how to take the edit back. */
export function inserting(insertion: Insertion, manifest: Manifest): Edit[] {
  const { file, mode } = insertion
  const text = readText(file)
  const after = insertion.add(text)
  if (after === text) return []
  const original = without(insertion, text, manifest)
  const { start, end } = commonEnds(original ?? '', after)
  manifest.undo[file] = {
    hash: hashOf(after),
    linked: isLink(file),
    start,
    end,
    middle: original?.slice(start, original.length - end) ?? null,
  }
  return writing(file, after, { mode })
}

export function removing(insertion: Omit<Insertion, 'add'>, manifest: Manifest): Edit[] {
  const edits = writing(insertion.file, without(insertion, readText(insertion.file), manifest))
  delete manifest.undo[insertion.file]
  return edits
}

/** The file as it was, if it is still as it was left. If the user has changed it since, their changes stay. */
function without(insertion: Omit<Insertion, 'add'>, text: string | null, manifest: Manifest): string | null {
  if (text === null) return null
  const undo = objectOf(manifest.undo[insertion.file])
  if (undo.hash !== hashOf(text)) return insertion.remove(text)
  const middle = stringOf(undo.middle)
  // A file that Vantage made is the user's once they have moved it and left a link.
  if (middle === null) return isLink(insertion.file) && undo.linked !== true ? insertion.remove(text) : null
  return text.slice(0, numberOf(undo.start) ?? 0) + middle + text.slice(text.length - (numberOf(undo.end) ?? 0))
}
