/** In tmux, Claude Code is answered with keys. Elsewhere it takes answers through a hook, and messages through its inbox. */
import { text as readAll } from 'node:stream/consumers'
import { type Answer, type Question, Refused } from '../../../shared/actions.ts'
import { type JsonObject, objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import type { Acting, DirectRoutes, Pending, RunningSession, StartScript } from '../acting.ts'
import { wordsOf } from '../questions.ts'
import { subjectOf, wholeRequestOf } from '../whole-request.ts'
import answerHook from './answer-hook.sh?raw'
import { readDialog, readPrompt } from './dialogs.ts'
import { resuming } from './resuming.ts'
import { toolOf } from './tools.ts'

export const acting: Acting = {
  readDialog,
  readPrompt,
  shellFolderIn: (row) => stringOf(row.cwd),
  compactCommand: (instructions) => `/compact ${instructions}`,
  answerHook: { event: 'PermissionRequest', timeoutSeconds: 86_400, script: answerHook },
  direct: (session) => (session.process.pane ? {} : outsideTmux(session)),
  queues: true,
  interruptKeys: ['Escape'],
  resuming,
}

const listRequests = `
cd "$1/vantage-requests" 2>/dev/null || exit 0
for file in $(ls -tr "$2".*.json 2>/dev/null); do
  hook=\${file%.json}
  if kill -0 "\${hook##*.}" 2>/dev/null && [ ! -e "$hook.answer" ]; then printf '%s ' "$hook"; cat "$file"; fi
done`

/** `ln` fails if there is an answer already, and the hook never sees half of one. */
const putAnswer = `
umask 077
cd "$1/vantage-requests" && [ -e "$2.json" ] && printf '%s\\n' "$3" >"$2.$$" && ln "$2.$$" "$2.answer" && echo sent || echo gone
rm -f "$2.$$"`

/** Perl is on every Mac and in the base of most Linux systems, and a shell can't open a socket. */
const putMessage = `
inbox=$(sed -n 's/.*"messagingSocketPath":"\\([^"]*\\)".*/\\1/p' "$1/sessions/$2.json")
printf '%s\\n' "$3" | perl -MIO::Socket::UNIX -e '$s = IO::Socket::UNIX->new($ARGV[0]) or exit 1; print $s <STDIN>' "$inbox" &&
  echo sent || echo gone`

function outsideTmux({ sessionId, process }: RunningSession): DirectRoutes {
  async function run(start: StartScript, script: string, ...args: string[]): Promise<string> {
    const withFolder = `folder=\${1:-$HOME/.claude}; shift; set -- "$folder" "$@"${script}`
    return readAll((await start(withFolder, [process.environment.CLAUDE_CONFIG_DIR ?? '', ...args])).stdout)
  }
  function pendingOf(line: string, start: StartScript): Pending | [] {
    const [, name = '', json = ''] = /^([\w.-]+) (.*)$/s.exec(line) ?? []
    const request = parseObject(json)
    if (!request) return []
    const input = objectOf(request.tool_input)
    const tool = toolOf(stringOf(request.tool_name) ?? '', input, stringOf(request.cwd))
    const subject = subjectOf(tool, input)
    return {
      ...wholeRequestOf(tool, input),
      subject,
      cut: false,
      complete: true,
      identity: name,
      answers: subject === 'question' ? ['choose'] : ['allow', 'deny'],
      takesReason: true,
      async send(answer, questions) {
        const output = { hookEventName: 'PermissionRequest', decision: decisionOf(answer, questions, input) }
        const said = await run(start, putAnswer, name, JSON.stringify({ hookSpecificOutput: output }))
        if (said === 'gone\n') throw new Refused('It has just been answered.')
      },
      taken: async () => false,
    }
  }
  return {
    pending: async (start) =>
      (await run(start, listRequests, sessionId)).split('\n').flatMap((line) => pendingOf(line, start)),
    setUp:
      'Outside tmux, Claude Code is answered through a hook, and none has this request, so answer it in its terminal. “vantage gate install --answers” adds or updates the hook.',
    async message(content, start) {
      const line = JSON.stringify({ type: 'user', message: { role: 'user', content } })
      if ((await run(start, putMessage, String(process.pid), line)) === 'gone\n')
        throw new Refused(
          'It is not in tmux, and its inbox could not be opened. That needs perl and a recent Claude Code.',
        )
    },
    asPeer: true,
  }
}

function decisionOf(answer: Answer, questions: Question[], input: JsonObject): object {
  // A tool that itself asks the user, such as the plan's, goes ahead only when its input comes back.
  if (answer.type === 'allow') return { behavior: 'allow', ...('plan' in input && { updatedInput: input }) }
  // As in the terminal, a bare "No" also ends the turn.
  if (answer.type === 'deny')
    return { behavior: 'deny', message: answer.reason || 'The user denied this.', interrupt: answer.reason === '' }
  const answers = questions.map((question, index) => [
    question.text,
    wordsOf(answer.chosen[index] ?? { options: [] }, question).join(', '),
  ])
  return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) as unknown } }
}
