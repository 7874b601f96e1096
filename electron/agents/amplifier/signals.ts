/** What holds up a turn that the log shows as running. */
import { second } from '../../../shared/duration.ts'
import type { Presence, Signal, Survey } from '../agent.ts'
import type { Family, Member } from '../families.ts'
import { type Owner, startedBy } from '../folder-ownership.ts'
import { lastLines, screenFact, screenOf, screenText } from '../own-dialogs.ts'
import { openCalls, pendingApproval } from '../pending-approval.ts'
import type { Situation } from '../situation.ts'

/** Most turns log something within this, and their terminals are not read. */
const silence = 3 * second
/** A request that is sent again is not logged, and a second refusal comes within this. */
const refusedWithin = 5 * second
const instantTools = /^(read_file|todo|load_skill)$/
/** A second Ctrl-C logs nothing. A turn that begins after it prints `Processing...` below the prompt. */
const cancelled = /^Cancelled\n+(?:\[[^\]\n]*\])*>(?![^]*^Processing\.\.\.)/m
const hookAsks = /^Timeout in [\d.]+s, defaults to: .*\n(?:Please select.*\n|Your choice.*\n)*Your choice.*$(?!\n)/m

export function heldUp(family: Family<Member>, owner: Owner, survey: Survey): Pick<Presence, 'signal' | 'peeks'> {
  const { root, children } = family
  if (root.situation.turn?.phase !== 'running') return {}
  const working = children
    .map(({ situation }) => situation)
    .filter(({ turn, last }) => turn?.phase === 'running' && (last?.at ?? 0) >= (root.situation.lastPromptAt ?? 0))
  const all = [root.situation, ...working]
  const lastAt = Math.max(...all.map(({ last }) => last?.at ?? 0))
  const retry = retrying(working.length > 0 ? working : all, survey.now)
  if (survey.now - lastAt < silence) return retry ? { signal: retry } : {}

  const peeks = screenOf(owner.process).map((peek) => ({ ...peek, after: lastAt }))
  const screen = owner.others ? null : screenText(owner.process, survey)
  if (screen !== null && cancelled.test(screen.slice(Math.max(0, screen.lastIndexOf('\nCancelled\n'))))) {
    const fact = screenFact('Its terminal shows that the turn was cancelled', survey.now)
    return { peeks, signal: { state: 'idle', since: lastAt, fact } }
  }
  if (all.some(({ asked }) => asked)) return { peeks }
  const signal = retry ?? hookQuestion(family, owner, screen, survey)
  return { peeks, ...(signal && { signal }) }
}

/** One sub-agent that waits does not hold up the others. */
export function retrying(situations: Situation[], now: number): Signal | null {
  const waits = ({ retry, last }: Situation): boolean =>
    retry !== undefined && retry.position.offset === last?.position.offset && now < retry.until + refusedWithin
  const retry = situations.every(waits) ? situations[0]?.retry : undefined
  if (!retry) return null
  const { error, since, at, position } = retry
  const text = 'It logged that a request failed, and that it will try again'
  const fact = { text, quote: error, basis: 'observed', origin: { type: 'row', position }, at } as const
  return { state: 'retrying', error, failingSince: since, since, fact }
}

/** A hook's `ask_user` is not logged. It comes between a call's `tool:pre` and its start. */
function hookQuestion(family: Family<Member>, owner: Owner, screen: string | null, survey: Survey): Signal | null {
  const calls = openCalls(family)
  if (screen === null || !hookAsks.test(lastLines(screen, 12)))
    return pendingApproval(calls, startedBy(owner, survey.processes), instantTools, survey.now)
  const call = calls[0] ?? family.root.situation.calls[0]
  const fact = screenFact('Its terminal shows a hook’s question', survey.now)
  return { state: 'waiting', about: 'approval', request: null, identity: call?.callId, since: call?.at ?? null, fact }
}
