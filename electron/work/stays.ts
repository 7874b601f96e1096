/** Shares out a session's edits and commits among the branches that it was on. */
import { posix } from 'node:path'
import type { Ledger } from '../audit/read/ledger.ts'
import type { Clues } from '../gitea/clues.ts'
import type { LoadedSession } from '../sessions/open.ts'

/** A session's time on one branch. What it said between `from` and `until` is about this branch. */
export interface Stay {
  branch: string | null
  from: number
  until: number
  /** When it went to another branch. */
  leftAt: number
  /** When each command began and ended. A quiet commit prints no hash. */
  commits: { sha: string | null; from: number; until: number }[]
  /** Absolute paths, and the time of each edit. */
  edited: Set<string>
  editTimes: number[]
}

interface Edits {
  commit: Clues['commits'][number] | undefined
  files: Set<string>
  times: number[]
}

/** `checkedOut` stands in for the branch of an agent that records none. */
export function staysOf({ root, children }: LoadedSession, cwd: string, checkedOut: string | null): Stay[] {
  const members = [root, ...children]
  const { branches } = root.clues
  const commits = members.flatMap(({ clues }) => clues.commits).toSorted((a, b) => a.until - b.until)
  // A commit's output names its branch, which also tells of a quiet switch and of a worktree that the agent made.
  const sightings = [
    ...branches,
    ...commits.flatMap(({ branch, until }) => (branch ? { name: branch, at: until } : [])),
  ]
  sightings.sort((a, b) => a.at - b.at)
  const branchAt = (time: number): string | null =>
    (sightings.findLast(({ at }) => at <= time) ?? sightings[0])?.name ?? checkedOut

  const stays = new Map<string | null, Stay>()
  const stayOn = (branch: string | null): Stay => {
    const last = sightings.findLastIndex(({ name }) => name === branch)
    const until = sightings[last + 1]?.at ?? Infinity
    const stay = stays.get(branch) ?? {
      branch,
      from: 0,
      until,
      leftAt: until,
      commits: [],
      edited: new Set(),
      editTimes: [],
    }
    stays.set(branch, stay)
    return stay
  }
  for (const { sha, from, until, branch } of commits)
    stayOn(branch ?? branchAt(from)).commits.push({ sha, from, until })
  for (const { ledger } of members) {
    // An edit that is not committed goes along to the next branch.
    for (const { commit, files, times } of editsByCommit(ledger, commits)) {
      const stay = stayOn(commit ? (commit.branch ?? branchAt(commit.from)) : branchAt(Infinity))
      for (const file of files) stay.edited.add(posix.resolve(ledger.cwd ?? cwd, file))
      stay.editTimes = stay.editTimes.concat(times)
    }
  }
  // A switch is often seen late, or made after the first edits for the next branch.
  for (const stay of stays.values()) {
    const committedAt = stay.commits.at(-1)?.until ?? Infinity
    for (const other of stays.values())
      for (const at of other === stay ? [] : other.editTimes)
        if (at > committedAt && at < stay.leftAt) stay.until = stay.leftAt = at
  }
  // Going back to the default branch after the work leaves the last words with the work.
  const worked = [...stays.values()].sort((a, b) => a.until - b.until)
  const last = worked.at(-1)
  if (!last) return [stayOn(branchAt(Infinity))]
  last.until = Infinity
  return worked.map((stay, index) => ({ ...stay, from: worked[index - 1]?.until ?? 0 }))
}

/** Groups edits by the first of the `commits` that ended after them. Both are oldest first. */
function editsByCommit({ turns }: Ledger, commits: Clues['commits']): Edits[] {
  const groups: Edits[] = []
  let next = 0
  for (const { steps } of turns)
    for (const step of steps) {
      if (step.kind !== 'edit' || (step.files.length === 0 && !step.minorFiles?.length)) continue
      while ((commits[next]?.until ?? Infinity) < step.at) next++
      let group = groups.at(-1)
      if (!group || group.commit !== commits[next])
        groups.push((group = { commit: commits[next], files: new Set(), times: [] }))
      for (const file of step.files) group.files.add(file)
      for (const file of step.minorFiles ?? []) group.files.add(file)
      group.times.push(step.at)
    }
  return groups
}
