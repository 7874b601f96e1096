/** What `git merge` would find, from two diffs. git's own trial merge writes objects and runs merge drivers. */
import path from 'node:path'
import { isSecretFile } from '../../../shared/secret-files.ts'
import { limits } from '../limits.ts'
import { type Change, changesBetween, pathOf, renames, type Version } from './changes.ts'
import { fieldsOf, type Git, literal, noDrivers, otherwise } from './commands.ts'
import { editsOf, mergeEdits, type Outcome } from './line-edits.ts'

export interface Sides {
  forkPoint: string
  ours: string
  theirs: string
}

/** A file whose content both sides changed. */
interface Contest {
  before: Version
  ours: Version
  theirs: Version
}

/** For each file of ours. */
export type Outcomes = Map<string, Outcome | 'uncompared'>

const isFile = ({ mode }: Version): boolean => mode.startsWith('100')
const isEmpty = ({ blob }: Version): boolean => /^(e69de29bb2d1d6434b8b|473a0f4c3be8a93681a2)/.test(blob)
const isNewPath = ({ before, after }: Change): boolean => after !== null && after.path !== before?.path
const folderOf = (file: string): string => path.posix.dirname(file)

function foldersAbove(file: string): string[] {
  const folder = folderOf(file)
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)]
}

/** Both sides put a file at one new path. */
function ofTwoNew(ours: Version, theirs: Version): Outcome {
  if (ours.mode !== theirs.mode) return 'conflict'
  if (ours.blob === theirs.blob) return 'contained'
  return isEmpty(ours) || isEmpty(theirs) ? 'clean' : 'conflict'
}

/** Both sides changed one old file. */
function ofTwoChanges(before: Version, ours: Version | null, theirs: Version | null): Outcome | Contest {
  if (!ours || !theirs) return ours === theirs ? 'contained' : 'conflict'
  const clash = (part: keyof Version): boolean => new Set([before[part], ours[part], theirs[part]]).size === 3
  const allFiles = [before, ours, theirs].every(isFile)
  if (clash('path') || clash('mode') || (!allFiles && ours.mode !== theirs.mode)) return 'conflict'
  if (clash('blob')) return allFiles ? { before, ours, theirs } : 'conflict'
  return hasAll(before, ours, theirs, ['path', 'mode', 'blob']) ? 'contained' : 'clean'
}

function hasAll(before: Version, ours: Version, theirs: Version, parts: (keyof Version)[]): boolean {
  return parts.every((part) => ours[part] === before[part] || ours[part] === theirs[part])
}

/** Each file's patch, by the blobs that it leads from and to. If git can't give them together, each is asked alone. */
async function patchesOf(git: Git, from: string, to: string, files: string[][]): Promise<[string, string][]> {
  if (files.length === 0) return []
  // These are the settings of git's merge, which marks no file as binary that has no NUL.
  const flags = ['-U1', '--histogram', '--no-indent-heuristic', '--text', '--full-index', ...renames, ...noDrivers]
  try {
    const paths = [...new Set(files.flat())].map(literal)
    const text = await git.remembered(['diff-tree', '-r', ...flags, from, to, '--', ...paths], { encoding: 'latin1' })
    return text.split(/(?<=\n)(?=diff --git )/).map((patch) => [/\nindex (\w+\.\.\w+)/.exec(patch)?.[1] ?? '', patch])
  } catch (error) {
    const patches = otherwise((): [string, string][] => [])(error)
    if (files.length > 1) for (const file of files) patches.push(...(await patchesOf(git, from, to, [file])))
    return patches
  }
}

