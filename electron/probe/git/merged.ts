/** Whether a base has taken in a piece of work, under its own commits or others. */
import { changesBetween, changesByCommit, pathOf } from './changes.ts'
import { type Git, literal, otherwise } from './commands.ts'
import { forkPointOf } from './history.ts'
import { type Sides, tryMerge } from './merging.ts'

/** So many of the work's files are enough to pick out the base's commits that may have squashed it. */
const sampledFiles = 50
const triedCommits = 8

async function addsNothing(git: Git, sides: Sides): Promise<boolean> {
  const outcomes = [...(await tryMerge(git, sides)).values()]
  return outcomes.length > 0 && outcomes.every((outcome) => outcome === 'contained')
}

/** The base's commits by which it had touched all of the work's files, those that left them most alike first. */
async function likelySquashes(git: Git, { forkPoint, ours, theirs }: Sides): Promise<string[]> {
  const changes = (await changesBetween(git, forkPoint, ours)).slice(0, sampledFiles)
  if (changes.length === 0) return []
  const flags = ['--reverse', '--topo-order', '--full-history']
  const paths = changes.map(pathOf).map(literal)
  const log = await changesByCommit(git, [...flags, `${forkPoint}..${theirs}`, '--', ...paths])
  const blobs = new Map<string, string | undefined>()
  const found: { sha: string; alike: number; touched: number }[] = []
  for (const [sha, made] of log) {
    for (const change of made) blobs.set(pathOf(change), change.after?.blob)
    if (!changes.every((change) => blobs.has(pathOf(change)))) continue
    const alike = changes.filter((change) => blobs.get(pathOf(change)) === change.after?.blob).length
    found.push({ sha, alike, touched: made.length })
  }
  return found.sort((a, b) => b.alike - a.alike || b.touched - a.touched).map(({ sha }) => sha)
}

async function wasRebased(git: Git, { ours, theirs }: Sides): Promise<boolean> {
  const flags = ['--cherry-mark', '--right-only', '--no-merges']
  const marks = await git.remembered(['rev-list', ...flags, `${theirs}...${ours}`, '--']).catch(otherwise(() => ''))
  return marks.includes('=') && !marks.includes('+')
}

export async function isMerged(git: Git, head: string, base: string): Promise<boolean> {
  const forkPoint = await forkPointOf(git, head, base)
  if (forkPoint === head) return true
  if (forkPoint === null || forkPoint === base) return false
  const sides = { forkPoint, ours: head, theirs: base }
  if (await addsNothing(git, sides)) return true
  // The base may have changed the same lines again since.
  const squashes = await likelySquashes(git, sides)
  for (const theirs of squashes.slice(0, triedCommits)) if (await addsNothing(git, { ...sides, theirs })) return true
  return squashes.length > 0 && wasRebased(git, sides)
}
