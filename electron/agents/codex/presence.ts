/** Which process runs which Codex session. It is the one that holds the rollout or its lock open: often a daemon. */
import { posix } from 'node:path'
import type { ProcessInfo } from '../../../shared/observation.ts'
import type { Presence, Survey } from '../agent.ts'
import { familiesOf, type Member } from '../families.ts'
import { type Launch, type Owner, ownersByFolder, processFact } from '../folder-ownership.ts'
import { dialogIn } from '../open-request.ts'
import { screenOf, withStartUps } from '../own-dialogs.ts'
import { retryOnScreen } from '../retry-on-screen.ts'
import { readDialog } from './dialogs.ts'
import { type CodexProcess, codexProcess } from './launch.ts'
import { hasOpenPlan, planSignal, startUp } from './screens.ts'
import { limitFromConfig } from './settings.ts'
import { callsForAction, signalOf } from './signal.ts'
import { titlesOf } from './titles.ts'

interface Hold {
  holder: CodexProcess
  path: string
}

const threadId = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.(jsonl|lock)$/

function codexProcesses({ processes, folder }: Survey): CodexProcess[] {
  const all = processes.flatMap((process) => codexProcess(process) ?? [])
  // The npm package starts the real program from a script.
  const launchers = new Set(all.filter(({ role }) => role !== 'daemon').map(({ process }) => process.parentPid))
  return all.filter(({ process }) => {
    const moved = process.environment.CODEX_HOME
    if (moved?.startsWith('/') && posix.relative(moved, folder) !== '') return false
    return !launchers.has(process.pid) || process.openFiles.length > 0
  })
}

export function liveFiles(survey: Survey): string[] {
  const known = new Set(survey.files.map(({ path }) => posix.basename(path)))
  return codexProcesses(survey)
    .flatMap(({ process }) => process.openFiles)
    .flatMap((path) => {
      // An open file goes by its real path, which differs from the listed one behind a link.
      const below = /\/sessions\/\d{4}\/\d\d\/\d\d\/rollout-[^/]+\.jsonl$/.exec(path)?.[0]
      return below !== undefined && (path.startsWith(survey.folder) || known.has(posix.basename(path)))
        ? survey.folder + below
        : []
    })
}

function holdsOf(running: CodexProcess[]): Map<string, Hold> {
  const holds = new Map<string, Hold>()
  for (const holder of running) {
    for (const path of holder.process.openFiles) {
      const id = threadId.exec(path)?.[1]
      if (id !== undefined && !holds.get(id)?.path.endsWith('.jsonl')) holds.set(id, { holder, path })
    }
  }
  return holds
}

interface Thread {
  id: string
  root: Member | null
  title: string | null
}

/** Nothing links a terminal to the thread that its daemon runs for it, so the best clue decides. */
function terminalsOf(threads: Thread[], free: Set<CodexProcess>): Map<string, ProcessInfo> {
  const paired = new Map<string, ProcessInfo>()
  const inFolder = ({ root }: Thread, { process }: CodexProcess): boolean => root?.situation.details.cwd === process.cwd
  const clues: ((thread: Thread, terminal: CodexProcess) => boolean)[] = [
    (thread, terminal) =>
      inFolder(thread, terminal) && !!thread.title && !!terminal.process.pane?.title?.includes(thread.title),
    ({ id }, { words }) => words.includes(id),
    inFolder,
    () => true,
  ]
  for (const clue of clues) {
    for (const thread of threads) {
      const terminal = paired.has(thread.id) ? undefined : [...free].find((each) => clue(thread, each))
      if (!terminal) continue
      paired.set(thread.id, terminal.process)
      free.delete(terminal)
    }
  }
  return paired
}

function launchOf({ process, words }: CodexProcess): Launch {
  return {
    process,
    names: words.includes('resume') ? (words.find((word) => /^[\da-f-]{36}$/.test(word)) ?? null) : null,
    resumes: false,
    couldRun: ({ situation }) =>
      situation.details.cwd === process.cwd && (!situation.details.headless || words.includes('exec')),
  }
}

