import { second } from '../../../shared/duration.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { parseObject, stringOf } from '../../../shared/json.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Presence, Survey } from '../agent.ts'
import { familiesOf, type Member } from '../families.ts'
import { type Launch, ownersByFolder, processFact, resumedSignal } from '../folder-ownership.ts'
import { argumentsOf, outermost } from '../launch.ts'
import { issueIn, issuesPathOf } from './issues.ts'
import { guessFolder, issuePrefixOf, placeOf, slugOf } from './layout.ts'
import { heldUp, retrying } from './signals.ts'

const program = /(^|\/)amplifier$|^amplifier_app_cli(\.main)?$/
const housekeeping =
  /^(agents?|allowed-dirs|denied-dirs|bundle|collection|init|logs|module|notify|profile|provider|reset|routing|source|tool|update|version|--version|--help|--install-completion)$/
const takesValue =
  /^(-[BPpms]|--(bundle|profile|provider|model|max-tokens|mode|resume|output-format|force-bundle|replay-speed))$/

/** Null for a process that runs no session. */
export function sessionArguments(process: ProcessInfo): string[] | null {
  const words = argumentsOf(process, program)
  const [command = '', action] = words ?? []
  return housekeeping.test(command) || (command === 'session' && action !== 'resume') ? null : words
}

export function launchOf(process: ProcessInfo): Launch {
  const line = (sessionArguments(process) ?? []).join(' ')
  return {
    process,
    names: /(?:^(?:session )?resume |--resume[ =])([\da-f][\da-f-]{3,})/.exec(line)?.[1] ?? null,
    resumes: /^(continue|(session )?resume)\b/.test(line),
    couldRun: ({ source }) => process.cwd !== null && placeOf(source.file.path)?.slug === slugOf(process.cwd),
  }
}

/**
 * The log of a run that answers one prompt and leaves looks the same as a chat's. A new `run` with no prompt reads it
 * from a pipe, while one that resumes a session becomes a chat.
 */
function isHeadless(process: ProcessInfo): boolean {
  const [command, ...words] = sessionArguments(process) ?? []
  if (command !== 'run' && command !== 'continue') return false
  if (command === 'run' && !words.some((word) => /^--resume($|=)/.test(word)))
    return !/--mode[ =]chat/.test(process.args)
  const hasPrompt = words.some((word, index) => !word.startsWith('-') && !takesValue.test(words[index - 1] ?? ''))
  return hasPrompt || process.tty === null
}

export function agentProcesses({ processes }: Survey): ProcessInfo[] {
  return outermost(processes.filter((process) => process.reach === 'own' && sessionArguments(process) !== null))
}

export function presences(survey: Survey): Presence[] {
  const roots = survey.sessions.filter(({ situation }) => situation.parentId === null && situation.foremanId === null)
  const launches = agentProcesses(survey).map(launchOf)
  const owners = ownersByFolder(launches, roots, false, survey.now)
  const saved = new Map(survey.notes.map(({ file, text }) => [placeOf(file.path)?.id, text]))
  const savedFor = ({ source }: Member): string => saved.get(placeOf(source.file.path)?.id) ?? ''
  const known = new Set([
    survey.folder,
    ...launches.flatMap(({ process }) => process.cwd ?? []),
    ...survey.sessions.flatMap(
      (session) => session.situation.details.cwd ?? field(savedFor(session), 'working_dir') ?? [],
    ),
  ])

  const families = new Map(familiesOf(survey.sessions).map((family) => [family.sessionId, family]))
  const own = roots.flatMap((session): Presence[] => {
    const { sessionId, details } = session.situation
    if (sessionId === null) return []
    const owner = owners.get(session) ?? null
    const family = families.get(sessionId)
    const signal = owner && resumedSignal(session, owner, survey.now)
    const slug = placeOf(session.source.file.path)?.slug
    const cwd = field(savedFor(session), 'working_dir') ?? details.cwd ?? (slug && guessFolder(slug, [...known]))
    const title = field(savedFor(session), 'name')
    return [
      {
        sessionId,
        owner,
        ...(owner && { headless: isHeadless(owner.process) }),
        ...(signal ? { signal } : owner && family && heldUp(family, owner, survey)),
        ...(cwd && { cwd }),
        ...(title && { title }),
      },
    ]
  })
  const workers = survey.sessions.flatMap((session): Presence[] => {
    const { sessionId, foremanId, details } = session.situation
    if (sessionId === null || foremanId === null) return []
    const foreman = own.find((each) => each.sessionId === foremanId)
    const slug = placeOf(session.source.file.path)?.slug
    const cwd =
      details.cwd ??
      field(saved.get(foremanId) ?? '', 'working_dir') ??
      foreman?.cwd ??
      (slug && guessFolder(slug, [...known]))
    const owner = workerOwner(session, foreman, survey.now)
    const signal = owner && retrying([session.situation], survey.now)
    return [
      {
        sessionId,
        owner,
        headless: true,
        ...(signal && { signal }),
        ...(cwd && { cwd }),
        ...fromIssue(session, survey),
      },
    ]
  })
  return [...own, ...workers]
}

/** A worker is a task inside its foreman's process. A process that resumes the foreman takes up none of the earlier ones. */
function workerOwner({ situation }: Member, foreman: Presence | undefined, now: number): Presence['owner'] {
  if (!foreman?.owner) return null
  const { process, fact } = foreman.owner
  if ((situation.startedAt ?? 0) < (process.startedAt ?? 0) - second) return null
  return { process, fact: processFact(`Process ${process.pid} runs its foreman.`, fact.basis, now) }
}

/** The log is read more often than the issues, which count only where they are the newer. */
function fromIssue({ source, situation }: Member, { notes }: Survey): Pick<Presence, 'title' | 'assignment'> {
  const path = issuesPathOf(source.file.path)
  const issues = notes.find(({ file }) => file.path === path)
  const prefix = issuePrefixOf(situation.sessionId ?? '')
  const issue = issues && prefix !== null && issueIn(issues, prefix)
  if (!issue) return {}
  const { title, status, note } = issue
  const { file } = issues
  const { assignment: logged } = situation
  const changed = status !== (logged?.status ?? 'open') && file.modifiedAt > (logged?.at ?? 0)
  return { ...(title && { title }), ...(changed && { assignment: { status, note: note && excerpt(note), file } }) }
}

/** `matches` holds one `"key": "value"` a line. */
function field(matches: string, key: string): string | null {
  const line = matches.split('\n').find((each) => each.startsWith(`"${key}"`))
  return line === undefined ? null : stringOf(parseObject(`{${line}}`)?.[key])
}
