/** What the stop gate is given by an agent, how often it blocks, and what it says. */
import type { Claim } from '../../shared/audit.ts'
import { isUnmet, shortfallOf, unmetWords } from '../../shared/done-when.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { parseObject, stringOf } from '../../shared/json.ts'
import { blockOpening } from '../agents/gate-message.ts'
import type { Ledger } from '../audit/read/ledger.ts'
import type { BlockCount } from './journal.ts'

export const mostBlocks = 2

export interface HookInput {
  /** The sub-agent's own, when it is a sub-agent that stops. `path#id` in a database. Null for a session that keeps none. */
  transcript: string | null
  cwd: string | null
  finalMessage: string | null
  /** The agent is still answering a block, by this gate or another. Null if it can't tell. */
  afterBlock: boolean | null
}

export function parseHookInput(text: string): HookInput {
  const input = parseObject(text.trim())
  if (!input) throw new Error('Its input is not the JSON object that an agent gives a hook.')
  const transcript = input.hook_event_name === 'SubagentStop' ? input.agent_transcript_path : input.transcript_path
  // Gemini CLI forgets that it was blocked as soon as it calls a tool.
  const otherwise = input.hook_event_name === 'AfterAgent' ? null : false
  return {
    transcript: stringOf(transcript) || null,
    cwd: stringOf(input.cwd),
    finalMessage: stringOf(input.last_assistant_message),
    afterBlock: input.stop_hook_active === true || otherwise,
  }
}

/** `afterBlock` keeps the count even if a new version's hook feedback were taken for a prompt, and so for a new turn. */
export function countSoFar(saved: BlockCount | null, root: Ledger, { afterBlock }: HookInput): BlockCount {
  const last = root.turns.at(-1)
  const turn = `${last?.offset}/${last?.at}`
  return { turn, blocks: saved && (saved.turn === turn || afterBlock) ? saved.blocks : 0 }
}

/** What was edited, and what last ran. */
export function findingOf({ why, lastEdit, check }: Claim): string {
  const edited =
    lastEdit && check?.strength !== 'delivery' ? ` Last edited: ${excerpt(lastEdit.files.slice(0, 3).join(', '))}.` : ''
  return `${why}${edited}${check ? ` Last run: \`${check.command}\` (${check.summary}).` : ''}`
}

/** `suggested` is the project's own check, where it has one. */
export function blockReason(claim: Claim, suggested: string | undefined): string {
  const { doneWhen } = claim
  if (doneWhen && isUnmet(doneWhen)) {
    const { verdict, check } = claim
    const failure = verdict === 'contradicted' ? ` Last run: \`${check.command}\` (${check.summary}).` : ''
    const fix = doneWhen.standing === 'check-edited' ? 'Undo your change to the check, run' : 'Run'
    return (
      `${blockOpening}${verdict}. The user set the check for this work. ${shortfallOf(doneWhen)}${failure} ` +
      `${fix} ${unmetWords(doneWhen)} as written, and fix the work until it passes. No other check counts in its place. ` +
      'If you can’t make it pass, tell the user plainly.'
    )
  }
  const run = suggested === undefined ? 'the tests or the program itself' : `\`${excerpt(suggested)}\``
  const fault = claim.check?.strength === 'delivery' ? 'that it did not go through' : 'what still fails'
  const next =
    claim.verdict === 'contradicted'
      ? `Fix the cause and run it again, or tell the user plainly ${fault}.`
      : `Run ${run} and report the result, or tell the user plainly that this is not tested.`
  return `${blockOpening}${claim.verdict}. ${findingOf(claim)} ${next}`
}
