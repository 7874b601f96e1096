/** Tells which repository a checkout belongs to, so that its clones and worktrees on every machine count as one. */
import { posix } from 'node:path'
import { excerpt } from '../../shared/excerpt.ts'
import type { Repository } from '../../shared/observation.ts'
import { placeOf, type ServerSettings } from '../gitea/remotes.ts'

export interface RepositoryName {
  key: string
  name: string
  /** The server, where the address names it for certain. */
  server?: string
}

/**
 * A remote is known by the last two parts of its path. One server has many addresses: an ssh alias, a tailnet name,
 * a port, a sub-path for the web, and a plain path on the server itself.
 */
export function repositoryOf(
  { remotes, root, mainRoot = root }: Pick<Repository, 'remotes' | 'root' | 'mainRoot'>,
  machineId: string,
  servers: ServerSettings[] = [],
): RepositoryName {
  const folder = excerpt(posix.basename(mainRoot), 100)
  const address = (remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.url
  if (address === undefined) return { key: `${machineId}:${mainRoot}`, name: folder }
  const onServer = /^(?!file:)(?:\w[\w+.-]*:\/\/[^/]*|(?:[^/@]*@)?(?:\[.*\]|[^/:]+):)(.*)$/s.exec(address)?.[1]
  const path = onServer ?? posix.resolve(mainRoot, address.replace(/^file:\/\//, ''))
  const parts = path.replace(/\/?(?:\.git)?\/*$/, '').split('/')
  const key = parts.filter(Boolean).slice(-2).join('/').toLowerCase()
  if (onServer === undefined) return { key, name: folder }
  const server = serverOf(address, address.slice(0, address.length - onServer.length), servers)
  return { key, name: excerpt(parts.at(-1) ?? '', 100) || folder, ...(server !== undefined && { server }) }
}

/** An alias, an IP address or a name of a private network may stand for any server, unless the config says which. */
function serverOf(address: string, authority: string, servers: ServerSettings[]): string | undefined {
  const configured = placeOf(address, servers)?.server.url
  if (configured !== undefined) return new URL(configured).hostname
  const host = /(?:^|[@/])(?:(?:alt)?ssh\.|www\.)?((?:[\w-]+\.)+[a-z]+)(?::\d*)?$/.exec(authority.toLowerCase())?.[1]
  return host === undefined || /\.(?:ts\.net|local|lan)$/.test(host) ? undefined : host
}

/** The first server that is met keeps the plain key. A repository of the same name on another gets its own. */
export function apartFrom(known: RepositoryName[], repository: RepositoryName): RepositoryName {
  const { key, server } = repository
  if (server === undefined) return repository
  const apart = `${server}/${key}`
  const isTaken = known.some(
    (other) => other.key === apart || (other.key === key && (other.server ?? server) !== server),
  )
  const isOwn = known.some((other) => other.key === key && other.server === server)
  return isTaken && !isOwn ? { ...repository, key: apart } : repository
}
