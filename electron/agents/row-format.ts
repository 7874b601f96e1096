/** How one agent's JSON lines become common events. `jsonl-reader.ts` does the rest: bytes, cursors and faults. */
import type { EventBody } from '../../shared/events.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Clip } from '../../shared/observation.ts'

export type Emit = (event: EventBody) => void

/** `State` is saved in cursors, so it is plain, small JSON that holds no transcript text. */
export interface RowFormat<State> {
  /** Loads what `parse` needs. It is awaited before each read. */
  prepare?(): Promise<void>
  /** Reading can begin at any row, and can jump from a file's first rows to its last ones. */
  start(path: string): State
  timeOf(row: JsonObject): number | null
  /** Returns false for a row of a kind that it does not know. */
  parse(state: State, row: JsonObject, emit: Emit): boolean
  /** Whether a line is of no interest, and is not even decoded. */
  passesOver?(state: State, line: Buffer): boolean
  /** A row that can stand in for a long line, from the start of it. Null if the line must be parsed. */
  skim?(state: State, start: string): JsonObject | null
  /** Bulky rows of which only the start matters, and how to make a row of that start. */
  clip?: Clip & { rowOf(start: string): JsonObject | null }
}
