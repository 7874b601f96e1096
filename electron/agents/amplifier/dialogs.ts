/** Amplifier's approval and its prompt, as its terminal prints them. */
import type { OpenRequests, Tied } from '../acting.ts'
import { approvalDialog, type Dialog, type Prompt, type Screen, type Shown, squashed } from '../dialog.ts'
import { commandHeading } from '../whole-request.ts'
import { redacted } from './calls.ts'

const asking = /^Approve this action\? \[y\/n\] \(n\):(.*)$/
const prompting = /^(?:\[[^\]]*\])*>(?: |$)/
/** Amplifier prints as it goes, so whatever appears below a dialog or a prompt has changed it. */
const linesBelow = 500

const lastWritten = (lines: string[]): number => lines.findLastIndex((line) => line.trim() !== '')

export function readDialog({ lines }: Screen): Dialog | null {
  const last = lastWritten(lines)
  const typed = asking.exec(lines[last] ?? '')?.[1]
  const end = lines.findLastIndex((line) => /^╰─+╯$/.test(line))
  const asksAgain = (line: string): boolean => line === '' || line === 'Please enter Y or N' || asking.test(line)
  if (typed === undefined || end < 0 || !lines.slice(end + 1).every(asksAgain)) return null
  const top = lines.slice(0, end).findLastIndex((line) => !line.startsWith('│'))
  if (top >= 0 && !/^╭─+ .*Approval Required ─+╮$/.test(lines[top] ?? '')) return null
  const inside = lines.slice(top + 1, end).map((line) => line.replace(/^│ {0,2}| *│$/g, ''))
  return {
    ...requestIn(inside, top < 0),
    region: [top + 1, last + linesBelow],
    choices: [
      { label: 'y', role: 'allow', keys: ['y', 'Enter'] },
      { label: 'n', role: 'deny', keys: ['n', 'Enter'] },
    ],
    focus: typed === '' ? 'choices' : 'elsewhere',
  }
}

/** The top of a tall panel is off the screen. Its details are cut at 100 characters each. */
function requestIn(inside: string[], tall: boolean): Shown {
  const text = inside.join('\n').trim()
  const [, tool = 'Approval', action = '', details = text] =
    /^(?:Tool: (\S+)\nAction: )?([^]*?)\nRisk Level: [A-Z]+\n\nDetails:\n([^]*)$/.exec(text) ?? []
  return tool === 'bash' || (tall && /^ {2}command: /m.test(details))
    ? approvalDialog('command', 'Run a command', action.replace(/^Execute:\s/, ''), tall)
    : approvalDialog(/^ {2}file_path: /m.test(details) ? 'edit' : 'other', tool, details, true)
}

/** The panel takes `[word]` for a style, and `:word:` for an emoji where there is one of that name. */
function comparable(text: string): string {
  return squashed(text.replace(/\\*\[[a-z#/@][^[]*?\]/g, '')).replace(/:[\w+-]+:|[^ -~]/g, '')
}

function fits(shown: Shown, call: OpenRequests[number]): boolean {
  if (shown.subject !== 'command') {
    const path = /^ {2}file_path: ([^]*?)(?:\.\.\.)?(?=\n {2}\w+: |$(?![^]))/m.exec(shown.body)?.[1] ?? ''
    return call.subject !== 'command' && comparable(call.body).includes(comparable(path))
  }
  const [onScreen, logged] = [comparable(shown.body), comparable(call.body)]
  return call.subject === 'command' && (shown.cut ? logged.endsWith(onScreen) : logged === onScreen)
}

/**
 * The panel garbles a command, so the log must supply it. Calls that are made together open their panels at once, and a
 * key answers any one of them. A sub-agent's panel gets no keys: they steer its parent.
 */
export function tieDialog(shown: Shown, calls: OpenRequests, folder: string | null): Tied {
  const [call, other] = calls
  const untied = (answers: Tied['answers'], why: string): Tied => ({
    request: shown,
    answers,
    hindrance: `${why} Use its terminal. Sessions that start after “vantage gate install --answers” can be answered from here.`,
  })
  if (calls.some(({ bySubagent }) => bySubagent)) return untied([], 'Keys don’t reach the dialog of a sub-agent.')
  if (!call || other) return untied([], 'A key could answer another of its calls.')
  if (`${call.heading}${call.body}`.includes(redacted))
    return untied(['deny'], 'Amplifier has scrubbed a part of this from its log, so it can’t be allowed from here.')
  if (!fits(shown, call)) return untied(['deny'], 'Its dialog and its log differ, so it can’t be allowed from here.')
  if (folder === null) return untied(['deny'], 'Its folder is not known, so it can’t be allowed from here.')
  // Its tools ignore any folder that a call names.
  const heading = call.subject === 'command' ? commandHeading(folder, false) : `${call.heading} in ${folder}`
  return { request: { ...call, heading }, answers: ['allow', 'deny'] }
}

/** A long message pushes the prompt off the screen, and is then known by its end. */
export function readPrompt({ lines }: Screen, pasted?: string): Prompt | null {
  const last = lastWritten(lines)
  const from = lines.findLastIndex((line, place) => prompting.test(line) && !lines[place - 1])
  const draft = lines
    .slice(Math.max(from, 0), last + 1)
    .join('\n')
    .replace(prompting, '')
  if (pasted !== undefined) {
    const [all, text] = [squashed(lines.join('')), squashed(pasted)]
    if (all !== '' && (all.endsWith(`>${text}`) || text.endsWith(all)))
      return { region: [0, last + linesBelow], draft: pasted }
  }
  if (from < 0 || /^Processing\.\.\. \(Ctrl\+C/m.test(draft)) return null
  return { region: [from, last + linesBelow], draft }
}

/** A dialog that was left behind by Ctrl-C goes on reading lines from the terminal. */
export function pasteHazard(text: string): string | null {
  return text.includes('\n') && /^\s*y\s*$/im.test(text)
    ? 'A line that is only “y” could approve a command. Put it in a sentence.'
    : null
}
