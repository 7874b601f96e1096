/** Answers the requests about one session, reading its transcript where they need it. */
import type { SessionAudit } from '../../shared/audit.ts'
import type { Evidence, TranscriptEntry } from '../../shared/evidence.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Handlers } from '../../shared/ipc.ts'
import type { Files } from '../../shared/observation.ts'
import type { AgentView, Fact } from '../../shared/snapshot.ts'
import { contextWords } from '../../shared/wording.ts'
import { pastedCommand, resumeInTerminal } from '../actions/resume-command.ts'
import type { Source } from '../agents/agent.ts'
import { agents } from '../agents/registry.ts'
import { replyFor } from '../audit/rules/reply.ts'
import { reportOf } from '../report/report.ts'
import { stateOf } from '../status/agent-state.ts'
import { membersOf } from '../status/observed-session.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { auditOf, timelineOf } from '../sessions/open.ts'
import { onObserverClock } from '../status/observer-clock.ts'
import { fileSource } from '../agents/file-source.ts'
import type { Whereabouts } from './contract.ts'
import type { FleetMember } from '../fleet/fleet-member.ts'
import type { Parts } from './parts.ts'
import { findIn, pageBefore, pageFrom, recentTranscript, type Transcript, withLine } from '../sessions/transcript.ts'

interface Found {
  member: FleetMember
  view: AgentView
  /** Absent for a session known only from before a restart, on a machine that can't be seen. */
  session: Session | undefined
}

function listed({ fleet }: Parts, agentId: string): Found | null {
  for (const member of fleet.members) {
    const session = member.sessionOf(agentId)
    const view = member.agents.find(({ id }) => id === agentId) ?? (session && member.viewOf(session))
    if (view) return { member, view, session }
  }
  return null
}

/** A session that is no longer listed is read again from where the history says that it lies. */
export async function find(parts: Parts, agentId: string): Promise<Found> {
  if (!listed(parts, agentId)) await parts.fleet.work.recall(agentId)
  const past = listed(parts, agentId) ? null : parts.index.whereIs(agentId)
  const watch = past && parts.fleet.member(past.machine).watch
  if (past && !watch) throw new Error(`${past.machine} is not watched now, so this session can’t be read.`)
  if (past && watch) {
    await watch.sessions.recall(past.kind, past.path, watch.files)
    await watch.read()
  }
  const found = listed(parts, agentId)
  if (!found) throw new Error('This session is no longer there.')
  return found
}

async function readable(parts: Parts, agentId: string): Promise<Found & { session: Session }> {
  const found = await find(parts, agentId)
  if (!found.session) throw new Error(`${found.view.machine} can’t be seen, so this session can’t be read now.`)
  return { ...found, session: found.session }
}

function refusalIn(session: Session): string | undefined {
  return membersOf(session).find(({ refusal }) => refusal)?.refusal
}

async function audited(parts: Parts, agentId: string): Promise<SessionAudit> {
  const { member, session } = await readable(parts, agentId)
  const loaded = session.loaded()
  if (!loaded)
    throw new Error(
      session.problem ??
        refusalIn(session) ??
        (session.root ? 'The audit is still reading this session.' : 'This session has no transcript yet.'),
    )
  return onObserverClock(auditOf(loaded), member.watch?.clockOffset ?? 0)
}

export function sessionHandlers(
  parts: Parts,
): Handlers<'evidence' | 'transcript' | 'findInTranscript' | 'report' | 'replyFor' | 'issueChoices' | 'findIssue'> {
  return {
    evidence: async ({ agentId }) => evidenceOf(parts, await find(parts, agentId)),
    async transcript({ agentId, position, before }) {
      const { transcript, session, clockOffset } = await transcriptOf(parts, agentId, position.source)
      const loaded = position.line === null && session.loaded()
      const known = loaded ? timelineOf(loaded).map((item) => item.position) : []
      const place = await withLine(transcript, position, known)
      return onObserverClock(await (before ? pageBefore : pageFrom)(transcript, place), clockOffset)
    },
    findInTranscript: async ({ agentId, source, text }) =>
      findIn((await transcriptOf(parts, agentId, source)).transcript, text),
    report: async ({ agentId }) => reportOf(await audited(parts, agentId)),
    async replyFor({ agentId, turn }) {
      const claim = (await audited(parts, agentId)).claims.find((each) => each.turn === turn)
      if (!claim) throw new Error(`Turn ${turn} has no claim.`)
      return replyFor(claim)
    },
    async issueChoices({ agentId }) {
      const { member, session } = await readable(parts, agentId)
      return parts.fleet.gitea.choices(member.issueQuestion(session))
    },
    async findIssue({ agentId, number }) {
      const { member, session } = await readable(parts, agentId)
      return parts.fleet.gitea.find(member.issueQuestion(session), number)
    },
  }
}

