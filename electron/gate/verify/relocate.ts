/** A command from a prompt may name the project by its full path, which would lead out of the clean copy. */
import { shellCommand } from '../../../shared/shell-quote.ts'

const pieces = /'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^'"\\])+/gs
const literal = (text: string): string => text.replace(/[^\w/]/g, '\\$&')

/** Every way to type one of these folders. */
export function spellingsOf(roots: string[], home: string | undefined): string[] {
  const fromHome = (root: string): string[] =>
    home && root.startsWith(`${home}/`) ? ['~', '$HOME', '${HOME}'].map((name) => name + root.slice(home.length)) : []
  const all = roots.flatMap((root) => [root, ...fromHome(root)]).flatMap((each) => [each, each.replaceAll(' ', '\\ ')])
  // A worktree may lie inside another.
  return [...new Set(all)].sort((a, b) => b.length - a.length)
}

export function relocated(command: string, spellings: string[], copy: string): string {
  if (spellings.length === 0) return command
  const roots = new RegExp(String.raw`(?<![\w./~-])(?:${spellings.map(literal).join('|')})(?![^\s/:;&|)'"])`, 'g')
  const word = shellCommand([copy])
  return command.replace(pieces, (piece) => {
    const quote = word === copy ? '' : (/^['"]/.exec(piece)?.[0] ?? '')
    return piece.replace(roots, () => quote + word + quote)
  })
}
