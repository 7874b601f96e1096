/** The rows that place a transcript among its forks: where it came from, its prompts, and where it went on. */
import type { RowFormat } from '../row-format.ts'
import { claudeRows } from './rows.ts'

type State = ReturnType<typeof claudeRows.start>

/** Quotes inside a JSON string are escaped, so no prompt's words can hold these. */
const bulk = /"role":"assistant"|"type":"(?:tool_result|progress)"/
/** In bytes. A row that has its mark later than this is merely parsed. */
const markedWithin = 768

export const outlineRows: RowFormat<State> = {
  ...claudeRows,
  passesOver: (state, line) => state.role !== null && bulk.test(line.toString('latin1', 0, markedWithin)),
  parse: (state, row, emit) =>
    claudeRows.parse(state, row, (event) => {
      if (event.type === 'prompt') emit({ ...event, text: '' })
      else if (event.type === 'session' || event.type === 'continued') emit(event)
    }),
}
