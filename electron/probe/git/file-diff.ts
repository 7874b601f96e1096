/** One file's patch against where the work began, masked. */
import { diffArrays } from 'diff'
import { isSecretFile } from '../../../shared/secret-files.ts'
import { maskSecrets } from '../../../shared/secrets.ts'
import type { ChangedFile, FileDiff, GitFacts } from '../../../shared/work.ts'
import { limits } from '../limits.ts'
import { pathsOf } from './changes.ts'
import { GitError, literal, noDrivers, TooLarge } from './commands.ts'
import { type Access, withoutFilters } from './worktree.ts'

const binary = 'It is a binary file.'
const tooLarge = `Its changes are over ${limits.diffBytes / 1024 / 1024} MiB.`
const masked = '[masked]'
/** A hunk can begin in the middle of a private key, below the line that says what it is. */
const keyLine = /^(?=.*[a-z])(?=.*[A-Z])\s*(?:[A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})\s*$/

/** Some secrets span lines and are masked as one, but the lines of a hunk must keep their numbers. */
function maskLines(lines: string[]): string[] {
  const result = maskSecrets(lines.join('\n')).split('\n')
  if (result.length === lines.length) return result
  const parts = diffArrays(lines, result, { timeout: 1000 })
  if (!parts) return lines.map(() => masked)
  return parts.flatMap(({ added, removed, value }) => (added ? [] : removed ? value.map(() => masked) : value))
}

function maskPatch(patch: string): string {
  // What git adds to a hunk's header is a line from elsewhere in the file, which can't be judged alone.
  return patch.replace(/(?<=\n)(@@ [^@\n]+ @@)[^\n]*\n((?:[ +\\-][^\n]*\n)+)/g, (_, header: string, body: string) => {
    const lines = body.slice(0, -1).split('\n')
    const texts = maskLines(lines.map((line) => line.slice(1))).map((text) => (keyLine.test(text) ? masked : text))
    return `${header}\n${lines.map((line, index) => `${line[0]}${texts[index]}\n`).join('')}`
  })
}

async function untrackedPatch({ ask }: Access, root: string, path: string): Promise<string> {
  if (path.endsWith('/')) throw new GitError('It is a repository of its own, or a folder with too many new files.')
  const { status, body } = await ask('untracked', [`${root}/${path}`, limits.diffBytes + 1])
  const isLink = status === 6
  if (!body || (status !== 0 && !isLink)) throw new GitError('It is gone, or may not be read.')
  if (body.includes(0)) throw new GitError(binary)
  if (body.length > limits.diffBytes) throw new TooLarge()
  const text = body.toString()
  const [before, after] = ['a', 'b'].map((side) =>
    (/["\\\n\r\t]/.test(path) ? JSON.stringify : String)(`${side}/${path}`),
  )
  const header = `diff --git ${before} ${after}\nnew file mode ${isLink ? 120000 : 100644}\n`
  if (text === '') return header
  const lines = text.replace(/\n$/, '').split('\n')
  const end = text.endsWith('\n') ? '' : '\\ No newline at end of file\n'
  return `${header}--- /dev/null\n+++ ${after}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n${end}`
}

async function trackedPatch({ gitIn }: Access, facts: GitFacts, file: ChangedFile): Promise<string> {
  const { worktree, head, base } = facts
  // A path also names all that lies below it, where a folder has taken a file's place or the reverse.
  const own = pathsOf([file]).some((path) => file.path.startsWith(`${path}/`) || path.startsWith(`${file.path}/`))
    ? [file.path]
    : pathsOf([file])
  const paths = own.flatMap((path) => [literal(path), `:(exclude)${path.replace(/[*?[\\]/g, '\\$&')}/?*`])
  const flags = ['-p', '-M', ...noDrivers]
  const options = { mostBytes: limits.diffBytes }
  const git = gitIn(worktree ?? facts.gitFolder)
  if (worktree === null || !pathsOf([file]).some((path) => facts.uncommitted.includes(path)))
    return git(['diff-tree', '-r', ...flags, base.forkPoint, head, '--', ...paths], options)
  return git([...(await withoutFilters(git)), 'diff-index', ...flags, base.forkPoint, '--', ...paths], options)
}

export async function readDiff(access: Access, facts: GitFacts, path: string): Promise<FileDiff> {
  const file = facts.files.find((each) => each.path === path)
  if (!file) return { path, withheld: 'It is not among the changed files.' }
  if (pathsOf([file]).some(isSecretFile)) return { path, withheld: 'It is a file of secrets.' }
  if (file.binary) return { path, withheld: binary }
  if (path.includes('\uFFFD')) return { path, withheld: 'Its name is not UTF-8.' }
  try {
    const patch = await (file.change === 'untracked' && facts.worktree !== null
      ? untrackedPatch(access, facts.worktree, path)
      : trackedPatch(access, facts, file))
    return { path, patch: maskPatch(patch) }
  } catch (error) {
    if (error instanceof GitError) return { path, withheld: error instanceof TooLarge ? tooLarge : error.message }
    throw error
  }
}
