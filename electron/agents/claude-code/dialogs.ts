/** Claude Code's approvals, questions and message box, as its terminal draws them. */
import {
  approvalChoices,
  approvalDialog,
  blockOf,
  type Dialog,
  lineNearEnd,
  menuAbove,
  type MenuItem,
  movesBetween,
  type Prompt,
  questionDialog,
  type Screen,
  type Shown,
  textOf,
} from '../dialog.ts'

const rule = /^─{10,}/
const dashes = /^\s*╌{10,}$/
const hidden = /^\s*[↑↓] \d+ more lines?/
const draftInTheWay = /^\s*Send or clear your message to answer/
/** Room for a status line of the user's own. */
const linesUnderBox = 12

export function readDialog({ lines }: Screen): Dialog | null {
  const drafted = lineNearEnd(lines, draftInTheWay, 40)
  const end = drafted >= 0 ? drafted : lineNearEnd(lines, /\besc to cancel\b|^\s*(tab to amend|↑\/↓ to navigate) ·/i, 1)
  const items = menuAbove(lines, end)
  const [first] = items
  if (!first || (first.number !== 1 && !/^\s*[↑❯]/.test(lines[first.line] ?? ''))) return null
  const top = lines.slice(0, first.line).findLastIndex((line) => rule.test(line) || /^▔{10,}/.test(line))
  const above = lines.slice(top + 1, first.line)
  const cut = top < 0 || lines.slice(0, end).some((line) => hidden.test(line))
  const dialog = /^\s*Ask\b/.test(above[0] ?? '')
    ? question(above, items, lines.slice(first.line, end))
    : approval(above, items, { cut, titled: top >= 0 }, lines[end] ?? '')
  return dialog && { ...dialog, region: [top + 1, end], ...(drafted >= 0 && { focus: 'elsewhere' }) }
}

function question(above: string[], items: MenuItem[], menu: string[]): Omit<Dialog, 'region'> {
  const review = items[0]?.label === 'Submit answers'
  // The last item in sight is an option while the list goes on below.
  const own = review || menu.some((line) => /^\s*↓ \d\./.test(line)) ? undefined : items.at(-1)
  const focused = items.find((item) => item.focused)
  const onSubmit = review ? focused === items[0] : menu.some((line) => /^\s*❯\s+(Submit|Next)$/.test(line))
  return {
    ...questionDialog(blockOf(above.slice(1)), items, own),
    focus: own?.focused ? { field: 'text', text: own.label } : focused || onSubmit ? 'choices' : 'elsewhere',
    next: ['Right'],
    ...(onSubmit && { submit: ['Enter'] }),
  }
}

function approval(
  above: string[],
  items: MenuItem[],
  { cut, titled }: { cut: boolean; titled: boolean },
  footer: string,
): Omit<Dialog, 'region'> | null {
  const asks = above.findLastIndex((line) => /^\s*(Do you want|Would you like) to /.test(line))
  if (asks < 0) return null
  const [opens, closes] = [
    above.findIndex((line) => dashes.test(line)),
    above.findLastIndex((line) => dashes.test(line)),
  ]
  const framed = opens < closes
  const heading = !titled || (cut && !framed) ? '' : (above[0] ?? '').trim().replace(/\s{2,}/g, ' · ')
  const text = above.slice(framed ? opens + 1 : Number(titled), closes < 0 ? asks : closes)
  const subject = subjectOf(heading, above[asks] ?? '', closes >= 0 || text.some((line) => line.startsWith(' │')))
  const body = blockOf(text.map((line) => line.replace(/^ │( |$)/, ' ')))
  const named = subject === 'edit' ? `${above[asks]?.trim()}\n${body}` : body

  const choices = approvalChoices(items, /^Yes(, manually approve edits)?$/, /^(No\b|Tell Claude what to change)/)
  const focused = items.findIndex((item) => item.focused)
  const no = choices.findIndex(({ role }) => role === 'deny')
  const denial = no < items.length ? choices[no] : undefined
  if (denial && subject === 'plan') Object.assign(denial, { keys: ['Escape'], write: denial.keys })
  else if (denial && /tab to amend/i.test(footer)) denial.write = focused === no ? ['Tab'] : movesBetween(focused, no)
  // Tab turns a choice into a text field, and takes every other hint out of the footer.
  const typing = subject === 'plan' ? focused === no : /^\s*esc to cancel$/i.test(footer)
  const field = { field: focused === no ? 'deny' : 'other', text: items[focused]?.label ?? '' } as const
  return {
    ...approvalDialog(subject, heading || 'Approval', named, cut),
    choices,
    focus: focused < 0 ? 'elsewhere' : typing && field.text !== 'Yes' ? field : 'choices',
    later: / (?!1 )\d+ of \d+$/.test(heading),
  }
}

/** Without its title, only the lines that it draws around a command tell. */
function subjectOf(heading: string, asks: string, ruled: boolean): Shown['subject'] {
  if (heading.startsWith('Ready to code')) return 'plan'
  if (/ to (make this edit|create|overwrite|write) /.test(asks)) return 'edit'
  const isCommand = heading === '' ? ruled && asks.includes('to proceed?') : /^(Bash|PowerShell) command/.test(heading)
  return isCommand ? 'command' : 'other'
}

export function readPrompt({ lines, cells }: Screen): Prompt | null {
  const to = lineNearEnd(lines, rule, linesUnderBox)
  const from = lines.slice(0, Math.max(to, 0)).findLastIndex((line) => rule.test(line))
  if (from < 0 || !/^[❯>](\s|$)/.test(lines[from + 1] ?? '') || lines.some((line) => draftInTheWay.test(line)))
    return null
  // Its list of agents has such a box too, for starting a new session.
  if (lines.slice(to).some((line) => /^\s*enter to /.test(line))) return null
  const box = cells.slice(from + 1, to).map((row) => row.slice(2))
  // A suggested prompt is dim, but for its first letter, which is under the cursor.
  const suggested =
    box[0]?.[1]?.dim && box.flat().every(({ dim, character }, index) => dim || index === 0 || character === ' ')
  return { region: [from, to], draft: suggested ? '' : box.map(textOf).join('\n').trim() }
}
