/** Work, as the user decides about it: one branch of one repository, with every session that worked on it. */
import type { Caveat } from './audit.ts'
import type { DoneWhen } from './done-when.ts'
import type { Verdict } from './vocabulary.ts'

export const blockerCodes = [
  'contradicted',
  'unproven',
  'run-failed',
  'uncommitted',
  'untracked',
  'unpushed',
  'secret-file',
  'conflicts',
  'ci-failed',
  'changes-requested',
] as const

export interface Blocker {
  code: (typeof blockerCodes)[number]
  /** One sentence that says what is wrong. */
  why: string
  /** One sentence that says what would mend it, worded so that it can be sent to the agent. */
  remedy: string
  /** The failing job or the review. */
  url?: string
}

export interface ChangedFile {
  path: string
  added: number
  removed: number
  change: 'added' | 'edited' | 'deleted' | 'renamed' | 'untracked'
  /** The path before a rename. */
  from?: string
  binary?: true
}

/** What is known of one piece of work, by which git finds it. */
export interface WorkQuery {
  /** Folders in its repository, the likeliest first: where it was done, then the main checkout. Some may be gone. */
  folders: string[]
  /** Null on a detached HEAD. */
  branch: string | null
  /** Commits that it made, whole or shortened. They find it again once its branch is renamed or deleted. */
  commits: string[]
  /** When its sessions ran a commit that printed no id, on the machine's clock. They count on the base branch itself. */
  quietCommits?: { from: number; until: number }[]
  /** The branch that it goes into, where that is known, as of a pull request. Otherwise the default branch. */
  base?: string
  /** Absolute paths that its sessions edited. On the base branch itself, only these and `commits` are its own. */
  edited?: string[]
  /** When sessions that show no change ran commands. Git then finds the work only by a change of that time that `counts`. */
  onlyIfChanged?: { spans: { from: number; until: number }[]; counts: (path: string) => boolean }
  /** Lets commits be marked `onlyDocuments`. */
  isDocument?: (path: string) => boolean
}

/** What git says of one piece of work, on one machine. Times are on that machine's clock. */
export interface GitFacts {
  /** The `.git` folder that all worktrees of the clone share. It serves as one of a `WorkQuery`'s folders too. */
  gitFolder: string
  /** The branch as it is named now. It is `base.name` for work straight on the base, and null if no branch has the work. */
  branch: string | null
  /** The newest commit of the work. It is the base's own where nothing was committed. */
  head: string
  /** Where the remote had the branch when last heard from, if not at `head`. */
  pushedHead?: string
  /** The id of the head's tree. */
  tree?: string
  /** `fetchedAt` is when this clone last heard from the remote, if it ever did. */
  base: { name: string; commit: string; forkPoint: string; fetchedAt: number | null }
  /** The work's own commits, newest first. */
  commits: { sha: string; at: number; subject: string; onlyDocuments?: true; secretFiles?: string[] }[]
  /** Against the fork point, with what is not committed yet. */
  files: ChangedFile[]
  /** The folder that has the work checked out. Null once its worktree is gone. */
  worktree: string | null
  uncommitted: string[]
  untracked: string[]
  /** Commits that no remote has. Null without a remote, or where the clone keeps no track of the pushed branch. */
  unpushed: number | null
  /** Files that would conflict with the base. */
  conflicts: string[]
  /** Files that the base changed too, and that could not be compared, as in a partial clone. They may conflict. */
  uncompared?: string[]
  /** The base holds all of its commits, also after a squash or a rebase. */
  merged: boolean
  lookedAt: number
}

/** What the code host says of one branch. */
export interface HostFacts {
  /** The branch's newest commit on the server. Null if the server has no such branch. */
  head: string | null
  pullRequest: {
    number: number
    url: string
    state: 'open' | 'merged' | 'closed'
    head: string
    base: string
    /** Marked as work in progress. */
    draft: boolean
    /** False is a conflict. Null while the server is working it out, and for a draft, of which it does not say. */
    mergeable: boolean | null
  } | null
  /** For `commit` only. Null if no CI reported on it. */
  ci: {
    commit: string
    /** `expected` is a new commit with no status yet, where commits like it have one. */
    state: 'passed' | 'failed' | 'pending' | 'expected' | 'no-answer'
    /** A pass includes tests or a run, and so proves the commit. */
    proves: boolean
    failed: { name: string; url: string | null }[]
    /** When it last reported, or last failed, on the server's clock. While it is expected, when the wait began. */
    at: number
  } | null
  /** Each reviewer's standing review. It is `stale` if the changes are no longer those that were reviewed. */
  reviews: {
    by: string
    state: 'approved' | 'changes-requested'
    commit: string
    stale: boolean
    text: string
    url: string
  }[]
  comments: { by: string; text: string; url: string; at: number; path?: string; line?: number }[]
}

export function awaitsCi(ci: HostFacts['ci'] | undefined): boolean {
  return ci?.state === 'pending' || ci?.state === 'expected'
}

/** The requests for changes that no push has answered. */
export function objectionsOf(host: HostFacts | null): HostFacts['reviews'] {
  return host?.reviews.filter(({ state, stale }) => state === 'changes-requested' && !stale) ?? []
}

/** Changes were asked for and others were pushed since, so the next step is the reviewer's. */
export function awaitsReviewer(host: HostFacts | null): boolean {
  return objectionsOf(host).length === 0 && (host?.reviews.some(({ state }) => state === 'changes-requested') ?? false)
}

/** Both are null without a code host. */
export interface HostAnswer {
  /** The last that were seen. */
  facts: HostFacts | null
  /** Why there are no current facts: the server has not answered yet, can't be reached, or refuses. */
  unseen: string | null
}

export type WorkState = 'working' | 'waiting' | 'ready' | 'needs-round' | 'unknown'

export interface WorkItem {
  /** Short, and the same after a restart, a new commit and the renaming of a machine. */
  id: string
  repository: string
  branch: string | null
  /** Where the newest of the work is. */
  machine: string
  /** The issue's, or else the session's. Transcript text. */
  title: string | null
  issue: { number: number; url: string } | null
  /** Oldest first. `agentId` is an `AgentView`'s id, though the session may no longer be listed. */
  sessions: { agentId: string; sessionId: string; lastActivityAt: number }[]
  state: WorkState
  /** Why the state is `unknown`. */
  unseen: string | null
  blockers: Blocker[]
  /** Of the newest claim. */
  verdict: Verdict | null
  /** The user checked the newest claim by hand, which stands in for a proof. */
  checkedByHand?: true
  caveats: Caveat[]
  /** The user's own check. The work is never ready while one of its sessions' is not met. */
  doneWhen?: DoneWhen
  /** Other open work on the same files. */
  overlaps: { work: string; files: string[] }[]
  /** The last that was seen. Null until git has answered. */
  git: GitFacts | null
  /** Null without a code host. */
  host: HostFacts | null
  /** When a session last worked on it, on the observer's clock. */
  updatedAt: number
  /** Set where a snapshot has cut its lists short. The request `workItem` gives the whole, and `version` names it. */
  whole?: { version: string; files: number; commits: number; overlaps: number; added: number; removed: number }
}

/** One file of a work item's diff. Its text is masked. */
export type FileDiff = { path: string } & (
  | { patch: string }
  /** Why it is not shown, such as its size or that it is a file of secrets. */
  | { withheld: string }
)

export interface LineComment {
  path: string
  line: number
  side: 'old' | 'new'
  /** The line that it is about. */
  code: string
  text: string
}
