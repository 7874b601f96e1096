/** Answers a dialog, or types a message, in a pane. Each key follows a fresh look, and is chosen by a label on the screen. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Answer, Chosen, Question } from '../../shared/actions.ts'
import { second } from '../../shared/duration.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { Acting, Pending } from '../agents/acting.ts'
import { type Choice, type Dialog, type Prompt, type Screen, squashed } from '../agents/dialog.ts'
import { Refused } from './outcome.ts'
import type { Pane } from './pane.ts'
import { until } from './until.ts'

const redraw = 8 * second
/** A dialog ignores keys just after it opens, and an Enter that closely follows a paste is taken for part of it. */
const settle = second / 2
const mostMoves = 12
const changed = 'Its dialog has changed.'

function identityOf({ heading, body, reason, questions, choices }: Dialog): string {
  return JSON.stringify([heading, body, reason, questions[0]?.text, choices.map(({ label }) => label)])
}

function isAbout(dialog: Dialog, { text }: Question): boolean {
  return squashed(dialog.questions[0]?.text ?? '').startsWith(squashed(text))
}

class DialogKeys {
  readonly #pane: Pane
  readonly #read: (screen: Screen) => Dialog | null
  /** As the last look found it. */
  #dialog: Dialog | null
  #stillAsked = async (): Promise<boolean> => false

  constructor(pane: Pane, read: (screen: Screen) => Dialog | null, dialog: Dialog) {
    this.#pane = pane
    this.#read = read
    this.#dialog = dialog
  }

  get dialog(): Dialog {
    if (!this.#dialog) throw new Refused(changed)
    return this.#dialog
  }

  async look(): Promise<Dialog | null> {
    return this.#read(await this.#pane.look())
  }

  async answer(answer: Answer, questions: Question[], stillAsked: () => Promise<boolean>): Promise<void> {
    const shown = identityOf(this.dialog)
    this.#stillAsked = stillAsked
    await sleep(settle)
    this.#dialog = await this.look()
    if (identityOf(this.dialog) !== shown || !(await stillAsked())) throw new Refused(changed)
    if (this.dialog.focus !== 'choices')
      throw new Refused('Something is being typed in its terminal. Send or clear that first.')
    if (answer.type === 'choose') return this.#choose(answer.chosen, questions)
    const choice = this.#choice(({ role }) => role === answer.type)
    if (answer.type === 'deny' && answer.reason !== '' && choice.write) await this.#write('deny', answer.reason)
    else await this.#press(choice.keys)
  }

  async #choose(answers: Chosen[], questions: Question[]): Promise<void> {
    for (const [index, question] of questions.entries()) {
      const chosen = answers[index] ?? { options: [] }
      if (index > 0) await this.#advance()
      if (!isAbout(this.dialog, question)) throw new Refused('Its terminal is at another question.')
      if ('text' in chosen) await this.#write('text', chosen.text)
      else if (question.multiple) await this.#tick(question, chosen.options)
      else await this.#press((await this.#option(question, chosen.options[0] ?? -1)).keys)
    }
    if (questions.length === 1 && !questions[0]?.multiple) return
    await this.#advance()
    const isLast = (dialog: Dialog | null): boolean =>
      !dialog?.submit || questions.some((each) => isAbout(dialog, each))
    const { submit } = this.#dialog ?? {}
    if (submit && !isLast(this.#dialog)) await this.#press(submit)
  }

  /** Ends with the key that leaves the question. */
  async #tick(question: Question, wanted: number[]): Promise<void> {
    for (const index of question.options.keys()) {
      const { keys, ticked } = await this.#option(question, index)
      if (ticked !== wanted.includes(index)) await this.#step(keys)
    }
    for (let moves = 0; moves < mostMoves; moves++) {
      const { submit, next = [] } = this.dialog
      if (submit) return this.#press(submit)
      await this.#press(next)
      const after = await this.#redrawn()
      if (!after || !isAbout(after, question)) return
      this.#dialog = after
    }
    throw new Refused(changed)
  }

  /** A long label is wrapped, and a long list scrolls. */
  async #option({ options }: Question, index: number): Promise<Choice> {
    const labels = options.map(({ label }) => squashed(label))
    const isIt = ({ role, label }: Choice): boolean => {
      const shown = squashed(label).replace(/…$/, '')
      const exact = labels.indexOf(shown)
      const longer = labels.flatMap((each, place) => (each.startsWith(shown) ? place : []))
      return role === 'option' && (exact >= 0 ? exact === index : longer.length === 1 && longer[0] === index)
    }
    for (let moves = 0; this.dialog.cut && !this.dialog.choices.some(isIt) && moves < mostMoves; moves++)
      await this.#step(['Down'])
    return this.#choice(isIt)
  }

