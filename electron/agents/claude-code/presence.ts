/** Which process runs which Claude Code session: from pid files, or for versions without them, from folders and times. */
import { posix } from 'node:path'
import { second } from '../../../shared/duration.ts'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Presence, Signal, Survey } from '../agent.ts'
import { familiesOf, type Family, type Member } from '../families.ts'
import { type Launch, type Owner, ownersByFolder, resumedSignal, startedBy } from '../folder-ownership.ts'
import { outermost } from '../launch.ts'
import { callsOf, withShownCall } from '../open-request.ts'
import { withStartUps } from '../own-dialogs.ts'
import { openCalls, pendingApproval, runningCalls } from '../pending-approval.ts'
import { retryOnScreen } from '../retry-on-screen.ts'
import { unrecordedEnd } from '../unrecorded-end.ts'
import { readDialog } from './dialogs.ts'
import { heldRequest } from './held-requests.ts'
import { optionOf, sessionArguments } from './launch.ts'
import { pidFact, type PidFile, pidFilesOf, reportedSignal } from './pid-files.ts'
import { isTeammate, teamRests } from './teams.ts'
import { configured } from './settings.ts'
import { startUps } from './start-up.ts'

const retrySign = /retrying in .*attempt \d/i
const instantTools = /^(Read|Glob|LS|Skill|EnterPlanMode)$/

function projectName(cwd: string): string {
  return cwd.replace(/[^a-zA-Z0-9]/g, '-')
}

export function liveFiles(survey: Survey): string[] {
  return pidFilesOf(survey).flatMap(({ process, path, cwd, sessionId }) => {
    if (!process) return []
    return cwd === null || sessionId.includes('/')
      ? [path]
      : [path, `${survey.folder}/projects/${projectName(cwd)}/${sessionId}.jsonl`]
  })
}

export function presences(survey: Survey): Presence[] {
  const pidFiles = pidFilesOf(survey)
  const families = familiesOf(survey.sessions).filter(({ orphan }) => !orphan)
  const fileOf = new Map(pidFiles.toReversed().map((file) => [file.sessionId, file]))
  const unclaimed = families.filter(({ sessionId }) => !fileOf.has(sessionId)).map(({ root }) => root)
  const launches = unregistered(survey, pidFiles)
  const inferred = ownersByFolder(launches, unclaimed, true, survey.now)

  const found = families.map((family): Presence => {
    const { sessionId, root } = family
    const file = fileOf.get(sessionId)
    fileOf.delete(sessionId)
    if (!file && !inferred.has(root))
      return { sessionId, owner: null, account: survey.folder, ...configured(root.situation, null, survey) }
    const presence: Presence =
      file?.process && !file.vacant ? registered(file, file.process) : { sessionId, owner: inferred.get(root) ?? null }
    const signal = presence.owner && !file?.status ? inferredSignal(family, presence.owner, survey) : null
    const left = !presence.owner && file && leaving(file, root)
    if (presence.signal?.state === 'busy' && teamRests(family, survey)) delete presence.signal
    const settings = configured(root.situation, presence.owner?.process ?? null, survey)
    const isBusy = presence.signal?.state === 'busy'
    const retry = isBusy ? retryOnScreen(root.situation, presence.owner?.process, retrySign, survey) : {}
    const terminal = { process: presence.owner?.process, readDialog }
    const asking = withShownCall(signal ?? withRunning(presence, family, survey), family, terminal, survey)
    const held = heldRequest(presence, family, survey)
    const peeks = [settings, retry, asking, held].flatMap((each) => each.peeks ?? [])
    return {
      ...presence,
      ...settings,
      ...asking,
      ...retry,
      ...held,
      peeks,
      account: survey.folder,
      ...(left && { left }),
    }
  })
  // The transcript is made at the first prompt.
  const unwritten = [...fileOf.values()].flatMap((file) =>
    file.process && !file.vacant ? registered(file, file.process) : [],
  )
  return withStartUps([...found, ...unwritten], startUps(launches, inferred, pidFiles, survey))
}

