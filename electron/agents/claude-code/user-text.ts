/** Tells what a `user` row is. Most are not a person's words. */
import { type JsonObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'
import { tagged, textsOf } from './tools.ts'

export type UserText =
  | { is: 'prompt' | 'notification' | 'peer' | 'command' | 'command-output'; text: string }
  | { is: 'interrupt' | 'hook-feedback' | 'prompt-blocked' | 'exit' | 'aside' }

const wrappers = [
  'system-reminder',
  'system_instruction',
  'system-instruction',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
]
const asides =
  /^(<local-command-|<user-prompt-submit-hook>|<user-memory-input>|<session-start-hook>|Caveat: The messages below|This session is being continued from|Unknown (skill|slash command):)/
const fromPeer = /^(Another Claude session sent a message|<(teammate|cross-session)-message[ >])/
/** Around text that the user pasted. The closing tag repeats the id. */
const pasteTag = /<pasted_content(?: id="\w+")?>\n?|\n?<\/pasted_content(?: id="\w+")?>/g

/** Without the blocks that editors and wrapper apps put before the words. */
function unwrapped(block: string): string {
  let text = block.trim()
  for (;;) {
    const tag = wrappers.find((name) => text.startsWith(`<${name}>`))
    const end = tag === undefined ? -1 : text.indexOf(`</${tag}>`)
    if (tag === undefined || end < 0) return text
    text = text.slice(end + tag.length + 3).trimStart()
  }
}

export function readUserText(row: JsonObject, content: unknown): UserText {
  // The tags go last, so that pasted words are never taken for Claude Code's own.
  const said = readWithTags(row, content)
  if (said.is !== 'prompt' || !said.text.includes('<pasted_content')) return said
  return { is: 'prompt', text: said.text.replace(pasteTag, '').trim() }
}

function readWithTags(row: JsonObject, content: unknown): UserText {
  if (row.isCompactSummary === true) return { is: 'aside' }
  const blocks = textsOf(content)
  const whole = blocks.join('\n')
  const text = blocks.map(unwrapped).filter(Boolean).join('\n')
  const origin = objectOf(row.origin).kind
  if (origin === 'task-notification' || /^<(task|bash|agent)-notification>/.test(text))
    return { is: 'notification', text: whole }
  if (origin === 'peer' || (origin !== 'human' && fromPeer.test(text)))
    return { is: 'peer', text: text.replace(/<\/?teammate-message[^>]*>/g, '').trim() }
  if (/^Stop hook feedback:|^SubagentStop hook feedback:/.test(text)) return { is: 'hook-feedback' }
  if (row.isMeta === true || asides.test(text)) return { is: 'aside' }
  if (text.startsWith('[Request interrupted by user')) {
    const after = text.slice(text.indexOf(']') + 1).trim()
    return after === '' ? { is: 'interrupt' } : { is: 'prompt', text: after }
  }
  if (text.startsWith('Operation stopped by hook')) return { is: 'prompt-blocked' }
  if (text.startsWith('<')) {
    const special = readTagged(text)
    if (special) return special
  }
  if (row.promptSource === 'system' && origin !== 'human') return { is: 'aside' }
  if (text !== '') return { is: 'prompt', text }
  const attached = listOf(content).some((block) => ['image', 'document'].includes(stringOf(objectOf(block).type) ?? ''))
  return attached || /^\s*<system[-_]instruction>/.test(whole) ? { is: 'prompt', text: '' } : { is: 'aside' }
}

function readTagged(text: string): UserText | null {
  // A command that goes to the model is written message first; one that Claude Code handles itself, name first.
  if (text.startsWith('<command-message>')) {
    return { is: 'prompt', text: `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim() }
  }
  if (text.startsWith('<command-name>')) return { is: /^<command-name>\/(exit|quit)</.test(text) ? 'exit' : 'aside' }
  if (text.startsWith('<bash-input>')) return { is: 'command', text: tagged(text, 'bash-input') ?? '' }
  if (!/^<bash-std(out|err)>/.test(text)) return null
  const output = `${tagged(text, 'bash-stdout') ?? ''}\n${tagged(text, 'bash-stderr') ?? ''}`.trim()
  return { is: 'command-output', text: output.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&') }
}
