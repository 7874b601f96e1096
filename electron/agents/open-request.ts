/** Which of several open calls an agent is asking about. No transcript says, but its terminal does. */
import { excerpt } from '../../shared/excerpt.ts'
import type { ProcessInfo } from '../../shared/observation.ts'
import type { Acting } from './acting.ts'
import type { Presence, Signal, Survey } from './agent.ts'
import { screenOf, type Shown, squashed } from './dialog.ts'
import type { Family, Member } from './families.ts'
import type { Peek } from './peeks.ts'
import type { OpenCall } from './situation.ts'

export interface Terminal {
  process: ProcessInfo | undefined
  readDialog: NonNullable<Acting['readDialog']>
}

/** The screen is read again as soon as the transcript moves on, since it may then show the next request. */
export function dialogIn(
  { process, readDialog }: Terminal,
  { root, children }: Family<Member>,
  { peeked }: Survey,
): { shown: Shown | null; peeks: Peek[] } {
  if (!process?.pane) return { shown: null, peeks: [] }
  const after = Math.max(...[root, ...children].map(({ situation }) => situation.last?.at ?? 0))
  const peek: Peek = { type: 'screen', pane: process.pane, after }
  const screen = peeked(peek)
  return { shown: screen === null ? null : readDialog(screenOf(screen)), peeks: [peek] }
}

/** Ties a wait to the call that the terminal shows, where there is more than one to choose from. */
export function withShownCall(
  signal: Signal | null | undefined,
  family: Family<Member>,
  terminal: Terminal,
  survey: Survey,
): Pick<Presence, 'signal' | 'peeks'> {
  if (!signal) return {}
  const calls = callsOf(family)
  if (signal.state !== 'waiting' || calls.length < 2) return { signal }
  const { shown, peeks } = dialogIn(terminal, family, survey)
  const call = shown && callShown(shown, calls)
  return { signal: call ? { ...signal, request: null, identity: call.callId } : signal, peeks }
}

export function callsOf({ root, children }: Family<Member>): OpenCall[] {
  return inOrder([root, ...children].flatMap(({ situation }) => situation.calls))
}

/** The calls that can be asked about, in the order in which agents ask. */
export function inOrder(calls: OpenCall[]): OpenCall[] {
  return calls.filter(({ kind }) => kind !== 'spawn').sort((a, b) => a.at - b.at)
}

/** Of calls that look alike, the first is asked first. */
export function callShown(shown: Shown, calls: OpenCall[]): OpenCall | undefined {
  if (shown.subject === 'command') {
    const command = squashed(excerpt(shown.body))
    const commands = calls.filter(({ kind }) => kind === 'shell')
    // Either may have been cut short.
    const beginsAlike = ({ subject }: OpenCall): boolean =>
      (subject.endsWith('…') && command.startsWith(squashed(subject).slice(0, 100))) ||
      (shown.cut && command !== '' && squashed(subject).includes(command.slice(0, 40)))
    return commands.find(({ subject }) => squashed(subject) === command) ?? commands.find(beginsAlike)
  }
  if (shown.subject === 'question') return calls.find(({ kind }) => kind === 'question')
  const text = `${shown.heading}\n${shown.body}`
  const words = text.split(/[\s()"'`?:,]+/).filter(Boolean)
  // A terminal wraps a long path, and shows one in the project without the project's folder.
  const likeness = (path: string): number =>
    path !== '' && squashed(text).includes(squashed(path))
      ? path.length
      : (words.find((word) => path.endsWith(`/${word}`))?.length ?? 0)
  const alike = calls
    .filter(({ kind }) => kind === (shown.subject === 'edit' ? 'edit' : 'other'))
    .map((call) => ({ call, score: Math.max(...(call.subject || call.name || '').split(', ').map(likeness)) }))
  return alike.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.call
}
