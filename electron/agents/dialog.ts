/** A terminal's screen, and what an agent's dialogs have in common. */
import type { WholeRequest } from '../../shared/actions.ts'

export interface Cell {
  character: string
  dim: boolean
  background: string
}

export interface Screen {
  lines: string[]
  /** The same lines with their styles, a cell for each UTF-16 unit. */
  cells: Cell[][]
}

/** The first and last line, from 0. A key is pressed only while these are as they were. */
export type Region = [from: number, to: number]

export interface Choice {
  label: string
  /** `allow` is for this once only. `text` takes the user's own words. */
  role: 'allow' | 'deny' | 'option' | 'text' | 'other'
  /** tmux's names for the keys that take or tick it. */
  keys: string[]
  ticked?: boolean
  /** The next keys on the way to its text field, if it has one. */
  write?: string[]
}

/** A request as the agent itself shows it. */
export interface Shown extends WholeRequest {
  subject: 'command' | 'edit' | 'plan' | 'question' | 'other'
  /** `body` may be only a part, so the rest must come from the transcript. */
  cut: boolean
  /** It follows others that were asked together with it. */
  later?: boolean
}

export interface Dialog extends Shown {
  region: Region
  choices: Choice[]
  /** Where keys go: to the choices, to the text field of one, or somewhere else. */
  focus: 'choices' | 'elsewhere' | { field: Choice['role']; text: string }
  /** The number of the choice under the cursor, by which a move is seen to have happened. */
  cursor?: number
  /** The keys that go on from a question with several ticks. */
  next?: string[]
  /** The keys that hand in the answers, once that is what the screen offers. */
  submit?: string[]
}

export interface Prompt {
  region: Region
  draft: string
}

/* oxlint-disable-next-line no-control-regex -- it reads terminal escapes */
const escapes = /\u001b(?:\[([\d;:]*)m|\][^\u0007\u001b]*(?:\u0007|\u001b\\))|([^])/g

/** From `tmux capture-pane -p -e`. */
export function screenOf(captured: string): Screen {
  let style = { dim: false, background: '' }
  const cells = captured.split('\n').map((line) => {
    const row: Cell[] = []
    for (const [, codes, character] of line.matchAll(escapes)) {
      if (character !== undefined) row.push({ character, ...style })
      else if (codes !== undefined) style = restyled(style, codes)
    }
    return row
  })
  return { cells, lines: cells.map(textOf) }
}

function restyled(before: Omit<Cell, 'character'>, codes: string): Omit<Cell, 'character'> {
  const style = { ...before }
  for (const [code] of (codes || '0').matchAll(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)|[\d:]+/g)) {
    if (['0', '2', '22'].includes(code)) style.dim = code === '2'
    if (code === '0' || code === '49') style.background = ''
    else if (/^(48;.*|4[0-7]|10[0-7])$/.test(code)) style.background = code
  }
  return style
}

export function textOf(cells: Cell[]): string {
  return cells
    .map(({ character }) => character)
    .join('')
    .trimEnd()
}

export interface MenuItem {
  line: number
  number: number
  label: string
  focused: boolean
  /** Null where it has no box to tick. */
  ticked: boolean | null
}

/**
 * The numbered list that ends nearest above line `end`. It is read upwards while the numbers count down in one column, so
 * a list in the request's own text is not taken for a part of it.
 */
export function menuAbove(lines: string[], end: number): MenuItem[] {
  const items: MenuItem[] = []
  let column = -1
  for (let line = end - 1; line >= 0 && items[0]?.number !== 1; line--) {
    const [, lead = '', number, tick, label = ''] =
      /^(\s*[❯›●↑↓]?\s*)(\d)\.\s+(?:\[(.)\] )?(.*)$/.exec(lines[line] ?? '') ?? []
    if (number === undefined || (items[0] && lead.length !== column)) continue
    if (items[0] && Number(number) !== items[0].number - 1) break
    column = lead.length
    const ticked = tick === undefined ? null : tick !== ' '
    items.unshift({ line, number: Number(number), label, focused: /[❯›●]/.test(lead), ticked })
  }
  return items
}

/** The last line that holds `pattern`, if no more than `below` lines with text follow it. A dialog is always at the bottom. */
export function lineNearEnd(lines: string[], pattern: RegExp, below: number): number {
  const line = lines.findLastIndex((text) => pattern.test(text))
  return lines.slice(line + 1).filter((text) => text.trim() !== '').length <= below ? line : -1
}

export function movesBetween(from: number, to: number, [back, forward] = ['Up', 'Down']): string[] {
  return Array.from({ length: Math.abs(to - from) }, () => (to < from ? back : forward))
}

/** Without the indentation that the lines share, and without blank lines at either end. */
export function blockOf(lines: string[]): string {
  const indent = Math.min(...lines.filter((line) => line.trim() !== '').map((line) => line.search(/\S/)))
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .replace(/^\n+|\s+$/g, '')
}

/** The parts of a dialog that asks a question. `own` is the item that takes the user's own words. */
export function questionDialog(
  text: string,
  items: MenuItem[],
  own: MenuItem | undefined,
): Shown & Pick<Dialog, 'choices'> {
  const choices = items.map((item): Choice => {
    const keys = [String(item.number)]
    return item === own
      ? { label: item.label, role: 'text', keys, write: keys }
      : { label: item.label, role: 'option', keys, ticked: item.ticked === true }
  })
  const options = choices.filter(({ role }) => role === 'option').map(({ label }) => ({ label, detail: '' }))
  const questions = [{ text, multiple: items.some(({ ticked }) => ticked !== null), options }]
  return {
    subject: 'question',
    heading: 'Question',
    body: '',
    format: 'text',
    reason: null,
    cut: false,
    questions,
    choices,
  }
}

/** The parts of a dialog that asks for approval. */
export function approvalDialog(subject: Shown['subject'], heading: string, body: string, cut: boolean): Shown {
  return {
    subject,
    heading,
    body,
    format: subject === 'command' ? 'command' : 'text',
    reason: null,
    cut,
    questions: [],
  }
}

/** Every agent takes Escape for a denial. It serves where a low pane has no room for the choice that says so. */
export const escapeChoice = (): Choice => ({ label: 'Escape', role: 'deny', keys: ['Escape'] })

/** An approval's choices, known by their labels. Their numbers differ from one dialog to the next. */
export function approvalChoices(items: MenuItem[], allow: RegExp, deny: RegExp): Choice[] {
  const choices = items.map(({ label, number }): Choice => ({
    label,
    role: allow.test(label) ? 'allow' : deny.test(label) ? 'deny' : 'other',
    keys: [String(number)],
  }))
  return choices.some(({ role }) => role === 'deny') ? choices : [...choices, escapeChoice()]
}

/** For comparing text that a terminal may have wrapped. */
export function squashed(text: string): string {
  return text.replace(/\s+/g, '')
}
