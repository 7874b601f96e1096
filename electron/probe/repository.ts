import type { Repository } from '../../shared/observation.ts'

/** Reads the reply of the script's `repository`: the root, git's folder, the branch, the remotes and then each commit, between NULs. */
export function parseRepository(text: string): Repository | null {
  const [root, gitFolder = '', reference = '', remotes = '', ...log] = text
    .split('\0')
    .map((part) => part.replace(/\n$/, ''))
  if (!root) return null
  const commits = log.flatMap((entry) => {
    const [, sha, seconds, message = ''] = /^([0-9a-f]{40,64}) (\d+) (.*)$/s.exec(entry) ?? []
    return sha ? [{ sha, at: Number(seconds) * 1000, message: message.slice(0, 4000).trim() }] : []
  })
  const mainRoot = /^(.+?)(?:\/?\.git|\/\.bare)?\/worktrees\/[^/]+$/s.exec(gitFolder)?.[1]
  return {
    root,
    ...(mainRoot && { mainRoot }),
    branch: reference.replace(/^refs\/heads\//, '') || null,
    head: commits[0]?.sha ?? null,
    remotes: remotesIn(remotes),
    commits,
  }
}

/** From the lines of `git remote -v`, and those of `git config`, which `insteadOf` does not rewrite. */
function remotesIn(text: string): Repository['remotes'] {
  const configured = [...text.matchAll(/^remote\.(\S+)\.url (.+)$/gm)]
  return [...text.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].map(([, name = '', url = '']) => {
    const written = configured.find((line) => line[1] === name)?.[2] ?? url
    return { name, url, ...(written !== url && { written }) }
  })
}