export function presences(survey: Survey): Presence[] {
  const { now } = survey
  const running = codexProcesses(survey)
  const holds = holdsOf(running)
  const titles = titlesOf(survey)
  const families = new Map(familiesOf(survey.sessions).map((family) => [family.sessionId, family]))
  const written = new Set(survey.sessions.map(({ situation }) => situation.sessionId))
  // The rollout is made at the first prompt; until then there is only the lock.
  const unwritten = [...holds].flatMap(([id, { path }]) =>
    !written.has(id) && path.startsWith(`${survey.folder}/thread-`) ? id : [],
  )
  const threads = [...families.keys(), ...unwritten]
    .map((id): Thread => ({ id, root: families.get(id)?.root ?? null, title: titles.get(id) ?? null }))
    .sort((a, b) => (b.root?.source.changedAt ?? 0) - (a.root?.source.changedAt ?? 0))

  const free = running.filter(
    ({ role, process }) =>
      role !== 'daemon' && role !== 'server' && !process.openFiles.some((path) => threadId.test(path)),
  )
  const freeTerminals = free.filter(({ role }) => role === 'terminal')
  const terminals = terminalsOf(
    threads.filter(({ id }) => holds.get(id)?.holder.role === 'daemon'),
    new Set(freeTerminals),
  )
  // Where open files can't be listed, folders and times are all there is.
  const unheld = threads.flatMap(({ id, root }) => (root && !holds.has(id) ? root : []))
  const inferred = ownersByFolder(holds.size === 0 ? free.map(launchOf) : [], unheld, true, now)

  const paired = new Set([...terminals.values(), ...[...inferred.values()].map(({ process }) => process)])
  const startUps = freeTerminals.flatMap((terminal) => startUp(terminal, paired.has(terminal.process), survey))
  for (const [id, terminal] of terminals)
    if (startUps.some(({ owner }) => owner?.process === terminal)) terminals.delete(id)

  const found = threads.flatMap(({ id, root, title }): Presence | [] => {
    const hold = holds.get(id)
    const family = families.get(id)
    const terminal = terminals.get(id)
    const owner = hold ? ownerOf(hold, now) : ((root && inferred.get(root)) ?? null)
    const limit = root && limitFromConfig(survey, root.situation)
    const presence: Presence = {
      sessionId: id,
      owner,
      account: survey.folder,
      ...((terminal || hold?.holder.role === 'terminal') && { headless: false }),
      ...(terminal && { terminal }),
      ...(title && { title }),
      ...(limit && { limit }),
    }
    if (!owner) return presence
    const abandoned = hold?.holder.role === 'daemon' && !terminal
    if (!family) {
      const cwd = (terminal ?? owner.process).cwd
      return abandoned || hold?.holder.role === 'server' ? [] : { ...presence, ...(cwd && { cwd }) }
    }
    if (abandoned && [family.root, ...family.children].every(({ situation }) => situation.turn?.phase !== 'running')) {
      const fact = processFact(
        'Its terminal has gone. The daemon keeps a session loaded for a while afterwards',
        'inferred',
        now,
      )
      return { ...presence, owner: null, keeper: owner.process, left: { how: 'ended', fact } }
    }
    const rivals = threads.filter(
      (other) =>
        other.id !== id && terminals.has(other.id) && other.root?.situation.details.cwd === root?.situation.details.cwd,
    )
    const surelyShown = rivals.every((other) => other.title && title && other.title !== title)
    const shownIn = surelyShown ? (terminal ?? owner.process) : undefined
    const { situation } = family.root
    const asksPlan = hasOpenPlan(situation)
    const { shown, peeks } = dialogIn(
      { process: callsForAction(shownIn) ? shownIn : undefined, readDialog },
      family,
      survey,
    )
    const signal = asksPlan
      ? planSignal(situation, shownIn, survey)
      : signalOf(family, owner, { terminal: shownIn, shown }, survey)
    const retry = retryOnScreen(situation, shownIn, /^\W*Reconnecting\.\.\. /m, survey)
    return { ...presence, peeks, ...retry, ...(signal && { signal }), ...(asksPlan && { peeks: screenOf(shownIn) }) }
  })
  return withStartUps(found, startUps)
}

function ownerOf({ holder: { process, role }, path }: Hold, now: number): Owner {
  const who = role === 'daemon' ? `Codex’s daemon, process ${process.pid},` : `Process ${process.pid}`
  const text = `${who} holds this session’s ${path.endsWith('.lock') ? 'lock' : 'file'} open`
  return { process, fact: { text, basis: 'observed', origin: { type: 'file', path }, at: now } }
}
