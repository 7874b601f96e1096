/** Looks outside an agent's listed files, for what only a terminal, a log or a project's settings show. */
import { minute, second } from '../../shared/duration.ts'
import { FileError, type Files, type TmuxPane } from '../../shared/observation.ts'

export type Peek =
  /** A change of `after` outdates what was seen, however lately. */
  | { type: 'screen'; pane: TmuxPane; after?: number }
  | { type: 'tail'; path: string }
  /** Only the matches are fetched: see `Files.extract`. They are fetched again only once `asOf` has changed. */
  | { type: 'matches'; path: string; pattern: string; asOf: number }

export interface PeekSource {
  files: Files
  screen(pane: TmuxPane): Promise<string | null>
}

const freshFor = { screen: 2 * second, tail: 2 * second, matches: minute / 2 }
const tailBytes = 16 * 1024

/** What was seen stays in memory, and only for as long as it is wanted. */
export class Peeks {
  wanted: Peek[] = []
  readonly #seen = new Map<string, { text: string | null; at: number; asOf: number | null }>()

  /** Null if it can't be read, or has not been yet. */
  textOf(peek: Peek): string | null {
    return this.#seen.get(keyOf(peek))?.text ?? null
  }

  /** Resolves to whether anything is different. */
  async take(source: PeekSource): Promise<boolean> {
    const wanted = new Map<string, Peek>()
    // Many sessions want one file, and the latest of them decides.
    for (const peek of this.wanted) {
      const other = wanted.get(keyOf(peek))
      if (!other || (asOf(peek) ?? 0) > (asOf(other) ?? 0)) wanted.set(keyOf(peek), peek)
    }
    for (const key of this.#seen.keys()) if (!wanted.has(key)) this.#seen.delete(key)
    const due = [...wanted].filter(([, peek]) => this.#isDue(peek))
    const changes = due.map(async ([key, peek]) => {
      const before = this.textOf(peek)
      const text = await read(peek, source).catch((error: unknown) => {
        if (error instanceof FileError) return null
        throw error
      })
      this.#seen.set(key, { text, at: performance.now(), asOf: asOf(peek) })
      return text !== before
    })
    return (await Promise.all(changes)).includes(true)
  }

  #isDue(peek: Peek): boolean {
    const seen = this.#seen.get(keyOf(peek))
    if (!seen) return true
    if (peek.type === 'screen' && seen.asOf !== asOf(peek)) return true
    const mayDiffer = peek.type !== 'matches' || seen.asOf !== peek.asOf
    return mayDiffer && performance.now() - seen.at >= freshFor[peek.type]
  }
}

function asOf(peek: Peek): number | null {
  if (peek.type === 'screen') return peek.after ?? null
  return peek.type === 'matches' ? peek.asOf : null
}

function keyOf(peek: Peek): string {
  return peek.type === 'screen' ? `${peek.pane.id} ${peek.pane.socket}` : peek.path
}

async function read(peek: Peek, source: PeekSource): Promise<string | null> {
  const { files } = source
  if (peek.type === 'screen') return source.screen(peek.pane)
  if (peek.type === 'matches') return files.extract(peek.path, peek.pattern)
  const file = await files.stat(peek.path)
  if (!file) return null
  const { bytes } = await files.read(peek.path, Math.max(0, file.size - tailBytes), tailBytes)
  return new TextDecoder().decode(bytes)
}
