/** Sessions lie in `projects/<slug>/sessions/<id>/`, and sub-agents beside their parent. */

export interface SessionPlace {
  /** The folder that holds this session and its sub-agents. */
  sessions: string
  slug: string
  id: string
}

export function placeOf(path: string): SessionPlace | null {
  const [, sessions, slug, id] =
    /^(.*\/([^/]+)\/sessions)\/([^/]+)\/(?:context-intelligence\/)?[^/]+$/s.exec(path) ?? []
  return sessions === undefined || slug === undefined || id === undefined ? null : { sessions, slug, id }
}

/** A sub-agent's id ends in `_` and its agent's name. A root's is a UUID. */
export function subagentName(id: string): string | null {
  return id.includes('_') ? id.slice(id.indexOf('_') + 1) : null
}

/** A foreman names each worker after the start of its issue's id. */
export function issuePrefixOf(id: string): string | null {
  return /^worker-([\da-f]{8})$/.exec(subagentName(id) ?? '')?.[1] ?? null
}

export function slugOf(folder: string): string {
  return folder.replace(/[/\\]/g, '-').replaceAll(':', '')
}

/** The working folder, if this path lies in it. A slug alone can't tell a `/` from a `-`. */
export function folderIn(path: string, slug: string): string | null {
  if (!path.startsWith('/') || (path[slug.length] ?? '/') !== '/') return null
  const folder = path.slice(0, slug.length)
  return slugOf(folder) === slug ? folder : null
}

/** A guess at the working folder: as far as a known path agrees with the slug, and from there a `/` for each `-`. */
export function guessFolder(slug: string, known: string[]): string {
  let best = ''
  for (const path of known) {
    for (let end = path.length; end > best.length; end = path.lastIndexOf('/', end - 1)) {
      if (`${slug}-`.startsWith(`${slugOf(path.slice(0, end))}-`)) best = path.slice(0, end)
    }
  }
  return best + slug.slice(slugOf(best).length).replaceAll('-', '/')
}
