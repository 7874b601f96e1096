/** One reader and everything that is folded from its events. */
import type { SessionEvent } from '../../shared/events.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { Files } from '../../shared/observation.ts'
import type { Agent, ReadFrom, Source } from '../agents/agent.ts'
import { omissions } from '../agents/legibility.ts'
import { emptySituation, readReply, type Situation, updateSituation } from '../agents/situation.ts'
import { emptyLedger, type Ledger, recordEvent } from '../audit/read/ledger.ts'
import { type Clues, emptyClues, noteClue } from '../gitea/clues.ts'
import { readingVersion } from './cache-version.ts'
import { JoinedReader, type JoinedSink } from './joined-reader.ts'
import { emptyNotes, noteTurn, type TurnNotes } from './turn-notes.ts'

export interface SavedFold {
  /** What it was folded under. */
  rules: string
  version: string | null
  cursor: unknown
  situation: Situation
  ledger: Ledger
  clues: Clues
  notes: TurnNotes
  borrowed: string[]
  lostBase: string | null
}

export interface FoldShelf {
  get(key: string): SavedFold | null
  set(key: string, fold: SavedFold): void
}

function rulesOf(checks: string[]): string {
  return JSON.stringify([readingVersion, checks])
}

export class Fold implements JoinedSink {
  readonly reader: JoinedReader
  readonly #options: { checks: string[] }
  #situation = emptySituation()
  /** The latest reply, until the situation is asked for. Nearly every one is replaced before that. */
  #unreadReply: string | null = null
  ledger = emptyLedger()
  clues = emptyClues()
  notes = emptyNotes()
  takesNotes = true
  /** The ids of the prompts that were read from the file of the session that this one is a fork of. */
  borrowed: string[] = []
  /** The id of a file that held its earlier turns, and is gone. */
  lostBase: string | null = null
  /** The version of the source that has been read to its end. */
  version: string | null = null

  constructor(agent: Agent, start: ReadFrom, checks: string[]) {
    this.reader = new JoinedReader(agent, start)
    this.#options = { checks }
  }

  static restored(agent: Agent, saved: SavedFold | null, checks: string[]): Fold | null {
    if (saved?.rules !== rulesOf(checks)) return null
    const { version, cursor, situation, ledger, clues, notes, borrowed, lostBase } = saved
    const fold = new Fold(agent, { from: 'cursor', cursor }, checks)
    fold.#situation = situation
    return Object.assign(fold, { version, ledger, clues, notes, borrowed, lostBase })
  }

  get checks(): string[] {
    return this.#options.checks
  }

  get situation(): Situation {
    const { said, thisTurn } = this.#situation
    if (said && this.#unreadReply !== null) Object.assign(said, readReply(this.#unreadReply, thisTurn))
    this.#unreadReply = null
    return this.#situation
  }

  /** Resolves to true once there is nothing more for now. */
  async readPiece(files: Files, source: Source): Promise<boolean> {
    const ended = await this.reader.read(files, source, this)
    if (ended) this.version = source.version
    return ended
  }

  event(event: SessionEvent): void {
    if (event.type === 'text') this.#unreadReply = event.text
    updateSituation(this.#situation, event.type === 'text' ? { ...event, text: '' } : event)
    if (event.type === 'prompt' && event.inherited && event.id !== null) this.borrowed.push(event.id)
    noteClue(this.clues, event)
    // A fold of a source's two ends serves status alone.
    if (this.reader.skipped) return
    if (this.takesNotes) noteTurn(this.notes, event)
    recordEvent(this.ledger, event, this.#options)
  }

  restart(): void {
    this.#situation = emptySituation()
    this.ledger = emptyLedger()
    this.clues = emptyClues()
    this.notes = emptyNotes()
    this.borrowed = []
    this.lostBase = null
  }

  lacks(id: string): void {
    this.lostBase = excerpt(id, 80)
  }

  /** What could not be read of a source that is otherwise legible. */
  get omitted(): string | null {
    const lost = this.lostBase && `Its earlier turns are left out, as the file of ${this.lostBase} is gone`
    return [lost, omissions(this.reader.tally)].filter(Boolean).join('. ') || null
  }

  saved(): SavedFold {
    const { version, situation, ledger, clues, notes, borrowed, lostBase } = this
    return {
      rules: rulesOf(this.#options.checks),
      version,
      cursor: this.reader.cursor(),
      situation,
      ledger,
      clues,
      notes,
      borrowed,
      lostBase,
    }
  }
}
