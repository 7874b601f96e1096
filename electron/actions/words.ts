/** Text for the user to send or paste: a reply to start from, and a hand-off. */
import type { ReplyDraft } from '../../shared/actions.ts'
import { type DoneWhen, doneWhenLine } from '../../shared/done-when.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import { replyFor } from '../audit/rules/reply.ts'
import { auditOf, timelineOf } from '../sessions/open.ts'
import type { SeenSession } from './reach.ts'
import { pauseOf } from './reply.ts'

const most = { prompts: 8, files: 40, claims: 5 }

/** Asks for the proof that the session's claim lacks. Null if it lacks none. */
export function askForProof({ view: { audit } }: SeenSession): string | null {
  const claim = audit?.unproven ?? audit?.claim
  return claim && (claim.verdict !== 'verified' || claim.caveats.length > 0) ? replyFor(claim) : null
}

/** Empty once the user has gone on from the claim and it is no longer to review. */
export function replyDraft(seen: SeenSession): ReplyDraft {
  const { audit, review } = seen.view
  const isOpen = !audit?.claim?.answered || review.some(({ kind }) => kind === 'claim')
  return { text: (isOpen && askForProof(seen)) || '', pause: pauseOf(seen) }
}

function section(heading: string, items: string[], kept: number): string[] {
  const earlier = items.length > kept ? [`- (and ${items.length - kept} earlier)`] : []
  return items.length === 0 ? [] : ['', heading, ...earlier, ...items.slice(-kept).map((item) => `- ${item}`)]
}

/** The new session reads the whole hand-off as a prompt, where a quoted "Done when" would set a check that has ended. */
const asRecord = (line: string): string => line.replace(/(done)[\s-]{1,3}when/gi, '$1 once')

function settingLines({ commands, words }: DoneWhen): string[] {
  return [
    '',
    ...(commands.length > 0 ? [doneWhenLine(commands)] : []),
    ...(words === null ? [] : [`Done when: ${words}`]),
  ]
}

/** What a new session needs to take over from this one. */
export function handOff({ session, view }: SeenSession): string {
  const loaded = session.loaded()
  if (!loaded) throw new Error(session.problem ?? 'The audit is still reading this session.')
  const audit = auditOf(loaded)
  const [task, ...later] = audit.turns.map(({ prompt }) => prompt)
  const edited = timelineOf(loaded).flatMap(({ kind, label }) => (kind === 'edit' ? label.split(', ') : []))
  // A check that passed later stands for the work before it.
  const open = audit.claims.slice(audit.claims.findLastIndex(({ verdict }) => verdict === 'verified') + 1)
  const unproven = open.filter(({ verdict }) => lacksProof(verdict) || verdict === 'unclear')
  const { issue, branch, cwd, label } = view
  const record = [
    `You are taking over from a ${label} session in ${cwd}${branch ? `, on the branch ${branch}` : ''}.`,
    '',
    `Task: ${task ?? view.title ?? 'not recorded'}`,
    ...(issue ? [`Issue: #${issue.number}${issue.title ? ` ${issue.title}` : ''} (${issue.url})`] : []),
    ...section('What I asked after that:', later, most.prompts),
    ...section('Files edited:', [...new Set(edited.map((file) => file.replace(`${cwd}/`, '')))], most.files),
    ...section(
      'Reported as done, and not proven:',
      unproven.map(({ sentence, why }) => `“${sentence}” ${why}`),
      most.claims,
    ),
    '',
    `Long requests are cut short above. The whole transcript is ${audit.source}.`,
  ]
  return [...record.map(asRecord), ...(audit.doneWhen ? settingLines(audit.doneWhen) : [])].join('\n')
}
