/** Starts an ended session again on its own machine, detached, with one more message. */
import { createInterface } from 'node:readline'
import { stripVTControlCharacters } from 'node:util'
import type { ActionResult } from '../../shared/actions.ts'
import { minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt, plainText } from '../../shared/excerpt.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import { act, type Actor } from './act.ts'
import loginExports from './login-exports.sh?raw'
import { once } from './once.ts'
import { Failed, Refused, Unconfirmed } from './outcome.ts'
import stamp from './process-stamp.sh?raw'
import { lookAgain, reaching, requireOwnProcess, type SeenSession, type Target } from './reach.ts'
import { pauseOf } from './reply.ts'
import script from './resume.sh?raw'
import { type Host, startScript } from './shell.ts'
import { until } from './until.ts'

const timeToStart = minute
/** An agent records the message before it finds that it is signed out or over its quota. */
const timeToFail = 2 * second

export interface Round {
  text: string
  /** With it, nothing is sent if the session has gone on since. */
  pause?: string
  /** The id of a choice, for a run whose own permissions are not known. */
  permissions?: string
}

export function requireEnded(seen: SeenSession): void {
  const { session, view } = seen
  requireOwnProcess(seen)
  if (session.presence?.owner)
    throw new Refused(`It is still running, as process ${session.presence.owner.process.pid}, so it is not resumed.`)
  const doubt = session.doubt ?? session.problem
  if (doubt !== null) throw new Refused(`It is not known to have ended, so it is not resumed. ${doubt}.`)
  // A resume would take this id for a flag or a path.
  if (!/^\w[\w.-]*$/.test(view.sessionId)) throw new Refused('Its id is not one that its agent can resume.')
  if (!view.cwd.startsWith('/')) throw new Refused('Its folder is not recorded, so it can’t be resumed there.')
}

export function folderIsGone({ view: { cwd, machine, branch } }: SeenSession): string {
  const command = shellCommand(['git', 'worktree', 'add', cwd, branch ?? 'BRANCH'])
  return `Its folder on ${machine} is gone. Bring it back with “${command}” in its repository and try again, or start a new session from its hand-off.`
}

/** The variable that leads its agent to the transcript, where that is not in the usual place. */
function homeVariable({ session, watch }: SeenSession): string | null {
  const { home } = session.agent.acting.resuming
  const path = session.root?.source.file.path ?? ''
  if (!home?.below.test(path)) return null
  const folder = path.replace(home.below, '')
  return folder === `${watch.seen?.host.home}${home.usual}` ? null : `${home.variable}=${folder}`
}

function flagsFor({ saved }: Target, { session }: SeenSession, picked: string | undefined): string[] {
  const permissions = saved.launches.permissionsOf(session)
  if ('flags' in permissions) return permissions.flags
  const choice = permissions.choices.find(({ id }) => id === picked)
  if (choice) return choice.flags
  const ids = permissions.choices.map(({ id }) => id).join(', ')
  throw new Refused(`The permissions that it ran with were not seen. Pick one of these: ${ids}.`)
}

/** Runs `work` while it holds the session's lock on its machine. `ask` sends the script a line, and gives its answer. */
async function withLock<Result>(
  host: Host,
  seen: SeenSession,
  { text, command }: { text: string; command: string[] },
  work: (ask: (word: string) => Promise<string>) => Promise<Result>,
): Promise<Result> {
  const { kind, sessionId, cwd, machine } = seen.view
  const args = [`${kind}-${sessionId}`, cwd, homeVariable(seen) ?? '', text, ...command]
  const running = await startScript(host, [loginExports, stamp, script].join('\n'), { args, timeout: 3 * minute })
  const ended = running.ended.then(() => `The script on ${machine} ended early.`, messageOf)
  running.stderr.resume()
  const lines = createInterface(running.stdout)[Symbol.asyncIterator]()
  const obstacles = new Map([
    ['no-folder', folderIsGone(seen)],
    ['no-program', `“${command[0]}” is not on the PATH of a login shell on ${machine}.`],
    ['no-room', `~/.local/state/vantage can’t be written on ${machine}, so nothing was started.`],
    ['busy', 'It has just been resumed from Vantage, and that run has not ended.'],
  ])
  async function hear(): Promise<string> {
    const line = await lines.next()
    if (line.done) throw new Error(await ended)
    if (obstacles.has(line.value)) throw new Refused(obstacles.get(line.value))
    return line.value
  }
  try {
    await hear().catch((error: unknown) => {
      throw error instanceof Refused ? error : new Refused(`${messageOf(error)} Nothing was started.`)
    })
    return await work((word) => (running.stdin.write(`${word}\n`), hear()))
  } finally {
    running.stdin.end()
  }
}

