/** Turns the files that a call changes into an edit step, leaving out the changes that can't undo evidence. */
import { crc32 } from 'node:zlib'
import { excerpt } from '../../../shared/excerpt.ts'
import type { FileChange } from './commands/changes.ts'
import { isCosmetic, isRewording, weakeningOf } from './diffs.ts'
import {
  baseName,
  isProse,
  isSource,
  isTemporary,
  isTestFile,
  isThrowaway,
  isToolSettings,
  isWork,
  projectPath,
} from './files.ts'
import { isCanned, isScript, usesOtherCode } from './scripts.ts'
import type { EditBody } from './steps.ts'

/** What the ledger knows of the project's files. */
export interface Workspace {
  cwd: string | null
  /** The names of the latest files that the session made, moved or removed. Removing one of those is tidying up. */
  created: string[]
  /** The time of the newest event. */
  at: number
  /** The latest edits of code in the temporary folder. They make no step, but git may know them as a worktree's. */
  temporaryEdits?: { file: string; at: number }[]
}

const maxFiles = 20
const maxCreated = 50

export function editOf(changes: FileChange[], workspace: Workspace): EditBody[] {
  const edit: EditBody = { kind: 'edit', files: [] }
  const canned: NonNullable<EditBody['canned']> = []
  for (const change of changes.slice(0, 500)) {
    const { how, text, replaced } = change
    const path = excerpt(projectPath(change.path, workspace.cwd))
    const name = baseName(path)
    if (how === 'removed' && (workspace.created.includes(name) || isThrowaway(path))) continue
    if (how !== 'changed' && how !== 'restored') workspace.created = [...workspace.created.slice(1 - maxCreated), name]
    if (how === 'moved-away') continue
    if (text !== null && isScript(path) && canned.length < maxFiles) {
      if (how === 'created' && isCanned(path, text)) canned.push([name, true])
      else if (workspace.created.includes(name) && (how === 'created' || usesOtherCode(text.slice(0, 20_000))))
        canned.push([name, false])
    }
    const hasBothSides = how === 'changed' && text !== null && replaced !== undefined
    if (isTemporary(path)) {
      if (!isSource(path)) continue
      const earlier = workspace.temporaryEdits?.slice(1 - maxCreated) ?? []
      workspace.temporaryEdits = [...earlier, { file: path, at: workspace.at }]
      continue
    }
    const isWording = isProse(path) || (hasBothSides && isCosmetic(path, replaced, text))
    if (isWording || isToolSettings(path)) {
      edit.minor = isWording ? 'prose' : 'settings'
      edit.minorFiles = [...(edit.minorFiles ?? []), path].slice(0, maxFiles)
    } else if (isWork(path) && edit.files.length < maxFiles && !edit.files.includes(path)) {
      edit.rewords = edit.rewords !== false && hasBothSides && isRewording(path, replaced, text)
      edit.files.push(path)
      if (how === 'created') (edit.made ??= []).push(path)
      if (hasBothSides && name === 'package.json') edit.entries = entriesChanged(replaced, text)
      if (how === 'restored') edit.restores = true
      const weakening = hasBothSides ? weakeningOf(path, replaced, text) : null
      if (weakening) edit.weakens = { path, how: weakening }
      else if (how === 'removed' && isTestFile(path)) edit.weakens = { path, how }
      if (hasBothSides && changes.length === 1) edit.sums = [crc32(replaced), crc32(text)]
    }
  }
  if (canned.length > 0) edit.canned = canned
  return edit.files.length > 0 || edit.canned || edit.minor ? [edit] : []
}

function entriesChanged(before: string, after: string): string[] | undefined {
  const entries = [...before.slice(0, 20_000).matchAll(/"([^"\n]{1,100})"\s*:\s*"(?:[^"\\\n]|\\.)*"/g)]
  if (entries.length === 0) return undefined
  return entries.flatMap(([entry, name = '']) => (after.includes(entry) ? [] : excerpt(name))).slice(0, maxFiles)
}