/** The pid file stays as it is when one request is allowed and the next is put. */
function withRunning({ signal, owner }: Presence, family: Family<Member>, { processes }: Survey): Signal | undefined {
  if (signal?.state !== 'waiting' || !owner) return signal
  return { ...signal, running: runningCalls(callsOf(family), startedBy(owner, processes)) }
}

function registered(file: PidFile, process: ProcessInfo): Presence {
  const { sessionId, cwd, name } = file
  const signal = reportedSignal(file)
  const owner = {
    process,
    fact: pidFact(file, `Process ${process.pid} is running, and its pid file names this session`),
  }
  return {
    sessionId,
    owner,
    ...(signal && { signal }),
    ...(cwd && { cwd }),
    ...(name && { title: name }),
    ...(file.jobId && { attachCommand: ['claude', 'attach', file.jobId] }),
  }
}

/** A clean exit removes the pid file, so one that is left behind shows what the process was doing when it was killed. */
function leaving(file: PidFile, { situation }: Member): Presence['left'] {
  if (file.vacant) return { how: 'ended', fact: pidFact(file, 'It was handed to the background, and goes on there') }
  const resumedSince = (situation.lastPromptAt ?? 0) > file.writtenAt + second
  if (resumedSince || file.status === null) return undefined
  const midTurn = file.status === 'busy' || file.status === 'waiting'
  const text = `Process ${file.pid} is gone, and left a pid file that shows it ${midTurn ? 'in mid-turn' : 'between turns'}`
  return { how: midTurn ? 'died' : 'ended', fact: pidFact(file, text), pid: file.pid }
}

function unregistered({ processes, folder }: Survey, pidFiles: PidFile[]): Launch[] {
  const registeredPids = new Set(pidFiles.flatMap(({ process }) => (process ? [process.pid, process.parentPid] : [])))
  return outermost(processes.filter((process) => sessionArguments(process) !== null)).flatMap((process) => {
    const moved = process.environment.CLAUDE_CONFIG_DIR
    const isMoved = !folder.endsWith('/.claude')
    const elsewhere = moved
      ? moved.startsWith('/') && posix.relative(moved, folder) !== ''
      : isMoved && pidFiles.length > 0
    if (registeredPids.has(process.pid) || elsewhere || isTeammate(process)) return []
    const words = sessionArguments(process) ?? []
    const has = (option: RegExp): boolean => words.some((word) => option.test(word))
    const named =
      optionOf(words, /^--session-id$/) ?? (has(/^--fork-session$/) ? null : optionOf(words, /^(-r|--resume)$/))
    const project = projectName(process.cwd ?? '')
    return {
      process,
      names: named !== null && /^[\da-f-]{36}$/.test(named) ? named : null,
      resumes: has(/^(-c|--continue)$/),
      couldRun: ({ source, situation }: Member) =>
        (situation.details.cwd === process.cwd || posix.basename(posix.dirname(source.file.path)) === project) &&
        // A finished `claude -p` is not taken over by a terminal that happens to be open in its folder.
        !(situation.details.headless === true && process.tty !== null && !has(/^(-p|--print)$/)),
    }
  })
}

function inferredSignal(family: Family<Member>, owner: Owner, { processes, now }: Survey): Signal | null {
  const { situation } = family.root
  const resumed = resumedSignal(family.root, owner, now)
  if (resumed || situation.asked) return resumed
  const words = sessionArguments(owner.process) ?? []
  const neverAsks =
    situation.details.headless ||
    words.some((word) =>
      /^(-p|--print|--dangerously-skip-permissions|(--permission-mode=)?bypassPermissions)$/.test(word),
    )
  const approval = neverAsks ? null : pendingApproval(openCalls(family), startedBy(owner, processes), instantTools, now)
  return approval ?? unrecordedEnd(situation, now)
}
