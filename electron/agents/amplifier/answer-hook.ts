/** Reaches the hook's `answers.py` through its mailbox, a folder for each running session. */
import { posix } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import { Refused } from '../../../shared/actions.ts'
import { objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import type { DirectRoutes, Pending, RunningSession, StartScript } from '../acting.ts'
import { commandHeading, subjectOf, wholeRequestOf } from '../whole-request.ts'
import { toolOf } from './tools.ts'

/** Leaves the rest of the script in the mailbox. A process that was killed leaves its own behind. */
const enterMailbox = `
umask 077
for box in "$HOME/.amplifier/vantage-requests/$1".* ''; do
  [ -n "$box" ] || exit 0
  kill -0 "\${box##*.}" 2>/dev/null && cd "$box" && break
done
shift
`

const listRequests = `for file in *.request; do [ -e "\${file%.*}.answer" ] || cat "$file" 2>/dev/null; done; true`

/** `ln` fails if there is an answer already, and the hook never sees half of one. */
const putAnswer = `
[ -e "$1.request" ] && printf '%s\\n' "$2" >"$$.new" && ln "$$.new" "$1.answer" && echo sent
rm -f "$$.new"`

/** The hook takes a message by renaming it, so one that can still be removed will never arrive. */
const putMessage = `
printf %s "$1" >"$$.new" && mv "$$.new" "$$.message" || exit 0
for _ in 1 2 3 4 5 6 7 8 9 10; do
  sleep 0.5
  [ -s "$$.outcome" ] && cat "$$.outcome" && rm -f "$$.outcome" && exit 0
done
rm "$$.message" 2>/dev/null && echo unread || echo taken`

const obstacles: Record<string, string> = {
  '': 'Its session has just ended.',
  dialog: 'A dialog is open in its terminal. Answer that first.',
  draft: 'Its terminal holds a draft, to which this would be joined. Send or clear that first.',
  busy: 'Its terminal is not at its box for messages.',
  unread: 'It did not take the message within 5 s, so nothing was sent. It may be suspended.',
}

export function hookRoutes({ sessionId }: RunningSession): DirectRoutes {
  async function run(start: StartScript, script: string, ...args: string[]): Promise<string> {
    const { stdout } = await start(enterMailbox + script, [sessionId, ...args])
    return (await readAll(stdout)).trim()
  }
  function pendingOf(line: string, start: StartScript): Pending | [] {
    const request = parseObject(line) ?? {}
    const [id, folder] = [stringOf(request.id), stringOf(request.folder)]
    if (id === null || folder === null || !/^[\w-]+$/.test(id)) return []
    const input = objectOf(request.input)
    const tool = toolOf(stringOf(request.tool) ?? '', input)
    const whole = wholeRequestOf(tool, input)
    return {
      ...whole,
      ...(tool.kind === 'shell' && { heading: commandHeading(folder, false) }),
      ...(tool.kind === 'edit' && {
        heading: `${whole.heading} in ${folder}`,
        paths: tool.files.map(({ path }) => posix.resolve(folder, path)),
      }),
      subject: subjectOf(tool, input),
      cut: false,
      complete: true,
      identity: id,
      answers: ['allow', 'deny'],
      takesReason: true,
      async send(answer) {
        const decision = { allow: answer.type === 'allow', reason: answer.type === 'deny' ? answer.reason : '' }
        if ((await run(start, putAnswer, id, JSON.stringify(decision))) !== 'sent')
          throw new Refused('It has just been answered.')
      },
      taken: async () => (await run(start, '[ -e "$1.request" ] || echo taken', id)) === 'taken',
    }
  }
  return {
    offered: async (start) => (await run(start, 'echo yes')) === 'yes',
    setUp:
      'Only its terminal can take this. Sessions that start after “vantage gate install --answers” can be answered from here.',
    pending: async (start) => (await run(start, listRequests)).split('\n').flatMap((line) => pendingOf(line, start)),
    async message(text, start) {
      const obstacle = obstacles[await run(start, putMessage, text)]
      if (obstacle) throw new Refused(obstacle)
    },
  }
}
