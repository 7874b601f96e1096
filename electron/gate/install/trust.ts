/** Codex runs a hook only once the user has accepted it, and files that under the hook's place in its list. */
import path from 'node:path'
import type { GateStatus } from '../../../shared/gate.ts'
import { type Edit, readText } from './edits.ts'
import type { Site } from './machine.ts'
import { entriesOf, type Entry, isOwn } from './stop-hook.ts'

function trustOf({ agent, stopHook }: Site): { file: string; trustFile: string } | null {
  const hookFile = agent.gate.stopHook
  if (!stopHook || !('file' in hookFile) || !hookFile.trustFile) return null
  return { file: stopHook.file, trustFile: path.join(path.dirname(stopHook.file), hookFile.trustFile) }
}

function placeOf({ event, group, hook }: Entry): string {
  return `${event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()}:${group}:${hook}`
}

/** The user's own hooks that these edits move up a place lose their trust. */
export function displacedNotes(site: Site, edits: Edit[]): string[] {
  const file = trustOf(site)?.file
  const edit = edits.find((each) => each.path === file)
  if (edit?.kind !== 'write') return []
  const places = (text: string | null): string =>
    entriesOf(edit.path, text ?? '')
      .flatMap((entry) => (isOwn(entry) ? [] : placeOf(entry)))
      .join()
  if (places(edit.before) === places(edit.after)) return []
  return [`Your own hooks in ${file} move up a place, and ${site.agent.label} skips them until you accept them again.`]
}

/** After an upgrade the stop gate runs as before, which says nothing of the hooks that came with it. */
export function untrustedWarnings(site: Site): GateStatus['warnings'] {
  const trust = trustOf(site)
  if (!trust) return []
  try {
    const record = readText(trust.trustFile) ?? ''
    const own = entriesOf(trust.file, readText(trust.file) ?? '').filter(isOwn)
    const skipped = own.filter((entry) => !record.includes(`/${path.basename(trust.file)}:${placeOf(entry)}"`))
    // Where none is trusted, the note beside the agent says so.
    if (skipped.length === 0 || skipped.length === own.length) return []
    const events = skipped.map(({ event }) => event).join(', ')
    const { label } = site.agent
    return [{ text: `${label} skips Vantage’s hooks for ${events}.`, fix: `Start ${label} once, and accept them.` }]
  } catch {
    // Settings that can't be read are reported beside their agent.
    return []
  }
}