async function settleContests(git: Git, sides: Sides, contests: Contest[], outcomes: Outcomes): Promise<void> {
  const read = contests
    .filter((contest) => !Object.values(contest).some((version: Version) => isSecretFile(version.path)))
    .slice(0, limits.comparedFiles)
  const patchesFor = async (side: 'ours' | 'theirs'): Promise<Map<string, string>> => {
    const files = read.map((contest) => [contest.before.path, contest[side].path])
    return new Map(await patchesOf(git, sides.forkPoint, sides[side], files))
  }
  const [ourPatches, theirPatches] = [await patchesFor('ours'), await patchesFor('theirs')]
  for (const { before, ours, theirs } of contests) {
    const mine = ourPatches.get(`${before.blob}..${ours.blob}`)
    const other = theirPatches.get(`${before.blob}..${theirs.blob}`)
    if (mine === undefined || other === undefined) outcomes.set(ours.path, 'uncompared')
    else if (mine.includes('\0') || other.includes('\0')) outcomes.set(ours.path, 'conflict')
    else {
      const outcome = mergeEdits(editsOf(mine), editsOf(other))
      const more = outcome === 'contained' && !hasAll(before, ours, theirs, ['path', 'mode'])
      outcomes.set(ours.path, more ? 'clean' : outcome)
    }
  }
}

/** git's built-in ways to merge, which `.gitattributes` can choose. A driver of the repository's counts as plain text. */
async function applyAttributes(git: Git, contests: Contest[], outcomes: Outcomes): Promise<void> {
  const paths = contests.slice(0, limits.comparedFiles).map(({ ours }) => ours.path)
  if (paths.length === 0) return
  const text = await git(['check-attr', '-z', 'merge', '--', ...paths]).catch(otherwise(() => ''))
  for (const [, file = '', way] of text.matchAll(/([^\0]+)\0merge\0([^\0]*)\0/g)) {
    if (outcomes.get(file) === 'contained') continue
    if (way === 'union') outcomes.set(file, 'clean')
    if (way === 'binary' || way === 'unset') outcomes.set(file, 'conflict')
  }
}

/** The new files of `adding` that lie in a folder which `moving`, the changes up to `commit`, renamed as a whole. */
async function leftBehind(git: Git, adding: Change[], moving: Change[], commit: string): Promise<string[]> {
  const left = new Set(
    moving.flatMap((change) => (change.before && isNewPath(change) ? foldersAbove(change.before.path) : [])),
  )
  const files = adding
    .filter(isNewPath)
    .map(pathOf)
    .filter((file) => left.has(folderOf(file)))
  if (files.length === 0) return []
  const folders = [...new Set(files.map(folderOf))].map(literal)
  const kept = fieldsOf(
    await git.remembered(['ls-tree', '-z', '-d', '-t', '--name-only', '--full-tree', commit, ...folders]),
  )
  return files.filter((file) => !kept.includes(folderOf(file)))
}

/** The new files of `adding` that stand where the other side needs a folder. */
function inTheWay(adding: Change[], other: Change[]): string[] {
  const folders = new Set(other.filter(isNewPath).flatMap((change) => foldersAbove(pathOf(change))))
  return adding
    .filter(isNewPath)
    .map(pathOf)
    .filter((file) => folders.has(file))
}

export async function tryMerge(git: Git, sides: Sides): Promise<Outcomes> {
  const ours = await changesBetween(git, sides.forkPoint, sides.ours)
  const theirs = ours.length === 0 ? [] : await changesBetween(git, sides.forkPoint, sides.theirs)
  const byOldPath = new Map(theirs.map((change) => [change.before?.path, change]))
  const byNewPath = new Map(theirs.filter(isNewPath).map((change) => [pathOf(change), change]))
  const outcomes: Outcomes = new Map()
  const contests: Contest[] = []
  for (const change of ours) {
    const { before, after } = change
    const sameFile = before && byOldPath.get(before.path)
    const samePath = byNewPath.get(pathOf(change))
    let outcome: Outcome | Contest = 'clean'
    if (before && sameFile) outcome = ofTwoChanges(before, after, sameFile.after)
    if (after && samePath?.after && samePath !== sameFile && outcome !== 'conflict')
      outcome = ofTwoNew(after, samePath.after)
    if (typeof outcome === 'string') outcomes.set(pathOf(change), outcome)
    else contests.push(outcome)
  }
  await settleContests(git, sides, contests, outcomes)
  await applyAttributes(git, contests, outcomes)
  const misplaced = [
    ...inTheWay(ours, theirs),
    ...inTheWay(theirs, ours),
    ...(await leftBehind(git, ours, theirs, sides.theirs)),
    ...(await leftBehind(git, theirs, ours, sides.ours)),
  ]
  for (const file of misplaced) outcomes.set(file, 'conflict')
  return outcomes
}
