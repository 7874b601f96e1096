/** Vantage's entries in an agent's hook file: the stop gate's, and those of the other hooks that the user wants. */
import { second } from '../../../shared/duration.ts'
import { isObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import type { HookFile } from '../../agents/agent.ts'
import { applyEdit } from '../../store/config-edit.ts'
import { configTree, writtenValue } from '../../store/config-text.ts'
import type { Insertion } from './manifest.ts'

const stopSeconds = 30
const ownStop = /\/vantage'? gate stop --agent [\w-]+ \|\| true(\)")?$/
const ownAnswer = /\/vantage-answer-[\w-]+'? \|\| true$/
const ownBriefing = /\/vantage(-verdict-[\w-]+'?|'? gate recall --agent [\w-]+) \|\| true$/

export interface Hook {
  event: string
  matcher?: string
  command: string
  timeout: number
}

export interface Entry {
  event: string
  group: number
  hook: number
  command: string
}

export function stopHooks(
  { events, inMilliseconds, wrap }: Omit<HookFile, 'file'>,
  kind: AgentKind,
  launcher: string,
): Hook[] {
  const timeout = inMilliseconds ? stopSeconds * second : stopSeconds
  const command = stopCommand(launcher, kind)
  return events.map((event) => ({ event, command: wrap?.(command) ?? command, timeout }))
}

/** Vantage's entries for other events are taken out. */
export function hookInsertion(file: string, hooks: Hook[]): Insertion {
  const unwanted = ({ event }: Entry): boolean => !hooks.some((hook) => hook.event === event)
  return {
    file,
    add: (text) =>
      hooks.reduce((result, hook) => addEntry(file, result, hook), withoutHooks(file, text ?? '', unwanted)),
    remove: (text) => withoutHooks(file, text),
  }
}

export function stopCommand(launcher: string, kind: AgentKind): string {
  // Agents take exit status 2 as a block, and that is what dash gives for a script that it can't read.
  return `${shellCommand([launcher, 'gate', 'stop', '--agent', kind])} || true`
}

export function hasStopHook(file: string, text: string): boolean {
  return ownEntries(file, text).some(({ command }) => ownStop.test(command))
}

export function hasAnswerHook(file: string, text: string): boolean {
  return ownEntries(file, text).some(({ command }) => ownAnswer.test(command))
}

export function hasHook(file: string, text: string, hook: Hook): boolean {
  return ownEntries(file, text).some(({ event }) => event === hook.event)
}

/** What to tell a user whose settings keep every hook from running, or null. */
export function switchedOffNote(file: string, text: string | null, offSwitch: HookFile['offSwitch']): string | null {
  const key = offSwitch?.(objectOf(writtenValue(configTree(file, text ?? ''))))
  if (!key) return null
  return `No hook runs while "${key}" is set in ${file}. Remove it to put the stop gate in force.`
}

function hooksIn(file: string, text: string): Readonly<Record<string, unknown>> {
  const settings = writtenValue(configTree(file, text))
  if (!isObject(settings) || (settings.hooks !== undefined && !isObject(settings.hooks)))
    throw new Error(`${file} should hold an object, and its "hooks" should be one too.`)
  return objectOf(settings.hooks)
}

export function entriesOf(file: string, text: string): Entry[] {
  return Object.entries(hooksIn(file, text)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((each, group) =>
      listOf(objectOf(each).hooks).map((entry, hook) => ({
        event,
        group,
        hook,
        command: stringOf(objectOf(entry).command) ?? '',
      })),
    ),
  )
}

export function isOwn({ command }: Entry): boolean {
  return [ownStop, ownAnswer, ownBriefing].some((own) => own.test(command))
}

function ownEntries(file: string, text: string): Entry[] {
  return entriesOf(file, text).filter(isOwn)
}

/** Last in its list: Codex files its trust in a hook under the hook's place. */
function addEntry(file: string, text: string, { event, matcher, command, timeout }: Hook): string {
  const own = ownEntries(file, text).find((entry) => entry.event === event)
  if (own)
    return applyEdit(file, text, { path: ['hooks', event, own.group, 'hooks', own.hook, 'command'], value: command })
  const { [event]: groups = [] } = hooksIn(file, text)
  if (!Array.isArray(groups)) throw new Error(`${file}: "hooks.${event}" should be a list.`)
  const value = { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] }
  return applyEdit(file, text, { path: ['hooks', event, groups.length], value })
}

/** With each entry goes whatever held nothing else. */
export function withoutHooks(file: string, text: string, which: (entry: Entry) => boolean = () => true): string {
  const own = ownEntries(file, text).find(which)
  if (!own) return text
  const hooks = hooksIn(file, text)
  const groups = listOf(hooks[own.event])
  const place = ['hooks', own.event, own.group, 'hooks', own.hook]
  const neighbours = listOf(objectOf(groups[own.group]).hooks).length
  const depth = neighbours > 1 ? 5 : groups.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1
  return withoutHooks(file, applyEdit(file, text, { path: place.slice(0, depth), value: undefined }), which)
}
