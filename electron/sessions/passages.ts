/** Folds what History searches: a session's prompts and replies, and what it edited, ran and committed. Masked and bounded. */
import type { Position, SessionEvent } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { PassageKind } from '../../shared/history.ts'

export interface Passage {
  kind: PassageKind
  text: string
  place: Position | null
}

export interface TurnPassages {
  /** The source in which the turn starts. */
  source: string
  passages: (Pick<Passage, 'kind' | 'text'> & Pick<Position, 'line' | 'offset'> & { source?: string })[]
}

export interface PassageTally {
  /** The characters kept so far. */
  kept: Partial<Record<PassageKind, number>>
  /** The latest call that runs `git commit`. */
  committing: string | null
}

/** In characters. Once a source has `plenty` of a kind, only the start of each is kept, and at twice that none. */
const bounds = {
  prompt: { longest: 4000, plenty: 100_000 },
  reply: { longest: 4000, plenty: 150_000 },
  command: { longest: 400, plenty: 75_000 },
  file: { longest: 400, plenty: 75_000 },
  commit: { longest: 160, plenty: 50_000 },
}
const startLength = 160

/** Git prints `[main 1a2b3c4] Subject` for each commit that it makes. */
const madeCommit = /^\[[^\]\n]{1,200} ([\da-f]{7,64})\]( .*)/gm
/** After a quiet commit, the id is the first that `git log` or `git rev-parse` shows. */
const shownCommit = /^(?:commit )?([\da-f]{7,64})\b(.*)/m
/** A push names the newest commit that it sent. */
const pushedCommit = /^To \S+\n[ +]+[\da-f]{7,64}\.{2,3}([\da-f]{7,64})( .*)/gm

export function notePassages(turn: TurnPassages, tally: PassageTally, event: SessionEvent): void {
  const { source, line, offset } = event.position
  const keep = (kind: keyof typeof bounds, whole: string): void => {
    const { longest, plenty } = bounds[kind]
    const kept = tally.kept[kind] ?? 0
    if (kept >= 2 * plenty) return
    const text = excerpt(whole, kept < plenty ? longest : startLength)
    if (text === '' || turn.passages.some((each) => each.text === text && each.kind === kind)) return
    // Very short ones count for more, which also bounds their number.
    tally.kept[kind] = kept + Math.max(text.length, 40)
    turn.passages.push({ kind, text, line, offset, ...(source !== turn.source && { source }) })
  }
  const body = event.type === 'relayed' ? event.event : event
  if (body.type === 'prompt') keep('prompt', body.text)
  else if (body.type === 'text') keep('reply', body.text)
  else if (body.type === 'tool-start') {
    const { tool } = body
    if (tool.kind === 'edit') for (const { path } of tool.files) keep('file', path)
    if (tool.kind !== 'shell') return
    keep('command', tool.command)
    if (/\bgit\b.{0,200} commit\b/.test(tool.command)) tally.committing = body.callId
  } else if (body.type === 'tool-end') {
    const { output, outcome, changedFiles = [] } = body.result
    for (const path of changedFiles) keep('file', path)
    const made = [...output.matchAll(madeCommit)]
    const shown = made.length === 0 && outcome === 'ok' && body.callId === tally.committing && shownCommit.exec(output)
    for (const [, id, subject] of shown ? [shown] : made) keep('commit', `${id}${subject}`)
    for (const [, id, branches] of output.matchAll(pushedCommit)) keep('commit', `${id}${branches}`)
  }
}

export function passagesIn(turn: TurnPassages): Passage[] {
  return turn.passages.map(({ kind, text, source = turn.source, line, offset }) => ({
    kind,
    text,
    place: { source, line, offset },
  }))
}
