/** Groups what sessions contributed into pieces of work: a branch of a repository, or one session on the default branch. */
import { createHash } from 'node:crypto'
import type { GitFacts, HostFacts, WorkQuery } from '../../shared/work.ts'
import { isProse, isWork } from '../audit/read/files.ts'
import type { Contribution } from './contribution.ts'

export interface Piece {
  id: string
  branch: string | null
  /** Oldest first. */
  contributions: Contribution[]
  /** The last that changed something, or else the last that ran a command. Git is asked on its machine. */
  newest: Contribution
  /** When a session last worked on it, on the observer's clock. */
  updatedAt: number
  /** It is one session's, on the default branch or a detached HEAD. */
  alone: boolean
  /** Earlier work under this name was merged. */
  reopened: boolean
}

/** What earlier looks have shown, by the ids of pieces. */
export interface Past {
  /** The `updatedAt` of each piece when it left. The sessions up to then are no part of later work under its name. */
  mergedUntil: ReadonlyMap<string, number>
  /** Those whose branch git found to be the default one. */
  bases: ReadonlySet<string>
}

const usualBase = /^(?:main|master|trunk)$/

const idOf = (...parts: (string | null)[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8)

/** When a session last changed something, or else may have, on the observer's clock. */
export function changedAtOf({ lastActivityAt, until, changedAt }: Contribution): number {
  return lastActivityAt - until + (changedAt ?? until)
}

export function piecesOf(contributions: Iterable<Contribution>, { mergedUntil, bases }: Past): Piece[] {
  const groups = Map.groupBy(contributions, ({ repository, branch, sessionId }) => {
    const id = idOf(repository.key, branch)
    const isAlone = branch === null || usualBase.test(branch) || bases.has(id)
    return isAlone ? idOf(repository.key, branch, sessionId) : id
  })
  return [...groups].flatMap(([id, all]) => {
    const since = mergedUntil.get(id)
    const open = all
      .filter(({ lastActivityAt }) => since === undefined || lastActivityAt > since)
      .toSorted((a, b) => a.lastActivityAt - b.lastActivityAt)
    const changers = open.filter((each) => each.changedAt !== null).toSorted((a, b) => changedAtOf(a) - changedAtOf(b))
    // What changes in the checkout of the default branch may be anyone's.
    const isOwnPlace = ({ repository, branch, folders }: Contribution): boolean =>
      branch === null ? folders.length > 1 : id === idOf(repository.key, branch)
    const newest = changers.at(-1) ?? open.findLast((each) => each.ran?.length && isOwnPlace(each))
    if (!newest) return []
    const updatedAt = Math.max(...open.map(({ lastActivityAt }) => lastActivityAt))
    return {
      id,
      branch: newest.branch,
      contributions: open,
      newest,
      updatedAt,
      alone: id !== idOf(newest.repository.key, newest.branch),
      reopened: since !== undefined,
    }
  })
}

/** `last` is what git said before, which finds the work again once its worktree or its branch is gone. */
export function queryOf(piece: Piece, last: GitFacts | null, host: HostFacts | null = null): WorkQuery {
  const newestFirst = [...new Set([piece.newest, ...piece.contributions.toReversed()])]
  const here = newestFirst.filter(({ machineId }) => machineId === piece.newest.machineId)
  const made = newestFirst.flatMap(({ commits }) => commits.toReversed().flatMap(({ sha }) => sha ?? []))
  const base = host?.pullRequest?.state === 'open' ? host.pullRequest.base : undefined
  return {
    folders: [...new Set([...here.flatMap(({ folders }) => folders), ...(last ? [last.gitFolder] : [])])],
    branch: piece.branch,
    commits: [...new Set([...made, ...(last?.commits.map(({ sha }) => sha) ?? [])])],
    quietCommits: here.flatMap(({ commits }) => commits.filter(({ sha }) => sha === null)),
    edited: [...new Set(here.flatMap(({ edited }) => edited))],
    ...(piece.newest.changedAt === null &&
      !last && {
        onlyIfChanged: {
          spans: here.flatMap(({ ran = [] }) => ran),
          counts: (path: string) => isWork(path) || isProse(path),
        },
      }),
    isDocument: isProse,
    ...(base !== undefined && { base }),
  }
}
