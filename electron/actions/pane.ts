/** Looks at an agent's tmux pane, and presses keys there only while it is still as it was seen. */
import { createInterface } from 'node:readline'
import { second } from '../../shared/duration.ts'
import type { ProcessInfo, TmuxPane } from '../../shared/observation.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { StartScript } from '../agents/acting.ts'
import { type Region, type Screen, screenOf } from '../agents/dialog.ts'
import { Refused } from './outcome.ts'
import script from './pane.sh?raw'

export interface Pane {
  look(): Promise<Screen>
  /**
   * These do nothing, and resolve to false, if `region` is no longer as the last look found it. They expire on their way.
   * One that missed narrowly is sent again if it is `stillWanted`.
   */
  press(region: Region, keys: string[], stillWanted?: () => Promise<boolean>): Promise<boolean>
  paste(region: Region, text: string, stillWanted?: () => Promise<boolean>): Promise<boolean>
  /** Whether anything may have been pressed or pasted. */
  readonly touched: boolean
}

const patienceSeconds = 10
/** What was known before a longer wait is too old to act on. */
const longestWait = 4 * second
const mostTries = 3
/** tmux 3.0 and 3.1 display nothing for a format of over 8 kB, and the rest of it needs room too. */
const mostSearched = 8000

const obstacles: Record<string, string> = {
  'no-tmux': 'tmux was not found there.',
  'old-tmux':
    'Its tmux is older than 3.0, and can’t check the screen as it presses a key. Use its terminal, or update tmux and restart its server.',
  'no-answer': `Its tmux server did not answer within ${patienceSeconds} s. It is stopped or busy, so continue it or try again later.`,
  'no-pane': 'Its tmux pane has gone.',
  'not-in-front': 'The agent is no longer what runs in its pane.',
  'copy-mode': 'Its pane is in copy mode, which would swallow the keys. Leave that first.',
  'input-off': 'Its pane takes no input, or shares its input with other panes.',
}

/** One character, as a regular expression inside a tmux format. `%` has no escape that every command reads alike. */
function escaped(character: string): string {
  if (character === '%') return '[[:punct:]]'
  if ('#,}'.includes(character)) return `[#${character}]`
  return character.replace(/[\\^$.*+?()[{|]/, '\\$&')
}

/** No format gives a pane's text. This one gives the place of each line on the screen, or 0 for a line that has gone. */
function placesOf(lines: string[]): string {
  const searches = [...new Set(lines)].map((line) => [
    ...[...line.matchAll(/(.)\1{0,254}/gu)].map(([run, character = '']) =>
      run.length > 8
        ? `(${escaped(character)}){${run.length / character.length}#}`
        : escaped(character).repeat(run.length / character.length),
    ),
    '[ \u00a0]*$',
  ])
  for (let kept = Math.max(...searches.map(({ length }) => length)); ; kept = Math.floor(kept * 0.9)) {
    const format = searches.map((parts) => `#{C/r:^${parts.slice(0, kept).join('')}}`).join(' ')
    if (kept === 0 || Buffer.byteLength(format) <= mostSearched) return format
  }
}

export async function openPane(start: StartScript, { pid, tty }: ProcessInfo, { socket }: TmuxPane): Promise<Pane> {
  const { stdin, stdout } = await start(script, [socket ?? '', String(pid), `/dev/${tty}`, String(patienceSeconds)])
  const lines = createInterface(stdout)[Symbol.asyncIterator]()
  let [touched, lookedAt, roundTrip] = [false, 0, Infinity]
  let screen = screenOf('')

  async function ask(...words: string[]): Promise<{ verdict: string; text: string }> {
    stdin.write(`${shellCommand(words)}\n`)
    const text: string[] = []
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (!line.value.startsWith('|')) return { verdict: line.value, text: text.join('\n') }
      text.push(line.value.slice(1))
    }
    throw new Error('The script that serves its pane ended.')
  }
  function requireClear(verdict: string): void {
    if (Object.hasOwn(obstacles, verdict)) throw new Refused(obstacles[verdict])
  }
  /** The machine counts a key's time from here, on its own clock. */
  async function look(verb: 'look' | 'renew'): Promise<string> {
    const asked = performance.now()
    const { verdict, text } = await ask(verb)
    requireClear(verdict)
    lookedAt = performance.now()
    roundTrip = Math.min(roundTrip, lookedAt - asked)
    return text
  }
  async function send(
    verb: string,
    [from, to]: Region,
    words: string[],
    stillWanted = async () => true,
  ): Promise<boolean> {
    const places = placesOf(screen.lines.slice(from, to + 1))
    for (let tries = 1; ; tries++) {
      const sentAt = performance.now()
      // That clock has whole seconds, which leaves a key between 0.5 and 2.5 s more than the link usually takes.
      const seconds = Math.round(Math.min(sentAt - lookedAt + roundTrip, longestWait) / second) + 1
      const { verdict } = await ask(verb, `${from + 1},${to + 1}`, places, String(seconds), ...words)
      touched ||= verdict === 'sent' || verdict === 'no-answer'
      requireClear(verdict)
      if (verdict !== 'missed') return verdict === 'sent'
      if (tries === mostTries || performance.now() - sentAt > longestWait)
        throw new Refused(
          'The link or tmux was too slow, so the key expired and was not pressed. Look at the agent again.',
        )
      await look('renew')
      if (!(await stillWanted())) return false
    }
  }
  return {
    look: async () => (screen = screenOf(await look('look'))),
    press: (region, keys, stillWanted) => send('press', region, keys, stillWanted),
    paste: (region, text, stillWanted) =>
      send('paste', region, [text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')], stillWanted),
    get touched() {
      return touched
    },
  }
}