  async #write(role: Choice['role'], text: string): Promise<void> {
    const field = (): string | null => {
      const { focus } = this.dialog
      return typeof focus === 'object' && focus.field === role ? focus.text : null
    }
    for (let moves = 0; field() === null; moves++) {
      const { write } = this.#choice((choice) => choice.role === role)
      if (!write || moves === 2) throw new Refused('Its dialog takes no text.')
      await this.#step(write)
    }
    const empty = field()
    if (!(await this.#pane.paste(this.dialog.region, `${oneLine(text)} `, this.#stillAsked))) throw new Refused(changed)
    await sleep(settle)
    await this.#advance()
    if (field() === null || field() === empty) throw new Refused(changed)
    await this.#press(['Enter'])
  }

  #choice(isIt: (choice: Choice) => boolean): Choice {
    const choice = this.dialog.choices.find(isIt)
    if (!choice) throw new Refused('Its dialog has no such choice.')
    return choice
  }

  async #press(keys: string[]): Promise<void> {
    if (!(await this.#pane.press(this.dialog.region, keys, this.#stillAsked))) throw new Refused(changed)
  }

  async #step(keys: string[]): Promise<void> {
    await this.#press(keys)
    await this.#advance()
  }

  async #advance(): Promise<void> {
    this.#dialog = await this.#redrawn()
  }

  /** The dialog once it differs from the last look and has come to rest. */
  async #redrawn(): Promise<Dialog | null> {
    const before = JSON.stringify(this.#dialog)
    if (!(await until(async () => JSON.stringify(await this.look()) !== before, redraw)))
      throw new Refused('Its dialog did not respond.')
    await sleep(settle / 2)
    return this.look()
  }
}

export function pendingOnScreen(pane: Pane, acting: Acting, screen: Screen): Pending | null {
  const read = (each: Screen): Dialog | null => acting.readDialog?.(each) ?? null
  const dialog = read(screen)
  if (!dialog) return null
  const keys = new DialogKeys(pane, read, dialog)
  const offers = (role: Choice['role']): boolean => dialog.choices.some((choice) => choice.role === role)
  return {
    ...dialog,
    identity: identityOf(dialog),
    answers: dialog.subject === 'question' ? ['choose'] : (['allow', 'deny'] as const).filter(offers),
    takesReason: dialog.choices.some(({ role, write }) => role === 'deny' && write),
    send: (answer, questions, stillAsked) => keys.answer(answer, questions, stillAsked),
    async taken() {
      const now = await keys.look()
      // The parts of a question follow each other, so only its going shows that all were taken.
      return (
        !now ||
        (now.subject !== 'question' &&
          (dialog.subject === 'question' || (now.focus === 'choices' && identityOf(now) !== identityOf(dialog))))
      )
    },
  }
}

/** A box for messages also takes commands: those with a mark in front, and a shell's or Vim's words for leaving. */
export function requireNoCommand(text: string): void {
  if (/^[/!]/.test(text))
    throw new Refused(
      `Its terminal would run a message that starts with “${text[0]}” as a command. Put a word before it.`,
    )
  if (/^(exit|quit|:w?q!?)$/i.test(text))
    throw new Refused(`Its terminal would take “${text}” as the command to quit. Say it in a sentence.`)
}

export async function typeMessage(pane: Pane, acting: Acting, text: string): Promise<void> {
  const hazard = acting.pasteHazard?.(text)
  if (hazard) throw new Refused(hazard)
  async function prompt(pasted?: string): Promise<Prompt | null> {
    const screen = await pane.look()
    if (acting.readDialog?.(screen)) throw new Refused('A dialog is open in its terminal. Answer that first.')
    return acting.readPrompt?.(screen, pasted) ?? null
  }
  const empty = await prompt()
  if (!empty) throw new Refused('Its terminal is not at its box for messages.')
  if (empty.draft !== '')
    throw new Refused('Its terminal holds a draft, to which this would be joined. Send or clear that first.')
  // The space closes any list of completions, and keeps a last backslash from turning Enter into a new line.
  if (!(await pane.paste(empty.region, `${text} `))) throw new Refused('Its terminal has just changed.')
  await until(async () => Boolean((await prompt(text))?.draft), redraw)
  await sleep(settle)
  const filled = await prompt(text)
  if (!filled?.draft || !(await pane.press(filled.region, ['Enter'])))
    throw new Refused('The text was pasted, and its terminal then changed, so Enter was not pressed.')
}
