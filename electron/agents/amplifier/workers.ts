/** A foreman's worker is logged as a sub-agent. It outlives the turn that started it and reports to nobody, so it is a session. */
import { crc32 } from 'node:zlib'
import type { EventBody } from '../../../shared/events.ts'
import { type JsonObject, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit, RowFormat } from '../row-format.ts'
import { asStockRows, type ForemanState } from './foreman.ts'
import { issueOf } from './issues.ts'
import { issuePrefixOf } from './layout.ts'

interface WorkerState {
  /** The start of its issue's id. Null in a session that is no worker. */
  issuePrefix: string | null
  /** Checksums of what was last said of the issue. */
  titleSum: number | null
  statusSum: number | null
}

/** Adds the foreman and its workers to the reading of the stock loop. */
export function withForeman<State>(stock: RowFormat<State>): RowFormat<{ stock: State } & ForemanState & WorkerState> {
  return {
    ...stock,
    start: (path) => ({
      stock: stock.start(path),
      loop: null,
      callId: null,
      issuePrefix: null,
      titleSum: null,
      statusSum: null,
    }),
    passesOver: (state, line) => stock.passesOver?.(state.stock, line) ?? false,
    skim: (state, start) => stock.skim?.(state.stock, start) ?? null,
    parse(state, row, emit) {
      const retold: Emit = (event) => retell(state, event, emit)
      const understood = asStockRows(state, row).map((each) => stock.parse(state.stock, each, retold))
      if (row.event === 'tool:post') noteIssue(state, objectOf(row.data), emit)
      return !understood.includes(false)
    },
  }
}

function retell(state: WorkerState, event: EventBody, emit: Emit): void {
  if (event.type === 'session' && event.parentId !== null) {
    state.issuePrefix = issuePrefixOf(event.sessionId)
    if (state.issuePrefix !== null) {
      emit({ type: 'session', sessionId: event.sessionId, parentId: null, foremanId: event.parentId })
      emit({ type: 'details', details: { headless: true } })
      return
    }
  }
  emit(event)
  if (event.type === 'prompt' && state.issuePrefix !== null)
    noteTitle(state, /^## Issue #\S+: (.+)/m.exec(event.text)?.[1] ?? null, emit)
}

/** Goes by the issue that the tool gives back, since a call can name a status by an alias, or fail. */
function noteIssue(state: WorkerState, data: JsonObject, emit: Emit): void {
  if (state.issuePrefix === null || stringOf(data.tool_name) !== 'issue_manager') return
  const issue = issueOf(objectOf(objectOf(objectOf(data.result).output).issue))
  if (!issue?.id.startsWith(state.issuePrefix)) return
  noteTitle(state, issue.title, emit)
  // Reading an issue that someone else has closed claims nothing.
  if (objectOf(data.tool_input).operation === 'get') return
  const { status, note } = issue
  const sum = crc32(`${status} ${note}`)
  if (sum !== state.statusSum) emit({ type: 'assignment', status, note })
  state.statusSum = sum
}

function noteTitle(state: WorkerState, title: string | null, emit: Emit): void {
  if (title === null || crc32(title) === state.titleSum) return
  state.titleSum = crc32(title)
  emit({ type: 'details', details: { title } })
}
