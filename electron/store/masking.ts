/** When the rules for secrets have changed, masks what was stored under the earlier ones. */
import { crc32 } from 'node:zlib'
import { maskingRules, maskSecrets } from '../../shared/secrets.ts'
import type { Records } from './records.ts'

/** These hold names, paths and settings, which must stay as they are to be of use. */
const withoutText = new Set([
  'corrected-findings',
  'corrections',
  'dismissed',
  'gate/blocks',
  'gate/settings',
  'store',
  'tailnet',
  'transcripts',
])
const identifier = /^(?:id|\w+Id|key|name|machine|cwd|path|source|to)$/

export function maskingVersion(): string {
  return String(crc32(maskingRules()))
}

export function maskStored(records: Records): void {
  const version = maskingVersion()
  if (records.get('store', 'masking') === version) return
  const shelves = records.shelves().filter((shelf) => !withoutText.has(shelf))
  // A fold is made again from its transcript.
  const done = records.rewrite(shelves, (shelf, value) => (shelf.startsWith('folds/') ? null : maskedJson(value)))
  if (done) records.put('store', 'masking', version)
}

/** Null for a damaged value, which nothing can read. */
function maskedJson(text: string): string | null {
  try {
    return JSON.stringify(JSON.parse(text), (name, value: unknown) =>
      typeof value === 'string' && !identifier.test(name) ? maskSecrets(value) : value,
    )
  } catch {
    return null
  }
}
