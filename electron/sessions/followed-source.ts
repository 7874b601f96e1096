/** Keeps up with one source. Status comes first, from its ends; the whole of it is folded behind that. */
import { minute } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import type { Situation } from '../agents/situation.ts'
import { illegibility } from '../agents/legibility.ts'
import { isOversize, refusalOf } from '../agents/limits.ts'
import type { Clues } from '../gitea/clues.ts'
import { ChannelClosed } from '../probe/channel.ts'
import { isSame } from '../unchanged.ts'
import { Fold, type FoldShelf } from './fold.ts'
import type { Grounds } from './open.ts'
import { refuse } from './refusal.ts'

export interface FollowOptions extends Grounds {
  shelf?: FoldShelf
}

/** A source as it was after one read. It never changes. */
export interface SourceState {
  source: Source
  situation: Situation
  clues: Clues
  omitted: string | null
  problem: string | null
  bytesAudited: number
  behind: boolean
  /** Why it will not be read whole. */
  refusal?: string
}

/** A backlog of more pieces than this is left to `catchUp`. */
const piecesInLine = 4
/** In bytes. Past this, it is quicker to look at the ends again than to read all that came since. */
const longestBacklog = 256e6
/** A fold is saved whole, so a long one waits for more news. What it lacks must fit in `piecesInLine`. */
const longFold = { turns: 300, bytesPerSave: 1024 * 1024 }

export class FollowedSource {
  #source: Source
  #state: SourceState | null = null
  readonly #agent: Agent
  readonly #options: FollowOptions
  #whole: Fold | null
  /** Stands in for `#whole` while that is behind. */
  #ends: Fold | null = null
  #fault: { text: string; version: string; retryAt: number } | null = null
  #saved: Progress | null = null
  /** How far it was when saving was last put off. */
  #putOff: Progress | null = null

  constructor(agent: Agent, source: Source, options: FollowOptions) {
    this.#source = source
    this.#agent = agent
    this.#options = options
    this.#whole = Fold.restored(agent, options.shelf?.get(source.key) ?? null, options.checks)
    if (this.#whole) this.#saved = progressOf(this.#whole)
  }

  get source(): Source {
    return this.#source
  }

  set source(source: Source) {
    if (source.version === this.#source.version) return
    this.#source = source
    this.#state = null
  }

  /** The same object until something is read. */
  get state(): SourceState {
    if (this.#state) return this.#state
    const { source, problem, behind, refusal } = this
    const { situation, clues, omitted } = this.#current
    const bytesAudited = Math.min(source.file.size, this.#ends ? (this.#whole?.reader.bytesRead ?? 0) : Infinity)
    this.#state = {
      source,
      problem,
      behind,
      bytesAudited,
      omitted,
      ...(refusal !== null && { refusal }),
      ...structuredClone({ situation, clues }),
    }
    return this.#state
  }

  /** The fold that knows the present. */
  get #current(): Fold {
    return this.#ends ?? (this.#whole ??= this.#fromStart())
  }

  get situation(): Situation {
    return this.#current.situation
  }

  /** The fold of every event, once it has caught up. */
  get whole(): Fold | null {
    return this.#ends ? null : this.#whole
  }

  get behind(): boolean {
    return this.#ends !== null && this.#fault === null && this.refusal === null
  }

  /** Why it is known only by its ends. A file that has shrunk is another, and is counted afresh. */
  get refusal(): string | null {
    const whole = this.#whole
    const isSameFile = whole !== null && whole.reader.bytesRead <= this.source.file.size
    return refusalOf(this.source, isSameFile ? whole.ledger.prompts : 0)
  }

  get problem(): string | null {
    return this.#fault?.text ?? illegibility(this.#agent.label, this.situation, this.#current.reader.tally)
  }

  /** Whether `follow` would read anything. A source that failed is tried again only once it changes. */
  get stale(): boolean {
    const { version } = this.source
    if (this.#fault) return this.#fault.version !== version || Date.now() >= this.#fault.retryAt
    return (this.#ends ?? this.#whole)?.version !== version
  }

  /** Brings the present up to date, reading about `endsBytes` at most of a long backlog. */
  follow(files: Files, endsBytes: number): Promise<void> {
    return this.#guarded(async () => {
      if (isOversize(this.source)) this.#whole = null
      if (!this.#ends && this.#whole?.version && (await this.#readWhole(files, piecesInLine))) return
      if (this.#ends && this.source.file.size - this.#ends.reader.bytesRead > longestBacklog) this.#ends = null
      const ends = (this.#ends ??= new Fold(this.#agent, { from: 'ends', bytes: endsBytes }, this.#options.checks))
      await this.#read(ends, files, Infinity)
      if (!ends.reader.skipped) [this.#whole, this.#ends] = [ends, null]
    })
  }

  /** Folds one more piece of the backlog. */
  catchUp(files: Files): Promise<void> {
    return this.#guarded(async () => {
      if (await this.#readWhole(files, 1)) this.#ends = null
    })
  }

  /** Whether it has read anything since `save` or `saveIfWorthIt`. */
  get unsaved(): boolean {
    return this.#whole !== null && !this.#fault && !isSame(progressOf(this.#whole), this.#putOff ?? this.#saved)
  }

  saveIfWorthIt(): void {
    const [whole, saved] = [this.#whole, this.#saved]
    const news = whole && saved?.version ? whole.reader.bytesRead - saved.bytes : 0
    if (whole && whole.ledger.turns.length > longFold.turns && news > 0 && news < longFold.bytesPerSave)
      this.#putOff = progressOf(whole)
    else this.save()
  }

  /** Safe at any time, as a piece is folded and its cursor moved with no pause between. */
  save(): void {
    const whole = this.#whole
    this.#putOff = null
    if (!whole || !this.unsaved) return
    this.#options.shelf?.set(this.source.key, whole.saved())
    this.#saved = progressOf(whole)
  }

  #fromStart(): Fold {
    return new Fold(this.#agent, { from: 'start' }, this.#options.checks)
  }

  /** Resolves to whether it has caught up. */
  async #readWhole(files: Files, pieces: number): Promise<boolean> {
    const whole = (this.#whole ??= this.#fromStart())
    const ended = await this.#read(whole, files, pieces)
    return refuse(whole, this.source) === null && ended
  }

  async #read(fold: Fold, files: Files, pieces: number): Promise<boolean> {
    const { source } = this
    for (let piece = 0; piece < pieces; piece++) if (await fold.readPiece(files, source)) return true
    return false
  }

  async #guarded(work: () => Promise<void>): Promise<void> {
    const { version } = this.source
    try {
      await work()
      this.#fault = null
    } catch (error) {
      if (error instanceof ChannelClosed) throw error
      // Mending a file's permissions, or unlocking a database, leaves its version as it was.
      const passing = error instanceof FileError && error.reason !== 'too-large'
      this.#fault = {
        text: `Unreadable: ${excerpt(messageOf(error), 300)}`,
        version,
        retryAt: passing ? Date.now() + minute : Infinity,
      }
      // A fold that threw in mid-piece can't be trusted to go on.
      if (!(error instanceof FileError)) [this.#whole, this.#ends] = [null, null]
    } finally {
      this.#state = null
    }
  }
}

interface Progress {
  version: string | null
  bytes: number
}

function progressOf({ version, reader }: Fold): Progress {
  return { version, bytes: reader.bytesRead }
}
