/** Tells which configured server, and which repository on it, a git remote or a web address belongs to. */
import type { Config } from '../../shared/config.ts'
import type { Repository } from '../../shared/observation.ts'

export type ServerSettings = Config['gitea'][number]

export interface Place {
  server: ServerSettings
  /** `owner/name`. */
  name: string
}

export function baseOf({ url }: ServerSettings): string {
  return new URL(url).href.replace(/(?:\/api\/v1)?\/*$/, '')
}

/** Gitea's own links come from its ROOT_URL, which often says `localhost`, so ours start from the configured address. */
export function pageOf({ server, name }: Place, page: string): string {
  return `${baseOf(server)}/${name}/${page}`
}

export function samePlace(a: Place, b: Place): boolean {
  return a.server.url === b.server.url && a.name.toLowerCase() === b.name.toLowerCase()
}

export function placeNamed(server: ServerSettings, path: string): Place | null {
  const name = path.replace(/^\/|(?:\.git)?\/?$/g, '')
  return /^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/.test(name) ? { server, name } : null
}

export function placeOf(remote: string, servers: ServerSettings[]): Place | null {
  const url = URL.parse(
    remote.includes('://') ? remote : remote.replace(/^((?:[^/@]+@)?(?:\[.*\]|[^/:]+)):\/?/, 'ssh://$1/'),
  )
  if (!url) return null
  if (/^https?:$/.test(url.protocol)) {
    const places = servers.flatMap((server) => {
      const base = new URL(`${baseOf(server)}/`)
      const inside = base.host === url.host && url.pathname.startsWith(base.pathname)
      return (inside && placeNamed(server, url.pathname.slice(base.pathname.length))) || []
    })
    return places[0] ?? null
  }
  // An ssh remote has no sub-path, and its port has nothing to do with the web server's.
  const host = url.hostname.toLowerCase()
  const listing = (entry: string): ServerSettings | undefined =>
    servers.find(({ sshHosts }) => sshHosts.some((other) => other.toLowerCase().replace(/^.*@/, '') === entry))
  const server =
    listing(`${host}:${url.port || 22}`) ??
    listing(host) ??
    servers.find((other) => new URL(other.url).hostname === host)
  return server ? placeNamed(server, url.pathname) : null
}

/** A fork's issues are usually kept upstream. Git may rewrite a server's address to a mirror's, or a shorthand to a server's. */
export function homeOf(remotes: Repository['remotes'], servers: ServerSettings[]): Place | null {
  return placesOf(remotes, servers)[0] ?? null
}

/** Each repository that a remote names, the home first. */
export function placesOf(remotes: Repository['remotes'], servers: ServerSettings[]): Place[] {
  const rank = (name: string): number => ['origin', 'upstream'].indexOf(name)
  const ordered = remotes.toSorted((a, b) => rank(b.name) - rank(a.name))
  return ordered
    .flatMap(({ url, written }) => placeOf(written ?? url, servers) ?? placeOf(url, servers) ?? [])
    .filter((place, index, all) => all.findIndex((other) => samePlace(other, place)) === index)
}
