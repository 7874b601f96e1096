/** Brings the facts of one repository's work up to date where no commit of it has moved, with no new comparison. */
import type { GitFacts } from '../../../shared/work.ts'
import { isSame } from '../../unchanged.ts'
import { limits } from '../limits.ts'
import { type Clone, openClone } from './clone.ts'
import { fieldsOf, type Git, otherwise } from './commands.ts'
import { fetchedAt, ownUnsaved, pushesUnseen, type Reading, withUnsaved } from './facts.ts'
import { footingOf, refNames } from './finding.ts'
import { refsOf } from './history.ts'
import type { Access } from './worktree.ts'

/** Which worktrees are read again: all, or those that held something unsaved, which a reset may have taken away. */
export type Worktrees = 'all' | 'unsaved'

/** The worktrees of a clone share its refs and remotes, so one answer serves them all. */
function askingOnce(git: Git): Git {
  const answers = new Map<string, Promise<string>>()
  function run(...call: Parameters<Git>): Promise<string> {
    const key = JSON.stringify(call)
    const answer = answers.get(key) ?? git(...call)
    answers.set(key, answer)
    return answer
  }
  return Object.assign(run, { remembered: run })
}

/** Any remote ref may take in a commit or let it go, not only the branch's own. */
async function isPushedAsBefore({ git, remote }: Clone, { facts }: Reading, heads: string[]): Promise<boolean> {
  const { commits, branch } = facts
  if (remote === null || commits.length === 0) return true
  if (commits.length >= limits.commits || branch === null) return false
  const unpushed = new Set(fieldsOf(await git(['rev-list', ...heads, '--not', '--remotes', '--']), '\n'))
  const count = commits.filter(({ sha }) => unpushed.has(sha)).length
  const isUnknown = count > 0 && branch !== facts.base.name && (await pushesUnseen(git, branch))
  return facts.unpushed === (isUnknown ? null : count)
}

async function isStanding({ gitIn }: Access, root: string, gitFolder: string): Promise<boolean> {
  const place = await gitIn(root)(['rev-parse', '--show-toplevel', '--absolute-git-dir'])
  return place.replace(/(?:\/worktrees\/[^/]+)?\n$/, '') === `${root}\n${gitFolder}`
}

/** The readings are of one `gitFolder`. Null stands for one that must be read anew. */
export function refresher(
  access: Access,
  readings: Reading[],
  worktrees: Worktrees,
  lookedAt: number,
): (reading: Reading) => Promise<GitFacts | null> {
  const shared = askingOnce(access.gitIn(readings[0]?.facts.gitFolder ?? ''))
  const names = [...new Set(readings.flatMap(({ clone, query }) => refNames(clone, query)))]
  const heads = [...new Set(readings.map(({ facts }) => facts.head))]

  async function refresh(reading: Reading): Promise<GitFacts | null> {
    const { query, base, work, facts } = reading
    const clone = await openClone(() => shared, reading.clone)
    if (!isSame(footingOf(clone, query, await refsOf(shared, names)), reading.footing)) return null
    if (!(await isPushedAsBefore(clone, reading, heads))) return null
    const fresh = { ...facts, base: { ...facts.base, fetchedAt: await fetchedAt(access, clone, base) } }
    const { worktree: root, gitFolder, uncommitted, untracked } = facts
    if (worktrees === 'unsaved' && uncommitted.length + untracked.length === 0) return fresh
    if (root !== null && !(await isStanding(access, root, gitFolder))) return null
    const unsaved = await ownUnsaved(access, root, work)
    const onBase = facts.branch === base.name
    return { ...fresh, ...(await withUnsaved(access, reading.clone.git, work, root, unsaved, onBase)), lookedAt }
  }

  // A whole reading finds a folder that has moved, or names the fault.
  return (reading) => refresh(reading).catch(otherwise(() => null))
}
