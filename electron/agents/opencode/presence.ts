import { crc32 } from 'node:zlib'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Presence, Signal, Survey } from '../agent.ts'
import { familiesOf, type Member } from '../families.ts'
import { type Launch, type Owner, ownersByFolder, processFact, resumedSignal, startedBy } from '../folder-ownership.ts'
import { argumentsOf, outermost } from '../launch.ts'
import { screenOf, screenText } from '../own-dialogs.ts'
import { openCalls, pendingApproval } from '../pending-approval.ts'
import { retrying } from './retries.ts'

const program = /(^|\/)\.?opencode(-cli|\.exe)?$/
/** `attach` only shows a server's sessions, and `x` or `run <file>` is its runtime running a language server. */
const housekeeping =
  /^(completion|mcp|attach|debug|providers|auth|agent|upgrade|uninstall|models|stats|export|import|session|plugin|plug|db|x|-v|--version|-h|--help)$/
const instantTools = /^(read|list|skill|todowrite)$/

/** Null for a process that runs no session. */
export function sessionArguments(process: ProcessInfo): string[] | null {
  const words = argumentsOf(process, program)
  const [command = '', first = ''] = words ?? []
  return housekeeping.test(command) || (command === 'run' && first.includes('/node_modules/')) ? null : words
}

export function agentProcesses({ processes }: Survey): ProcessInfo[] {
  return outermost(processes.filter((process) => process.reach === 'own' && sessionArguments(process) !== null))
}

export function presences(survey: Survey): Presence[] {
  const { now } = survey
  const families = familiesOf(survey.sessions).filter(({ orphan }) => !orphan)
  const launches = agentProcesses(survey).map(launchOf)
  const owners = ownersByFolder(
    launches,
    families.map(({ root }) => root),
    true,
    now,
  )

  return families.map((family) => {
    const { sessionId, root } = family
    const owner = owners.get(root) ?? sharedOwner(root, launches, now)
    if (!owner) return { sessionId, owner }
    const asks = !root.situation.asked && commandOf(owner.process) !== 'run'
    const started = startedBy(owner, survey.processes).filter((each) => sessionArguments(each) === null)
    const signal =
      resumedSignal(root, owner, now) ?? (asks ? pendingApproval(openCalls(family), started, instantTools, now) : null)
    return {
      sessionId,
      owner,
      ...retrying(root.situation, survey),
      ...(signal && withStep(signal, owner.process, survey)),
    }
  })
}

/** One call can ask twice: for a folder outside the project, and then for itself. Only the dialog's title changes. */
function withStep(signal: Signal, terminal: ProcessInfo, survey: Survey): Partial<Presence> {
  if (signal.state !== 'waiting') return { signal }
  const title = /△ Permission required.*\n\s*┃\s+(\S+(?: \S+)*)/.exec(screenText(terminal, survey) ?? '')?.[1]
  return { signal: title ? { ...signal, step: String(crc32(title)) } : signal, peeks: screenOf(terminal) }
}

export function commandOf(process: ProcessInfo): string {
  return sessionArguments(process)?.[0] ?? ''
}

function launchOf(process: ProcessInfo): Launch {
  const line = (sessionArguments(process) ?? []).join(' ')
  const forks = line.includes('--fork')
  const resumes = !forks && /(^| )(-c|--continue)( |$)/.test(line)
  const serves = /^(serve|web|acp)$/.test(commandOf(process))
  return {
    process,
    names: forks ? null : (/(?:^| )(?:-s|--session)[ =](ses_\w+)/.exec(line)?.[1] ?? null),
    resumes,
    couldRun: ({ situation: { details } }) =>
      (serves || details.cwd === process.cwd) &&
      (resumes || serves || !details.headless || commandOf(process) === 'run'),
  }
}

/** A server, or a terminal in which the user has switched sessions, runs several turns at once. */
function sharedOwner(session: Member, launches: Launch[], now: number): Owner | null {
  if (session.situation.turn?.phase !== 'running') return null
  const process = launches.find(
    (launch) =>
      commandOf(launch.process) !== 'run' &&
      launch.couldRun(session) &&
      session.source.changedAt >= (launch.process.startedAt ?? Infinity),
  )?.process
  if (!process) return null
  const text = `Process ${process.pid} can run several sessions, and this one was written while it ran.`
  return { process, fact: processFact(text, 'inferred', now) }
}
