/** Tells which repository a checkout belongs to, so that its clones and worktrees on every machine count as one. */
import { posix } from 'node:path'
import { excerpt } from '../../shared/excerpt.ts'
import type { Repository } from '../../shared/observation.ts'

export interface RepositoryName {
  key: string
  name: string
}

/**
 * A remote is known by the last two parts of its path. One server has many addresses: an ssh alias, a tailnet name,
 * a port, a sub-path for the web, and a plain path on the server itself.
 */
export function repositoryOf(
  { remotes, root, mainRoot = root }: Pick<Repository, 'remotes' | 'root' | 'mainRoot'>,
  machineId: string,
): RepositoryName {
  const folder = excerpt(posix.basename(mainRoot), 100)
  const address = (remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.url
  if (address === undefined) return { key: `${machineId}:${mainRoot}`, name: folder }
  const onServer = /^(?!file:)(?:\w[\w+.-]*:\/\/[^/]*|(?:[^/@]*@)?(?:\[.*\]|[^/:]+):)(.*)$/s.exec(address)?.[1]
  const path = onServer ?? posix.resolve(mainRoot, address.replace(/^file:\/\//, ''))
  const parts = path.replace(/\/?(?:\.git)?\/*$/, '').split('/')
  const key = parts.filter(Boolean).slice(-2).join('/').toLowerCase()
  return { key, name: onServer === undefined ? folder : excerpt(parts.at(-1) ?? '', 100) || folder }
}