/** Its audit can also point into the files that it went on from, and into the sub-agents of the session that it copied. */
async function sourceOf(session: Session, key: string, files: Files): Promise<Source | null> {
  const own = membersOf(session).find(({ source }) => source.key === key)
  if (own) return own.source
  const loaded = session.loaded()
  const ledgers = loaded ? [loaded.root, ...loaded.children].map(({ ledger }) => ledger) : []
  const isKnown = ledgers.some((ledger) => [ledger, ...ledger.earlier].some(({ source }) => source === key))
  const file = isKnown ? await files.stat(key) : null
  return file && fileSource(file)
}

async function transcriptOf(
  parts: Parts,
  agentId: string,
  key: string,
): Promise<{ transcript: Transcript; session: Session; clockOffset: number }> {
  const {
    member: { watch },
    session,
  } = await readable(parts, agentId)
  const source = watch && (await sourceOf(session, key, watch.files))
  if (!source || !watch) throw new Error('That place is not in this session.')
  return { transcript: { agent: session.agent, files: watch.files, source }, session, clockOffset: watch.clockOffset }
}

const recents = new WeakMap<Source, TranscriptEntry[]>()

async function recentOf({ member, session }: Found): Promise<TranscriptEntry[]> {
  const root = session?.root
  if (!root) return []
  const known = recents.get(root.source)
  if (known || !member.watch || member.obstacle) return known ?? []
  // A source that can't be read already says so in its row.
  const entries = await recentTranscript(session.agent, member.watch.files, root.source).catch(() => [])
  recents.set(root.source, entries)
  return entries
}

async function evidenceOf(parts: Parts, found: Found): Promise<Evidence> {
  const { member, view, session } = found
  const recent = await recentOf(found)
  const offset = member.watch?.clockOffset ?? 0
  const sources = session ? membersOf(session) : []
  const loaded = session?.loaded()
  const owner = session?.presence?.owner?.process
  const pane = (session?.presence?.terminal ?? owner)?.pane
  const total = sources.reduce((sum, { source }) => sum + source.file.size, 0)
  return {
    agent: view,
    facts: factsOf(parts, found),
    process: owner
      ? {
          pid: owner.pid,
          command: excerpt(owner.args, 400),
          user: owner.user,
          startedAt: owner.startedAt && owner.startedAt - offset,
          pane: pane ? excerpt(`${pane.session} ${pane.id}`) : null,
        }
      : null,
    files: sources.map(({ source, situation }) => ({
      path: source.key,
      size: source.file.size,
      modifiedAt: source.changedAt - offset,
      subagent: situation.parentId === null ? null : (situation.name ?? 'Sub-agent'),
    })),
    recent: onObserverClock(recent, offset),
    audit: loaded ? onObserverClock(auditOf(loaded), offset) : null,
    refusal: session ? refusalIn(session) : undefined,
    progress: total === 0 ? 1 : sources.reduce((sum, { bytesAudited }) => sum + bytesAudited, 0) / total,
    timeline: loaded ? onObserverClock(timelineOf(loaded), offset) : [],
    resumeCommand: pastedCommand(whereaboutsOf(parts, view.id)),
  }
}

function factsOf({ config }: Parts, { member, view, session }: Found): Fact[] {
  const { obstacle, watch, machine } = member
  const command = machine.ssh ? `ssh ${machine.ssh.destination}` : 'sh'
  const lost: Fact[] = obstacle
    ? [
        {
          text: `${machine.name} can’t be seen. ${obstacle.detail}`,
          basis: 'observed',
          origin: { type: 'command', command },
          at: member.view.visibility.since,
        },
      ]
    : []
  if (!session || !watch) return lost
  const facts = stateOf(session, (view.lastKnown?.at ?? Date.now()) + watch.clockOffset, config()).facts
  const { root } = session
  const usage = root?.situation.usage
  if (usage && view.context) {
    const text = `Context: ${contextWords(view.context)}. ${view.context.limitWhy}`
    facts.push({
      text,
      basis: view.context.limitSource === 'assumed' ? 'inferred' : 'observed',
      origin: { type: 'row', position: usage.position },
      at: usage.at,
    })
  }
  if (root?.omitted)
    facts.push({
      text: root.omitted,
      basis: 'observed',
      origin: { type: 'file', path: root.source.file.path },
      at: root.source.changedAt,
    })
  return [...lost, ...facts.map((fact) => ({ ...fact, at: fact.at - watch.clockOffset }))]
}

/** `message` goes with the command that resumes it. */
export function whereaboutsOf(parts: Parts, agentId: string, message?: string): Whereabouts {
  const found = listed(parts, agentId)
  const agent = agents.find(({ kind }) => kind === found?.view.kind)
  if (!found || !agent) throw new Error('This session is no longer there.')
  const presence = found.session?.presence
  const terminal = presence?.terminal ?? presence?.owner?.process
  return {
    ssh: found.member.machine.ssh,
    sshConfigFile: parts.config().ssh.configFile ?? null,
    cwd: found.view.cwd,
    pane: terminal?.pane ?? null,
    tty: terminal?.tty ?? null,
    live: Boolean(presence?.owner),
    resumeCommand: resumeInTerminal(parts.saved, { ...found, agent }, message),
    attachCommand: presence?.attachCommand,
  }
}
