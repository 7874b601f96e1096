import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Presence, Signal, Survey } from '../agent.ts'
import { familiesOf, type Family, type Member } from '../families.ts'
import { type Launch, type Owner, ownersByFolder, resumedSignal, startedBy } from '../folder-ownership.ts'
import { argumentsOf, outermost } from '../launch.ts'
import { withShownCall } from '../open-request.ts'
import { openCalls, pendingApproval } from '../pending-approval.ts'
import { readDialog } from './dialogs.ts'
import { ownDialog } from './screens.ts'

export const projectRootFile = '.project_root'

const program = /(^|\/)gemini(\.js)?$|\/gemini-cli\/dist\/index\.js$/
const housekeeping = /^(mcp|extensions?|skills?|hooks?|gemma|-v|--version|-h|--help|--list-sessions|--delete-session)$/
const instantTools = /^(read_file|list_directory|write_todos|save_memory|activate_skill|update_topic)$/

/** The file that holds the working folder of a root's chat. */
export function projectRootOf(chat: string): string {
  return chat.replace(/chats\/[^/]+$/, projectRootFile)
}

/** Null for a process that runs no session. */
export function sessionArguments(process: ProcessInfo): string[] | null {
  const words = argumentsOf(process, program)
  return housekeeping.test(words?.[0] ?? '') ? null : words
}

export function presences(survey: Survey): Presence[] {
  const projectRoots = new Map(survey.notes.map(({ file, text }) => [file.path, text.trim()]))
  const cwdOf = ({ source, situation }: Member): string | undefined =>
    projectRoots.get(projectRootOf(source.file.path)) || situation.details.cwd
  // The CLI starts itself again with a larger heap, so a session is two processes.
  const processes = outermost(
    survey.processes.filter((each) => each.reach === 'own' && sessionArguments(each) !== null),
  )
  const launches = processes.map((process): Launch => {
    const resume = /(?:^| )(?:--resume|-r|--session-id)(?:[ =]([\da-f]{8}[\da-f-]*))?/.exec(commandLine(process))
    return {
      process,
      names: resume?.[1] ?? null,
      resumes: resume !== null,
      couldRun: (each) => cwdOf(each) === process.cwd,
    }
  })
  const families = familiesOf(survey.sessions).filter(({ orphan }) => !orphan)
  const owners = ownersByFolder(
    launches,
    families.map(({ root }) => root),
    true,
    survey.now,
  )

  return families.map((family) => {
    const { sessionId, root } = family
    const owner = owners.get(root) ?? null
    const signal = owner && (resumedSignal(root, owner, survey.now) ?? approval(family, owner, survey))
    const cwd = cwdOf(root)
    const dialog = owner && !isHeadless(owner.process) && ownDialog(root.situation, owner.process, survey)
    const how = owner ? { headless: isHeadless(owner.process) } : { left: stoppedShort(root) }
    const asking = withShownCall(signal, family, { process: owner?.process, readDialog }, survey)
    return { sessionId, owner, ...how, ...asking, ...dialog, ...(cwd && { cwd }) }
  })
}

function isHeadless(process: ProcessInfo): boolean {
  return /(^| )(-p|--prompt)([ =]|$)/.test(commandLine(process))
}

/** A headless run leaves on an error, in a loop and at its limit of turns without a word in its chat. */
function stoppedShort({ situation: { details, turn, calls, last } }: Member): Presence['left'] {
  if (!details.headless || turn?.phase !== 'running' || calls.length > 0 || !last) return undefined
  const text = 'It left with no final reply. Gemini CLI does so on an error, in a loop and at its limit of turns'
  return {
    how: 'failed',
    fact: { text, basis: 'inferred', origin: { type: 'row', position: last.position }, at: last.at },
  }
}

function commandLine(process: ProcessInfo): string {
  return (sessionArguments(process) ?? []).join(' ')
}

function approval(family: Family<Member>, owners: Owner, { processes, now }: Survey): Signal | null {
  const owner = owners.process
  const calls = openCalls(family)
  const [call] = calls
  if (!call || family.root.situation.asked) return null
  if (/(^| )(--yolo|-y|--approval-mode[ =]yolo|-p|--prompt)([ =]|$)/.test(commandLine(owner))) return null
  const started = startedBy(owners, processes).filter((process) => sessionArguments(process) === null)
  const inferred = pendingApproval(calls, started, instantTools, now)
  if (inferred || !owner.pane?.title?.includes('Action Required') || calls.some(({ kind }) => kind === 'shell'))
    return inferred
  const text = 'The title of its terminal says "Action Required".'
  const fact = { text, basis: 'inferred', origin: { type: 'command', command: 'tmux list-panes' }, at: now } as const
  return { state: 'waiting', about: 'approval', request: null, identity: call.callId, since: call.at, fact }
}
