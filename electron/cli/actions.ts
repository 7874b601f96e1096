/** `vantage request`, `answer`, `reply`, `hand-off`, `post` and `actions` */
import { actionWords, type Answer, type Chosen, outcomeWords, type RequestView } from '../../shared/actions.ts'
import { answerRequest, showRequest } from '../actions/answer.ts'
import { loggedActions } from '../actions/log.ts'
import { Refused } from '../actions/outcome.ts'
import { postEvidence, previewPost, reopenIssue } from '../actions/post.ts'
import { compact, sendReply } from '../actions/reply.ts'
import { pastedCommand, resumeInTerminal } from '../actions/resume-command.ts'
import { askForProof, handOff } from '../actions/words.ts'
import { vantagePaths } from '../store/paths.ts'
import { openStore } from '../store/store.ts'
import { withSession } from './acting.ts'
import { jsonText, print, styled, table, warn } from './output.ts'
import { shortenerFor } from './session-ids.ts'

export interface SessionOptions {
  machine?: string
  json?: boolean
}

export interface RequestOptions extends SessionOptions {
  reveal?: boolean
}

export interface AnswerOptions extends SessionOptions {
  request: string
  allow?: boolean
  deny?: string | true
  option?: number[]
  text?: string
}

export interface ReplyOptions extends SessionOptions {
  prove?: boolean
  compact?: boolean
}

export interface PostOptions extends SessionOptions {
  yes?: boolean
  reopen?: boolean
  issue?: number
}

export function request(named: string, { machine, json, reveal }: RequestOptions): Promise<void> {
  return withSession(named, machine, async (acted) => {
    const view = await showRequest(acted.actor, acted, reveal)
    if (json) print(jsonText({ request: view && publicRequest(view) }, 2))
    else print(view ? requestText(view) : 'It asks nothing now.')
  })
}

/** Programs depend on it: add fields, never rename or remove one. */
function publicRequest({
  id,
  heading,
  body,
  format,
  reason,
  questions,
  answers,
  hindrance,
  masked,
}: RequestView): object {
  return { id, heading, body, format, reason, questions, answers, hindrance, masked }
}

