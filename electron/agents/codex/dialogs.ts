/** Codex's approvals and questions, as its terminal draws them. */
import { commandWords } from '../../../shared/actions.ts'
import {
  approvalChoices,
  approvalDialog,
  blockOf,
  type Dialog,
  lineNearEnd,
  menuAbove,
  questionDialog,
  type Screen,
} from '../dialog.ts'

const asks = /^ {2}Would you like to (run the following command|make the following edits)\?$/
const hidden = /\[… \d+ lines\]/

export function readDialog({ lines }: Screen): Dialog | null {
  return approval(lines) ?? question(lines)
}

function approval(lines: string[]): Dialog | null {
  const end = lineNearEnd(lines, /^ {2}Press enter to confirm or esc to cancel/, 0)
  const items = menuAbove(lines, end)
  const above = lines.slice(0, items[0]?.line ?? 0)
  const top = above.findLastIndex((line) => asks.test(line))
  if (top < 0) return null
  const text = above.slice(top + 1).filter((line) => !hidden.test(line))
  const command = text.findIndex((line) => line.startsWith('  $ '))
  // A command can hold a dialog's own words, and would then be taken to begin there.
  const cut = above.some((line) => hidden.test(line)) || above.findIndex((line) => asks.test(line)) !== top
  // A low pane has no room for the command.
  const shown = above[top]?.includes('command')
    ? approvalDialog(
        'command',
        commandWords,
        command < 0 ? '' : blockOf(text.slice(command)).slice(2),
        cut || command < 0,
      )
    : approvalDialog('edit', 'Edit files', blockOf(text), true)
  return {
    ...shown,
    reason: /^Reason: (.+(?:\n.+)*)/m.exec(blockOf(command < 0 ? text : text.slice(0, command)))?.[1] ?? null,
    region: [top, end],
    choices: approvalChoices(items, /^Yes, (proceed|just this once) \(y\)$/, /^No, and tell Codex/),
    focus: items.some(({ focused }) => focused) ? 'choices' : 'elsewhere',
  }
}

function question(lines: string[]): Dialog | null {
  const end = lineNearEnd(lines, /enter to submit (answer|all)/, 1)
  const items = menuAbove(lines, end).map((item) => ({ ...item, label: item.label.replace(/\s{2,}.*/, '') }))
  const top = lines.slice(0, items[0]?.line ?? 0).findLastIndex((line) => /^\s*Question \d+\/\d+/.test(line))
  if (top < 0) return null
  // "None of the above" needs a note, and text is never typed into Codex.
  const options = items.filter(({ label }) => label !== 'None of the above')
  return {
    ...questionDialog(blockOf(lines.slice(top + 1, items[0]?.line)), options, undefined),
    region: [top, end],
    focus: lines[end]?.includes('tab to add notes') ? 'choices' : 'elsewhere',
  }
}
