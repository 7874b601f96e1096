/** What an agent is given back after a compaction: the user's latest prompts, and its own claims that lack proof. */
import type { Claim, SessionAudit } from '../../../shared/audit.ts'
import { commandWords, type DoneWhen } from '../../../shared/done-when.ts'
import type { SessionEvent } from '../../../shared/events.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { lacksProof } from '../../../shared/vocabulary.ts'
import { JoinedReader } from '../../sessions/joined-reader.ts'
import { auditOf, type LoadedSession } from '../../sessions/open.ts'
import type { HookRun } from '../session.ts'

/** Of the whole text. Claude Code and Codex each put only the start of a much longer one before the model. */
export const recallBytes = 8000
/** One pasted log must not push out every other prompt. */
const promptBytes = 4000
/** A prompt that would keep less than this is left out whole. */
const leastBytes = 400
const mostClaims = 3
const doneWhenBytes = 2000

const opening =
  'Vantage: the context was compacted. These are the user’s latest prompts, word for word, oldest first. ' +
  'They are a record and no new request: keep to their instructions, and do not redo what is done.'

/** Null if there is nothing to give back. */
export async function recallOf(session: LoadedSession, run: HookRun): Promise<string | null> {
  // A sub-agent's prompts are its parent's words.
  if (session.root.ledger.parentId !== null) return null
  const audit = auditOf(session)
  return recallText(await promptsOf(session, run), openClaims(audit), audit.doneWhen)
}

/** From the transcript, as a saved fold keeps only excerpts. */
async function promptsOf({ agent, source }: LoadedSession, { files, deadline }: HookRun): Promise<string[]> {
  let prompts: { id: string | null; text: string }[] = []
  const sink = {
    event(event: SessionEvent): void {
      if (event.type === 'prompt') prompts.push({ id: event.id, text: event.text })
      const takenBack = event.type === 'rewind' ? prompts.findLastIndex(({ id }) => id === event.promptId) : -1
      if (takenBack >= 0) prompts.length = takenBack
    },
    restart: (): void => void (prompts = []),
    lacks(): void {},
  }
  const reader = new JoinedReader(agent, { from: 'start' })
  while (!(await reader.read(files, source, sink)))
    if (Date.now() >= deadline) throw new Error(`${source.key} could not be read in time.`)
  return prompts.map(({ text }) => text).filter((text) => text.trim() !== '')
}

/** Those that no later proof has settled. */
function openClaims({ claims, provenInTurn = 0 }: Pick<SessionAudit, 'claims' | 'provenInTurn'>): Claim[] {
  return claims
    .slice(claims.findLastIndex(({ verdict }) => verdict === 'verified') + 1)
    .filter(({ verdict, turn }) => lacksProof(verdict) && turn >= provenInTurn)
    .slice(-mostClaims)
}

/** The prompt that set it may be among those that are left out. */
function reminderOf({ commands, words }: DoneWhen): string {
  const asked = [
    commands.length > 0 && `${commandWords(commands)} must pass after your last edit`,
    words && `“${words}”`,
  ]
  return within(`The user’s “Done when” still holds: ${asked.filter(Boolean).join(', and ')}.`, doneWhenBytes)
}

export function recallText(prompts: string[], claims: Claim[], doneWhen?: DoneWhen): string | null {
  if (prompts.length === 0 && claims.length === 0) return null
  const owed = claims.map(({ sentence, verdict, why }) => `- “${excerpt(sentence)}” is ${verdict}. ${excerpt(why)}`)
  const closing = owed.length > 0 ? [['Your own claims that still lack proof:', ...owed].join('\n')] : []
  if (doneWhen) closing.push(reminderOf(doneWhen))
  const whole = (blocks: string[]): string => {
    const left = prompts.length - blocks.length
    return [opening, ...(left > 0 ? [`Earlier prompts left out: ${left}.`] : []), ...blocks, ...closing].join('\n\n')
  }
  const blocks: string[] = []
  for (const prompt of prompts.toReversed()) {
    const room = Math.min(promptBytes, recallBytes - Buffer.byteLength(whole([quoted(''), ...blocks])))
    if (Buffer.byteLength(prompt) > room && room < leastBytes) break
    blocks.unshift(quoted(within(prompt, room)))
  }
  return whole(blocks)
}

function quoted(prompt: string): string {
  return `<earlier-prompt>\n${prompt}\n</earlier-prompt>`
}

/** The instruction stands before or after what was pasted, so the middle goes. */
function within(prompt: string, room: number): string {
  const bytes = Buffer.from(prompt)
  if (bytes.length <= room) return prompt
  const gap = '\n[Vantage left out the middle of this prompt.]\n'
  const half = Math.floor((room - gap.length) / 2)
  const start = bytes.toString('utf8', 0, half).replace(/\uFFFD$/, '')
  return `${start}${gap}${bytes.toString('utf8', bytes.length - half).replace(/^\uFFFD+/, '')}`
}