/** Null while it runs. */
function exitIn(answer: string): { status: number; words: string } | null {
  const [, status, output = ''] = /^exited (\d+) (.*)$/s.exec(answer) ?? []
  const lines = stripVTControlCharacters(output)
    .split('\u001f')
    .map((line) => excerpt(line, 300))
  return status === undefined ? null : { status: Number(status), words: lines.filter(Boolean).slice(-2).join(' ') }
}

/** A server that still has the session loaded runs the turn itself, with the permissions that it has there. */
function resumeInKeeper(actor: Actor, host: Host, target: Target, seen: SeenSession, text: string): Promise<void> {
  const { sessionId, agent, presence } = seen.session
  const process = presence?.keeper
  const message = process && agent.acting.direct?.({ sessionId, process, askers: [], interrupted: false }).message
  if (!message) throw new Refused('A server still has it loaded. Try again in a few minutes.')
  const pause = pauseOf(seen)
  return once(actor.dataFolder, `${target.agentId} resume ${pause}`, 'It has just been resumed from Vantage.', () =>
    reaching(host, (reach) =>
      reach.send(
        () => message(text, reach.start),
        async () => pauseOf(await lookAgain(target)) !== pause,
      ),
    ),
  )
}

export function resume(actor: Actor, target: Target, round: Round): Promise<ActionResult> {
  const { member, agentId, saved } = target
  const text = plainText(round.text).trim()
  return act(actor, member.machine, { kind: 'resume', agentId, subject: text }, async (host) => {
    if (text === '') throw new Refused('The message is empty.')
    if (text.startsWith('/'))
      throw new Refused('Its agent would run a message that starts with “/” as a command. Put a word before it.')
    const seen = await lookAgain(target)
    const pause = round.pause ?? pauseOf(seen)
    function requireUnmoved(now: SeenSession): void {
      requireEnded(now)
      if (pauseOf(now) !== pause) throw new Refused('The agent has gone on since this was written.')
    }
    requireUnmoved(seen)
    const { keeper } = seen.session.presence ?? {}
    const flags = keeper ? [] : flagsFor(target, seen, round.permissions)
    const command = seen.session.agent.acting.resuming.headless(seen.view.sessionId, flags)
    const promptAt = seen.session.root?.situation.lastPromptAt

    return withLock(host, seen, { text, command }, async (ask) => {
      // Another round may have come and gone while the lock was being taken.
      requireUnmoved(await lookAgain(target))
      if (keeper) {
        await resumeInKeeper(actor, host, target, seen, text)
        return { note: `Resumed on ${host.name}, in the server that still had it loaded.` }
      }
      const exit = async (): Promise<ReturnType<typeof exitIn>> => exitIn(await ask('status'))
      async function hasMessage(): Promise<boolean> {
        const { session } = await lookAgain(target)
        if (session.root?.situation.lastPromptAt === promptAt) return false
        saved.launches.noteResumed(session, flags)
        return true
      }
      let started = false
      try {
        started = (await ask('go')) === 'started'
        await until(async () => (await exit()) !== null || hasMessage(), timeToStart)
        await until(async () => (await exit()) !== null, timeToFail)
        const [end, arrived] = [await exit(), await hasMessage()]
        if (end && (end.status !== 0 || !arrived))
          throw new Failed(`${seen.view.label} ended at once, with status ${end.status}. ${end.words}`.trim())
        if (!arrived) throw new Error('It has started, and has not recorded the message yet.')
      } catch (error) {
        if (error instanceof Failed || (error instanceof Refused && !started)) throw error
        throw new Unconfirmed(`${messageOf(error)} It may be running, so look at the agent before you try again.`)
      }
      return { note: `Resumed on ${host.name}${flags.length > 0 ? `, with ${shellCommand(flags)}` : ''}.` }
    })
  })
}
