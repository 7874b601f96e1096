/** Calls that are made together are asked about together. The log's approvals name a tool, and no call. */
import { crc32 } from 'node:zlib'
import { excerpt } from '../../../shared/excerpt.ts'
import { type JsonObject, objectOf, stringOf } from '../../../shared/json.ts'
import type { Emit } from '../row-format.ts'

export interface Askable {
  id: string
  began: boolean
  /** The checksum of the words with which it would be asked about. */
  wording?: number
  approval?: { tool: string; request: string; answered: boolean }
}

export function wordingOf(tool: unknown, input: unknown): number {
  return crc32(tool === 'bash' ? `Execute: ${stringOf(objectOf(input).command)}` : `Execute ${stringOf(tool)}`)
}

const waiting = (calls: Askable[]): Askable[] => calls.filter(({ approval }) => approval?.answered === false)

function askNext(calls: Askable[], emit: Emit): void {
  const [call] = waiting(calls)
  if (call?.approval) emit({ type: 'asked', about: 'approval', request: call.approval.request, callId: call.id })
}

export function noteAsked(calls: Askable[], data: JsonObject, emit: Emit): void {
  const tool = stringOf(data.tool_name) ?? ''
  const request = stringOf(data.action) ?? tool
  const call = calls.find(({ wording, approval }) => !approval && wording === crc32(request))
  if (!call) return emit({ type: 'asked', about: 'approval', request })
  call.approval = { tool, request: excerpt(request), answered: false }
  if (waiting(calls)[0] === call) askNext(calls, emit)
}

/** The first of its tool is taken to be the one. */
export function noteAnswered(calls: Askable[], data: JsonObject, emit: Emit): void {
  const open = waiting(calls)
  const { approval } = open.find((call) => call.approval?.tool === data.tool_name) ?? open[0] ?? {}
  if (approval) approval.answered = true
  emit({ type: 'answered' })
  askNext(calls, emit)
}

/** A call that begins was allowed, so one that was taken for it still waits. */
export function noteBegun(calls: Askable[], { approval }: Askable, emit: Emit): void {
  if (!approval || approval.answered) return
  approval.answered = true
  const mistaken = calls.findLast(
    (call) => !call.began && call.approval?.answered && call.approval.tool === approval.tool,
  )
  if (mistaken?.approval) mistaken.approval.answered = false
  emit({ type: 'answered' })
  askNext(calls, emit)
}
