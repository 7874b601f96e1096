/** OpenCode's approvals, questions and message box, as its terminal draws them. */
import {
  approvalDialog,
  blockOf,
  type Cell,
  type Choice,
  type Dialog,
  escapeChoice,
  lineNearEnd,
  menuAbove,
  movesBetween,
  type Prompt,
  questionDialog,
  type Region,
  type Screen,
  textOf,
} from '../dialog.ts'

const buttons = ['Allow once', 'Allow always', 'Reject']

/** The panel with a bar down its left whose last line is `to`. It ends where the page's own colour begins, before the sidebar. */
function panelTo({ lines, cells }: Screen, to: number): { rows: Cell[][]; region: Region } {
  const from = lines.slice(0, to + 1).findLastIndex((line) => !/^\s*┃/.test(line)) + 1
  const rows = cells.slice(from, to + 1).map((row) => {
    const rest = row.slice(row.findIndex(({ character }) => character === '┃') + 1)
    const end = rest.findIndex(({ background }) => background === row[0]?.background)
    return end < 0 ? rest : rest.slice(0, end)
  })
  return { rows, region: [from, to] }
}

export function readDialog(screen: Screen): Dialog | null {
  const { rows, region } = panelTo(screen, lineNearEnd(screen.lines, /^\s*┃/, 0))
  const lines = rows.map(textOf)
  const dialog = /^\s*△ Permission required/.test(blockOf(lines)) ? approval(rows, lines) : question(lines)
  return dialog && { ...dialog, region }
}

function approval(rows: Cell[][], lines: string[]): Omit<Dialog, 'region'> | null {
  const bar = lines.findLastIndex((line) => /^\s*Allow once +Allow always +Reject\b/.test(line))
  const colours = buttons.map((label) => rows[bar]?.[lines[bar]?.indexOf(label) ?? 0]?.background)
  // Only its colour shows which button Enter would press.
  const selected = colours.findIndex((colour) => colours.filter((other) => other === colour).length === 1)
  if (bar >= 0 && new Set(colours).size !== 2) return null
  const [, title = '', ...text] = blockOf(bar < 0 ? lines : lines.slice(0, bar)).split('\n')
  const heading = title.replace(/^\s*\S /, '')
  const command = /^\$ ([^]*)/.exec(blockOf(text))?.[1]
  const subject = command !== undefined ? 'command' : heading.startsWith('Edit ') ? 'edit' : 'other'
  const choices = buttons.map((label, index): Choice => ({
    label,
    role: index === 0 ? 'allow' : label === 'Reject' ? 'deny' : 'other',
    keys: [...movesBetween(selected, index, ['Left', 'Right']), 'Enter'],
  }))
  // It scrolls a long request with no sign that there is more.
  const cut = bar < 0 || subject !== 'other' || text.length > 7
  return {
    ...approvalDialog(subject, heading, command ?? `${heading}\n${blockOf(text)}`, cut),
    choices: bar < 0 ? [escapeChoice()] : choices,
    focus: 'choices',
  }
}

function question(lines: string[]): Omit<Dialog, 'region'> | null {
  const end = lines.findLastIndex((line) => /\besc dismiss$/.test(line))
  if (end < 0) return null
  const items = menuAbove(lines, end)
  const own = items.find(({ label }) => label === 'Type your own answer')
  const text = lines.slice(0, items[0]?.line ?? end).filter((line) => !/\s{3}Confirm$/.test(line))
  const typed = own ? blockOf(lines.slice(own.line + 1, end)) : ''
  return {
    ...questionDialog(blockOf(text).replace(/ \(select all that apply\)$/, ''), items, own),
    focus: typed === '' ? 'choices' : { field: 'text', text: typed },
    next: ['Right'],
    ...(blockOf(text).startsWith('Review\n') && lines[end]?.includes('enter submit') && { submit: ['Enter'] }),
  }
}

export function readPrompt(screen: Screen): Prompt | null {
  const bottom = lineNearEnd(screen.lines, /^\s*╹▀+/, 4)
  const { rows, region } = panelTo(screen, bottom - 1)
  const lines = rows.map(textOf)
  // The last line names the agent and the model, and in shell mode says only "Shell".
  if (bottom < 0 || !lines.at(-1)?.includes(' · ')) return null
  // Its menus open over the middle of the screen and leave the box in sight.
  if (screen.lines.some((line) => /\S\s{8,}esc(\s{3}|$)/.test(line))) return null
  const draft = blockOf(lines.slice(0, -1))
  // That is the box of its first page, which starts a new session.
  return draft.startsWith('Ask anything') ? null : { region, draft }
}
