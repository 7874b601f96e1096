/** The report as Markdown, with secrets and the name of the home folder masked. */
import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { maskSecrets } from '../../shared/secrets.ts'
import type { Outcome } from './step.ts'

export type Entry = Outcome & { name: string }

const mostLines = 600

function masked(text: string, home: string): string {
  const literal = (words: string): string => words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  const plain = maskSecrets(stripVTControlCharacters(text))
  const name = path.basename(home)
  if (name === '') return plain
  // The name also stands alone: as the account, in a host's name, and in the folders that agents name after a path.
  return plain
    .replace(new RegExp(`${literal(path.resolve(home))}(?![\\p{L}\\p{N}])`, 'gu'), '~')
    .replace(new RegExp(`(?<![\\p{L}\\p{N}])${literal(name)}(?=s?(?![\\p{L}\\p{N}]))`, 'giu'), '[user]')
}

export function lineOf({ result, name, note }: Entry, home: string): string {
  return `- ${result}: ${name} (${masked(note, home)})`
}

export function reportText(entries: Entry[], home: string): string {
  const sections = entries.flatMap(({ name, output = '' }) => {
    if (output.trim() === '') return []
    // Masking comes first, since a cut could leave half of a secret that no rule knows.
    const lines = masked(output, home)
      .trimEnd()
      .split(/\r\n?|\n/)
    const cut = lines.length > mostLines ? [`[${lines.length - mostLines} earlier lines are left out]`] : []
    return `## ${name}\n\n${[...cut, ...lines.slice(-mostLines)].map((line) => `    ${line}`).join('\n')}`
  })
  const summary = entries.map((entry) => lineOf(entry, home)).join('\n')
  const notice =
    'Secrets and the name of the home folder are masked. Machine names are not. Read it before you share it.'
  return `${['# Vantage on this machine', notice, summary, ...sections].join('\n\n')}\n`
}