function requestText({ id, heading, body, reason, questions, hindrance, masked }: RequestView): string {
  let number = 0
  const asked = questions.map(({ text, multiple, options }) =>
    [
      `${text}${multiple ? ' (one or more)' : ''}`,
      ...options.map(({ label, detail }) => `  ${++number}. ${label}${detail && styled('dim', `  ${detail}`)}`),
    ].join('\n'),
  )
  const head = `${styled('bold', heading)}${id ? styled('dim', `  --request ${id}`) : ''}`
  return [
    head,
    reason && `Its reason: ${reason}`,
    body,
    ...asked,
    hindrance,
    masked && 'Add --reveal, and answer with the id that it prints.',
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** The options of several questions are numbered straight through, as `status --json` lists them. */
function chosenOf({ questions }: RequestView, numbers: number[]): Chosen[] {
  const places = questions.flatMap(({ options }, question) => options.map((_, option) => ({ question, option })))
  const stray = numbers.find((number) => number > places.length)
  if (questions.length > 0 && stray !== undefined)
    throw new Refused(`There is no option ${stray}: it has ${places.length}.`)
  const wanted = places.filter((_, index) => numbers.includes(index + 1))
  return questions.map((_, index) => ({
    options: wanted.filter(({ question }) => question === index).map(({ option }) => option),
  }))
}

export function answer(
  named: string,
  { machine, request: id, allow, deny, option, text }: AnswerOptions,
): Promise<void> {
  if (!allow && deny === undefined && !option && !text?.trim())
    throw new Error('Give one of --allow, --deny, --option and --text.')
  const kind = allow ? 'allow' : deny === undefined ? 'choose' : 'deny'
  const answerTo = (view: RequestView): Answer => {
    if (kind === 'choose') return { type: kind, chosen: text === undefined ? chosenOf(view, option ?? []) : [{ text }] }
    return kind === 'allow' ? { type: kind } : { type: kind, reason: typeof deny === 'string' ? deny : '' }
  }
  return withSession(named, machine, async (acted) =>
    print((await answerRequest(acted.actor, acted, id, kind, answerTo)).note),
  )
}

export function reply(named: string, given: string | undefined, options: ReplyOptions): Promise<void> {
  if (Boolean(given?.trim()) === Boolean(options.prove ?? options.compact))
    throw new Error('Give one of a message, --prove and --compact.')
  return withSession(named, options.machine, async (acted) => {
    const { actor, view } = acted
    if (options.compact) return print((await compact(actor, acted)).note)
    const text = given ?? askForProof(acted)
    if (text === null) throw new Refused(view.audit?.claim ? 'Its newest claim is verified.' : 'It has made no claim.')
    if (!acted.session.presence?.owner && view.state !== 'unknown') {
      const resumeCommand = resumeInTerminal(acted.saved, { ...acted, agent: acted.session.agent }, text)
      const { ssh } = acted.member.machine
      print(pastedCommand({ ssh, sshConfigFile: actor.config().ssh.configFile, cwd: view.cwd, resumeCommand }))
      throw new Refused(
        'It has ended, so nothing was sent. That command resumes it in your terminal, and “vantage resume” does so in the background.',
      )
    }
    print((await sendReply(actor, acted, { text, proof: options.prove === true })).note)
  })
}

export function printHandOff(named: string, { machine }: SessionOptions): Promise<void> {
  return withSession(named, machine, async (acted) => print(handOff(acted)))
}

export function post(named: string, { machine, yes, reopen, issue }: PostOptions): Promise<void> {
  return withSession(named, machine, async (acted) => {
    const { actor, pass } = acted
    const preview = await previewPost(actor, pass.fleet.gitea, acted)
    const confirmed = issue !== undefined
    if (confirmed && issue !== preview.issue)
      throw new Refused(`This session is linked to #${preview.issue}, not #${issue}. Choose its issue in the app.`)
    if (reopen) print((await reopenIssue(actor, pass.fleet.gitea, acted, preview.issue, confirmed)).note)
    if (yes) {
      const { note, url } = await postEvidence(actor, pass.fleet.gitea, acted, { ...preview, confirmed })
      print(`${note} ${url}`)
    } else if (!reopen) {
      print(preview.body)
      if (preview.guessedFrom !== null) warn(`#${preview.issue} is only a guess, from ${preview.guessedFrom}.`)
      const flags = preview.guessedFrom === null ? '--yes' : `--yes --issue ${preview.issue}`
      warn(
        `Nothing was posted. Add ${flags} to ${preview.editsUrl ? `update ${preview.editsUrl}` : `post this to #${preview.issue}`}.`,
      )
    }
    if (preview.reopenable && !reopen)
      warn(`#${preview.issue} is closed on a contradicted claim. Add --reopen to open it again.`)
  })
}

export function showLog({ json }: { json?: boolean }): void {
  const store = openStore(vantagePaths().dataFolder)
  const logged = loggedActions(store)
  store.close()
  const actions = logged.map(({ at, kind, by, machine, agentId, subject, outcome, note }) => ({
    at: new Date(at).toISOString(),
    kind,
    by,
    machine,
    sessionId: agentId?.replace(/.*\//, '') ?? null,
    subject,
    outcome,
    note,
  }))
  if (json) return print(jsonText({ actions }, 2))
  const short = shortenerFor(actions.flatMap(({ sessionId }) => sessionId ?? []))
  const rows = actions.map(({ at, kind, machine, sessionId, subject, outcome, note }) => [
    new Date(at).toLocaleString('sv'),
    actionWords[kind],
    machine,
    sessionId === null ? '' : short(sessionId),
    outcomeWords[outcome],
    [subject, note].filter(Boolean).join(' · '),
  ])
  print(
    rows.length > 0
      ? table(['When', 'Action', 'Machine', 'Session', 'Outcome', 'What'], rows, 'whole')
      : 'Nothing has been done yet.',
  )
}
