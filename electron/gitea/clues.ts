/** Folds a session's events into what ties it to an issue. Plain JSON of bounded size, with no transcript text. */
import type { SessionEvent } from '../../shared/events.ts'
import { detached, excerpt } from '../../shared/excerpt.ts'
import { actionsOf } from '../audit/read/commands/actions.ts'
import { mentionInPrompt, mentionsInMessage, type Mention } from './mentions.ts'

export interface Clue extends Mention {
  via: 'prompt' | 'commit' | 'pull-request'
  at: number
}

/** A merge, a rebase or the like. It is `checked` if its command goes on to run a check. */
interface Merge {
  from: number
  checked: boolean
  pulls: boolean
}

export interface Clues {
  remote: string | null
  /** The branches that the session has been on, each with the time at which it got there. Newest last. */
  branches: { name: string; at: number }[]
  /** Newest last. */
  mentions: Clue[]
  /** The session's own commits: when each command began and ended, and the branch and the start of the hash, which a quiet one omits. */
  commits: { sha: string | null; branch?: string; from: number; until: number }[]
  merges?: (Merge & { until: number })[]
  /** Commands whose outcome is awaited, with the issue that each names in a commit message. */
  calls: { callId: string; commit: Mention | null; commitsAt: number | null; opensPull: boolean; merge?: Merge }[]
  /** The length of the numbered list in the agent's latest words: "fix #2" may mean its second item. */
  listed: number
  startedAt: number | null
  lastAt: number
}

const most = 8
const gitCommand = /\bgit\b[^\n;&|]{0,200}?\s(?:commit|checkout|switch|push)\b/
const commitCommand = /\bgit\b[^\n;&|]{0,200}?\scommit\b/
const mergeCommand = /\bgit(?: -[cC] \S+)* (merge|rebase|cherry-pick|revert|am|pull)(?![\w-])/g
const pullCommand = /\b(?:tea|fj)\s+(?:pr|pulls?)\s+(?:create|c)\b|\bgit\b[^\n;&|]{0,200}?\spush\b/

export function emptyClues(): Clues {
  return { remote: null, branches: [], mentions: [], commits: [], calls: [], listed: 0, startedAt: null, lastAt: 0 }
}

export function noteClue(clues: Clues, event: SessionEvent): void {
  if (event.at > 0) clues.startedAt ??= event.at
  clues.lastAt = Math.max(clues.lastAt, event.at)
  if (event.type === 'details') {
    const { branch, remote, pullRequestUrl } = event.details
    if (remote) clues.remote = detached(remote.replace(/^(https?:\/\/)[^/]*@/i, '$1').slice(0, 500))
    if (branch) noteBranch(clues, branch)
    if (pullRequestUrl) notePull(clues, pullRequestUrl)
  } else if (event.type === 'prompt') {
    noteMention(clues, 'prompt', mentionInPrompt(event.text, clues.listed))
    clues.listed = 0
  } else if (event.type === 'text') {
    clues.listed = event.text.slice(0, 20_000).match(/^[ #*]{0,6}\d{1,2}[.)][ *]/gm)?.length ?? 0
  } else if (event.type === 'tool-start' && event.tool.kind === 'shell') {
    noteCommand(clues, event.callId, event.tool.command.slice(0, 8000))
  } else if (event.type === 'tool-end') noteOutcome(clues, event)
}

function noteCommand(clues: Clues, callId: string, command: string): void {
  const opensPull = pullCommand.test(command)
  const merging = [...command.matchAll(mergeCommand)].at(-1)
  if (!opensPull && !merging && !gitCommand.test(command)) return
  const merge = merging && {
    from: clues.lastAt,
    checked: actionsOf(command.slice(merging.index), [], false).some(({ kind }) => kind === 'check'),
    pulls: merging[1] === 'pull',
  }
  const start = command.search(commitCommand)
  const [commit = null] = start < 0 ? [] : mentionsInMessage(command.slice(start).replaceAll('\\n', '\n'))
  const commitsAt = start < 0 ? null : clues.lastAt
  clues.calls = [
    ...clues.calls,
    { callId: detached(callId), commit, commitsAt, opensPull, ...(merge && { merge }) },
  ].slice(-most)
}

function noteOutcome(clues: Clues, { callId, result }: SessionEvent & { type: 'tool-end' }): void {
  const call = clues.calls.find((open) => open.callId === callId)
  if (!call) return
  clues.calls = clues.calls.filter((open) => open !== call)
  if (call.merge && result.outcome !== 'refused')
    clues.merges = [...(clues.merges ?? []), { ...call.merge, until: clues.lastAt }].slice(-most)
  const output = `${result.output.slice(0, 4000)}\n${result.output.slice(-4000)}`
  const branch = /^Switched to (?:a new |and reset )?branch '(\S+)'/m.exec(output)?.[1]
  if (branch) noteBranch(clues, branch)
  const hashes = output.matchAll(/^\[\S{1,200} (?:\(root-commit\) )?([\da-f]{7,40})\] /gm)
  const shas = [...new Set(hashes.map(([, hash = '']) => detached(hash)))]
  const { commitsAt: from } = call
  if (from !== null) {
    const on = /^\[(\S{1,200}) (?:\(root-commit\) )?[\da-f]{7,40}\] /m.exec(output)?.[1]
    const shared = { ...(on && { branch: excerpt(on, 255) }), from, until: clues.lastAt }
    const made = (shas.length > 0 ? shas : [null]).map((sha) => ({ sha, ...shared }))
    clues.commits = [...clues.commits, ...made].slice(-most)
  }
  if (shas.length > 0 || result.outcome === 'ok') noteMention(clues, 'commit', call.commit)
  // Gitea answers a push with the address of the branch's pull request.
  const pull = call.opensPull ? /https?:\/\/\S{1,500}\/pulls\/\d+\b/.exec(output)?.[0] : undefined
  if (pull) notePull(clues, pull)
}

function noteBranch(clues: Clues, branch: string): void {
  const name = excerpt(branch, 255)
  if (name === 'HEAD' || name === clues.branches.at(-1)?.name) return
  clues.branches = [...clues.branches.filter((old) => old.name !== name), { name, at: clues.lastAt }].slice(-most)
}

function notePull(clues: Clues, url: string): void {
  const [mention] = mentionsInMessage(url)
  if (mention) noteMention(clues, 'pull-request', { ...mention, strength: 'clear' })
}

function noteMention(clues: Clues, via: Clue['via'], mention: Mention | null): void {
  if (!mention) return
  const { number, place, strength } = mention
  const others = clues.mentions.filter(
    (old) => old.number !== number || old.place !== place || old.strength !== strength,
  )
  // Passing numbers are many, and must not push out the one that named the work.
  const weakest = others.findIndex((old) => old.strength === 'passing')
  if (others.length >= most) others.splice(Math.max(0, weakest), 1)
  clues.mentions = [...others, { ...mention, via, at: clues.lastAt }]
}
