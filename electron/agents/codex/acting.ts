/** Codex is answered through its daemon, by the request's id. Text never goes through its terminal: on a dialog, it approves. */
import { type Answer, type Question, Refused } from '../../../shared/actions.ts'
import { type JsonObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'
import type { Acting, DirectRoutes, Pending, RunningSession, StartScript } from '../acting.ts'
import { approvalDialog, type Shown } from '../dialog.ts'
import { questionsOf, wordsOf } from '../questions.ts'
import { commandHeading, marked, wholeRequestOf } from '../whole-request.ts'
import { type AppServer, openAppServer } from './app-server.ts'
import { readDialog } from './dialogs.ts'
import { codexProcess } from './launch.ts'
import { resuming } from './resuming.ts'
import { commandOf, folderOf } from './tools.ts'

export const acting: Acting = {
  readDialog,
  direct: (session) => (codexProcess(session.process)?.role === 'daemon' ? daemonRoutes(session) : queueRoute(session)),
  queues: true,
  isServer: (process) => codexProcess(process)?.role !== 'headless',
  interruptKeys: ['Escape'],
  resuming,
}

function daemonRoutes({ sessionId: threadId, process, askers }: RunningSession): DirectRoutes {
  const open = (start: StartScript): Promise<AppServer> => openAppServer(start, process, true)
  return {
    pending: async (start) => pendingIn(await open(start), askers),
    async message(text, start) {
      await (await open(start)).call('turn/start', { threadId, input: [{ type: 'text', text }] })
    },
    async interrupt(start) {
      const server = await open(start)
      const latestTurn = { threadId, excludeTurns: true, initialTurnsPage: { limit: 1 } }
      const [turn] = listOf(objectOf((await server.call('thread/resume', latestTurn)).initialTurnsPage).data)
      if (objectOf(turn).status !== 'inProgress') throw new Refused('Its turn has just ended.')
      await server.call('turn/interrupt', { threadId, turnId: objectOf(turn).id })
    },
    // It takes no instructions, and keeps the user's own messages.
    async compact(start) {
      await (await open(start)).call('thread/compact/start', { threadId })
    },
  }
}

/** What `codex queue` does, with the text kept off a command line. A terminal, or an app's server, looks at it every 10 s. */
function queueRoute({ sessionId: threadId, process, interrupted }: RunningSession): DirectRoutes {
  const { role, words } = codexProcess(process) ?? {}
  const inApp = role === 'server' && words?.includes('app-server')
  // After an interruption it leaves the queue alone until the user's next turn has ended.
  if (interrupted || !(inApp || role === 'terminal')) return { inApp }
  return {
    inApp,
    async message(text, start) {
      const server = await openAppServer(start, process, false)
      await server.call('thread/queue/add', {
        threadId,
        clientUserMessageId: crypto.randomUUID(),
        input: [{ type: 'text', text }],
      })
    },
  }
}

const isRequest = (message: JsonObject): boolean => message.method !== undefined && message.id !== undefined

async function pendingIn(server: AppServer, askers: string[]): Promise<Pending[]> {
  // Joining a thread replays its open requests, and would load one that is not running.
  const loaded = listOf((await server.call('thread/loaded/list', {})).data)
  const items: JsonObject[] = []
  for (const threadId of askers.filter((id) => loaded.includes(id))) {
    // A request to change files only names its item. While that is under way, no other call gives it.
    const latestTurn = { threadId, excludeTurns: true, initialTurnsPage: { limit: 1, itemsView: 'full' } }
    const { thread, initialTurnsPage } = await server.call('thread/resume', latestTurn)
    items.push(...listOf(objectOf(initialTurnsPage).data).flatMap((turn) => listOf(objectOf(turn).items).map(objectOf)))
    if (listOf(objectOf(objectOf(thread).status).activeFlags).length > 0)
      await server.hear((message) => isRequest(message) && objectOf(message.params).threadId === threadId)
  }
  const started = server.heard.filter(({ method }) => method === 'item/started')
  items.push(...started.map(({ params }) => objectOf(objectOf(params).item)))
  return server.heard.filter(isRequest).flatMap(({ id, method, params }): Pending | [] => {
    const asked = objectOf(params)
    const shown = shownOf(
      method,
      asked,
      items.findLast((item) => item.id === asked.itemId),
    )
    if (!shown) return []
    const isResolved = (): boolean =>
      server.heard.some((each) => each.method === 'serverRequest/resolved' && objectOf(each.params).requestId === id)
    return {
      ...shown,
      complete: true,
      identity: JSON.stringify([id, asked.itemId]),
      answers: shown.subject === 'question' ? ['choose'] : ['allow', 'deny'],
      takesReason: false,
      async send(answer, questions) {
        if (isResolved()) throw new Refused('It has just been answered in its terminal.')
        server.send({ id, result: resultOf(answer, questions, asked) })
      },
      taken: async () => isResolved(),
    }
  })
}

function commandShown(asked: JsonObject): Shown | null {
  const [command, folder] = [stringOf(asked.command), folderOf(asked.cwd)]
  if (command === null || (asked.kind ?? 'command') !== 'command') return null
  const { additionalPermissions, networkApprovalContext, environmentId } = asked
  const rights = [additionalPermissions, networkApprovalContext].flatMap((each) => (each ? JSON.stringify(each) : []))
  const elsewhere = (environmentId ?? 'local') === 'local' ? '' : ` on ${stringOf(environmentId)}`
  const heading = `${commandHeading(folder, false)}${elsewhere}${rights.length > 0 ? `, with ${rights.join(' and ')}` : ''}`
  return approvalDialog('command', heading, unwrapped(command), folder === null)
}

/** A file that is added or deleted comes as its bare text. */
function changesShown(item: JsonObject | undefined): Shown & Pick<Pending, 'paths'> {
  const changes = listOf(item?.changes).map((each) => {
    const { path, kind, diff } = objectOf(each)
    const { type, move_path: movedTo } = objectOf(kind)
    const [from, to, text] = [stringOf(path) ?? '', stringOf(movedTo), stringOf(diff) ?? '']
    const lines =
      type === 'add'
        ? [`*** Add File: ${from}`, ...marked('+', text)]
        : type === 'delete'
          ? [`*** Delete File: ${from}`, ...marked('-', text)]
          : [`*** Update File: ${from}`, text.trimEnd()]
    return { path: to ?? from, lines }
  })
  const body = changes.flatMap(({ lines }) => lines).join('\n')
  return {
    ...approvalDialog('edit', changes.length === 1 ? 'Edit a file' : 'Edit files', body, changes.length === 0),
    format: 'diff',
    paths: changes.map(({ path }) => path),
  }
}

function shownOf(method: unknown, asked: JsonObject, item: JsonObject | undefined): Shown | null {
  const reason = stringOf(asked.reason)
  const command = method === 'item/commandExecution/requestApproval' && commandShown(asked)
  if (command) return { ...command, reason }
  // One that names a root asks for the whole session.
  if (method === 'item/fileChange/requestApproval' && !asked.grantRoot) return { ...changesShown(item), reason }
  if (method !== 'item/tool/requestUserInput' || questionsOf(asked).length === 0) return null
  return { ...wholeRequestOf({ kind: 'question', question: '' }, asked), subject: 'question', cut: false }
}

/** The daemon gives `bash -lc "…"` as one quoted line. */
function unwrapped(line: string): string {
  const piece = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g
  const words = (line.match(/(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\])+/g) ?? []).map((word) =>
    word.replace(
      piece,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? '',
    ),
  )
  return words.length === 3 && commandOf(words) === words[2] ? commandOf(words) : line
}

function resultOf(answer: Answer, questions: Question[], asked: JsonObject): object {
  if (answer.type !== 'choose') return { decision: answer.type === 'allow' ? 'accept' : 'cancel' }
  const answers = answer.chosen.map((chosen, index) => [
    objectOf(listOf(asked.questions)[index]).id,
    { answers: wordsOf(chosen, questions[index]) },
  ])
  return { answers: Object.fromEntries(answers) as unknown }
}
