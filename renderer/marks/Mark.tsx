/** The shapes that stand for states. Each differs in outline, so that none depends on its colour. */
import type { ReactNode } from 'react'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { Grade } from '../../shared/grade.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { AgentState, HeartbeatState, Verdict, VisibilityState } from '../../shared/vocabulary.ts'

/** `warn` is amber, and is kept for what needs the user. What is only worth a look is a `note`. */
export type Tone = 'quiet' | 'busy' | 'good' | 'note' | 'warn' | 'bad'

const ring = <circle cx="8" cy="8" r="5.75" />
const disc = <circle cx="8" cy="8" r="6.5" className="solid" />

const shapes = {
  ring,
  dot: (
    <>
      {ring}
      <circle cx="8" cy="8" r="3" className="solid" />
    </>
  ),
  half: (
    <>
      {ring}
      <path d="M8 4.5a3.5 3.5 0 0 1 0 7z" className="solid" />
    </>
  ),
  dashed: <circle cx="8" cy="8" r="5.75" pathLength="16" strokeDasharray="0.9 1.1" />,
  slash: (
    <>
      {ring}
      <path d="m4 12 8-8" />
    </>
  ),
  stop: <circle cx="8" cy="8" r="2.5" className="solid" />,
  stack: <path d="M8 2.3 14 5.3 8 8.3 2 5.3zM2 8.2l6 3 6-3M2 11l6 3 6-3" />,
  dash: <path d="M4.5 8h7" />,
  tick: (
    <>
      {ring}
      <path d="m5.6 8.2 1.7 1.7 3.1-3.6" />
    </>
  ),
  query: (
    <>
      {ring}
      <path d="M6.5 6.6a1.5 1.5 0 1 1 2.2 1.3c-.5.3-.7.5-.7.9M8 11h.01" />
    </>
  ),
  hollow: <path d="M8 1.9 14.1 8 8 14.1 1.9 8z" />,
  call: (
    <>
      {disc}
      <path d="M8 4.8v3.7M8 11.1h.01" className="cut" />
    </>
  ),
  pause: (
    <>
      {disc}
      <path d="M6.4 5.6v4.8M9.6 5.6v4.8" className="cut" />
    </>
  ),
  cross: (
    <>
      {disc}
      <path d="m5.8 5.8 4.4 4.4m0-4.4-4.4 4.4" className="cut" />
    </>
  ),
  triangle: (
    <>
      <path d="M8 2.4 14.2 13.2H1.8z" fill="currentColor" />
      <path d="M8 6.2v2.9M8 11.5h.01" className="cut" />
    </>
  ),
  pulse: <path d="M1.5 8.3h2.8L6.3 3.5l3.2 9 1.9-4.2h3.1" />,
}

export interface Look {
  shape: keyof typeof shapes
  tone: Tone
}

export const stateLooks: Record<AgentState, Look> = {
  working: { shape: 'dot', tone: 'busy' },
  'needs-you': { shape: 'call', tone: 'warn' },
  idle: { shape: 'ring', tone: 'quiet' },
  stalled: { shape: 'pause', tone: 'warn' },
  failed: { shape: 'triangle', tone: 'bad' },
  died: { shape: 'cross', tone: 'bad' },
  ended: { shape: 'stop', tone: 'quiet' },
  unknown: { shape: 'dashed', tone: 'quiet' },
}

/** A headless run that ended blocked, or gave up, still needs the user. What was dismissed is drawn quietly. */
export function agentLook({ state, attention, dismissed, retriedBy }: AgentView): Look {
  if (retriedBy) return stateLooks.ended
  const look = stateLooks[attention && state === 'ended' ? 'stalled' : state]
  return dismissed ? { ...look, tone: 'quiet' } : look
}

export const heartbeatLooks: Record<HeartbeatState, Look> = {
  never: { shape: 'dash', tone: 'quiet' },
  fresh: { shape: 'pulse', tone: 'good' },
  late: { shape: 'half', tone: 'note' },
  stale: { shape: 'pause', tone: 'bad' },
  failed: { shape: 'triangle', tone: 'bad' },
  unknown: { shape: 'dashed', tone: 'quiet' },
}

export const visibilityLooks: Record<VisibilityState, Look> = {
  visible: { shape: 'dot', tone: 'good' },
  partial: { shape: 'half', tone: 'note' },
  'not-visible': { shape: 'slash', tone: 'note' },
  'not-watched': { shape: 'dashed', tone: 'quiet' },
}

export const verdictLooks: Record<Verdict, Look> = {
  verified: { shape: 'tick', tone: 'good' },
  unverified: { shape: 'hollow', tone: 'note' },
  contradicted: { shape: 'cross', tone: 'bad' },
  unclear: { shape: 'query', tone: 'quiet' },
}

export const gradeLooks: Record<Grade, Look> = { ...verdictLooks, qualified: { shape: 'half', tone: 'quiet' } }

export const diagnosisLooks: Record<Diagnosis['result'], Look> = {
  ok: { shape: 'tick', tone: 'good' },
  warning: { shape: 'triangle', tone: 'warn' },
  failed: { shape: 'cross', tone: 'bad' },
  skipped: { shape: 'dash', tone: 'quiet' },
}

export function Mark({ shape, tone }: Look): ReactNode {
  return (
    <svg className="mark" data-tone={tone} viewBox="0 0 16 16" aria-hidden>
      {shapes[shape]}
    </svg>
  )
}

/** A mark with its word. */
export function Badge({ look, title, children }: { look: Look; title?: string; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={look.tone} title={title}>
      <Mark {...look} />
      {children}
    </span>
  )
}
