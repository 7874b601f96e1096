/** The two things that the stages pass along: what holds now, and what the user has been told. */
import type { Config } from '../../shared/config.ts'
import { second } from '../../shared/duration.ts'
import type { Notice, Subject } from '../../shared/notice.ts'
import type { AlertKind } from '../../shared/vocabulary.ts'

/** Less than this is noise in measuring a clock, and more is a clock being set. */
export const clockStep = 10 * second

export type Rules = Config['alerts']

export type Words = Pick<Notice, 'title' | 'body' | 'plainBody'>

export interface Topic {
  /** One for each kind and subject. */
  key: string
  kind: AlertKind
  subject: Subject
  machine: string | null
}

export interface Cause extends Topic {
  /** Tells one occurrence from the next, where the snapshot can. Null for a condition that simply holds or not. */
  occasion: string | null
  since: number
  /** Where `since` is not the same in every run: something that is. */
  origin?: string
  /** Infinity keeps an announced alert open, and raises no new one. */
  dueAt: number
  /** It has come about through time passing, so the machine must have answered since it fell due. */
  bySilence?: boolean
  /** The least time between two announcements. */
  atMostEvery?: number
  /** Once announced, it is not announced again before this time. */
  onceUntil?: number
  /** Causes with the same batch share a banner, however far apart they come. */
  batch?: string
  /** For a run that fell short, which is announced even if its batch has a banner: that banner's title, and its entry. */
  failure?: { title: string; name: string; plainName: string }
  /** Happens to healthy sessions too, and so is rate-limited across the fleet. */
  routine?: boolean
  remindAfter?: number
  /** A cause that comes back within this time is flapping, and must then stay away as long to count as over. */
  damping?: number
  group?: Group
  issueUrl?: string | null
  words(): Words
}

export interface Group {
  key: string
  /** For how long after the banner another member is taken to be covered by it. */
  joinFor: number
  /** Names a member in a list. */
  member: string
  /** Null keeps the words of the first member. */
  title: ((count: number) => string) | null
}

/** One announced cause, kept for a while after it ends. */
export interface Episode extends Topic {
  occasion: string | null
  toldAt: number
  /** Shared by a group. Null if only the summary told of it. */
  banner: { id: string; subject: Subject; title: string; at: number } | null
  group: string | null
  batch?: string
  onceUntil?: number
  remindAt: number | null
  damping: number
  /** While it flaps: when it last came back. */
  flappedAt: number | null
  clearSince: number | null
  closedAt: number | null
}

/** `plain` holds no transcript text; `quote` does. */
export function words(title: string, plain: string, quote = ''): Words {
  return { title, plainBody: plain, body: [quote, plain].filter(Boolean).join('\n') }
}

/** Where a wait is counted from. A `since` in the future was taken before a clock was set back. */
export function laterOf(since: number, restart: number, now: number): number {
  return since - now > clockStep && restart > 0 ? restart : Math.max(since, restart)
}

export function timeWords(at: number, now: number): string {
  const sameDay = new Date(at).toDateString() === new Date(now).toDateString()
  const time = new Date(at).toLocaleTimeString('en-GB', { hour: '2-digit', minute: '2-digit' })
  return sameDay ? `at ${time}` : `on ${new Date(at).toLocaleDateString('en-GB', { dateStyle: 'medium' })} at ${time}`
}
