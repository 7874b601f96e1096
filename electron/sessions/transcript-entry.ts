/** An event as the reader shows it: masked, and cut short where it is very long. */
import { diffLines } from 'diff'
import type { EditedFile, SessionEvent, Tool, ToolResult } from '../../shared/events.ts'
import type { TranscriptEntry } from '../../shared/evidence.ts'
import { oneLine, passage } from '../../shared/excerpt.ts'
import { unreachable } from '../../shared/exhaustive.ts'
import { counted } from '../../shared/wording.ts'

const longestText = 16_000
const longestDiff = 1000

/** Raw text. Masking and comparing cost the most, so they wait until the entry is known to be wanted. */
type Wording = Omit<TranscriptEntry, 'at' | 'position' | 'diff'> & { diff?: () => string }

export function entryOf(event: SessionEvent): TranscriptEntry | null {
  const wording = wordingOf(event)
  if (!wording) return null
  const { text, diff, ...rest } = wording
  return { at: event.at, position: event.position, ...rest, text: shortened(text), ...(diff && { diff: diff() }) }
}

/** Whether the reader would show these words, which must be in lower case. A masked secret is never found. */
export function shows(event: SessionEvent, words: string): boolean {
  const holds = (text: string | null | undefined): boolean => Boolean(text?.toLowerCase().includes(words))
  const edited = event.type === 'tool-start' && event.tool.kind === 'edit' ? event.tool.files : []
  if (!holds(wordingOf(event)?.text) && !edited.some(({ added, removed }) => holds(added) || holds(removed)))
    return false
  const entry = entryOf(event)
  return holds(entry?.text) || holds(entry?.diff)
}

/** Each side is masked whole, since a sign before each line would hide a secret that spans several. */
function diffOf(files: EditedFile[]): string {
  const lines = files.flatMap(({ path, added, removed, deleted }) => {
    const [before = '', after = ''] = [removed, added].map((text) =>
      text ? `${indentOf(text)}${shortened(text)}\n` : '',
    )
    const parts = diffLines(before, after, { maxEditLength: longestDiff }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ]
    const changes = parts.flatMap(({ value, added: plus, removed: minus }) =>
      value
        .slice(0, -1)
        .split('\n')
        .map((line) => `${plus ? '+' : minus ? '-' : ' '}${line}`),
    )
    return [`*${oneLine(passage(path, 400))}${deleted ? ' (deleted)' : ''}`, ...changes]
  })
  const left = lines.length - longestDiff
  return [...lines.slice(0, longestDiff), ...(left > 0 ? [`*[${counted(left, 'line')} left out]`] : [])].join('\n')
}

/** A passage is trimmed, and code's first line needs its indent. */
function indentOf(text: string): string {
  return /^[ \t]{0,200}/.exec(text)?.[0] ?? ''
}

/** The end of a long output is where a test runner says how it went. */
function shortened(text: string): string {
  if (text.length <= longestText) return passage(text, longestText)
  const whole = passage(text.slice(-10 * longestText), 10 * longestText)
  const gap = `[${counted(text.length - longestText, 'character')} left out]`
  // Cutting before masking could leave the second half of a secret, so the end is taken from masked text.
  return `${passage(text, longestText / 2)}\n\n${gap}\n\n${whole.slice(-longestText / 2).toWellFormed()}`
}

export function wordingOf(event: SessionEvent): Wording | null {
  switch (event.type) {
    case 'prompt':
      return { role: 'user', label: 'Prompt', text: event.text }
    case 'text':
      return { role: 'agent', label: 'Reply', text: event.text }
    case 'tool-start':
      return { role: 'tool', callId: event.callId, ...toolWording(event.tool) }
    case 'tool-end':
      return {
        role: 'result',
        label: resultLabel(event.result),
        text: event.result.output,
        callId: event.callId,
      }
    case 'asked':
      return {
        role: 'system',
        label: event.about === 'approval' ? 'Approval asked' : 'Question asked',
        text: event.request,
      }
    case 'compaction':
      return { role: 'system', label: 'Context compacted', text: '' }
    case 'turn-end':
      if (event.reason === 'error') return { role: 'system', label: 'Stopped on an error', text: event.error.message }
      if (event.reason === 'halted') return { role: 'system', label: event.why, text: '' }
      return event.reason === 'interrupted' ? { role: 'system', label: 'Interrupted', text: '' } : null
    case 'wake':
      return event.cause === 'hook' ? { role: 'system', label: 'Sent back by a hook', text: '' } : null
    default:
      return null
  }
}

function toolWording(tool: Tool): Omit<Wording, 'role'> {
  switch (tool.kind) {
    case 'shell':
      return { label: 'Command', text: tool.command }
    case 'edit':
      return { label: 'Edit', text: tool.files.map(({ path }) => path).join('\n'), diff: () => diffOf(tool.files) }
    case 'spawn':
      return { label: 'Sub-agent', text: tool.task }
    case 'question':
      return { label: 'Question', text: tool.question }
    case 'other':
      return { label: 'Tool', text: `${oneLine(tool.name)} ${tool.subject ?? ''}` }
    default:
      return unreachable(tool)
  }
}

function resultLabel({ outcome, exitCode }: ToolResult): string {
  if (exitCode !== null) return `Exit ${exitCode}`
  return {
    ok: 'Result',
    unknown: 'Result',
    error: 'Error',
    refused: 'Refused',
    interrupted: 'Interrupted',
    background: 'In the background',
  }[outcome]
}
