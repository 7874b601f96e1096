/** Finds a session on a watched machine by its id, the start of its id, or a path there. */
import { type Located, locateSessions } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import type { MachineWatch } from './machine-watch.ts'

export async function sessionsStarting(watch: MachineWatch, wanted: string): Promise<Located[]> {
  const { files } = watch
  // An Amplifier worker's id is printed without the row of zeros that opens it.
  const fits = (id: string): boolean => id.startsWith(wanted) || id.startsWith(`${'0'.repeat(16)}-${wanted}`)
  const paths = watch.found.flatMap(({ sessionId, root }) => (root && fits(sessionId) ? root.source.file.path : []))
  if (paths.length === 0) {
    for (const { agent, listings } of watch.sessions.everything) {
      const listed = (await Promise.all(listings.map((listing) => files.list(listing)))).flat()
      const sources = await agent.sources(listed, files).catch(() => [])
      // Some agents put only the start of the id in a file's name.
      paths.push(...sources.filter(({ key }) => key.includes(wanted.slice(0, 8))).map(({ file }) => file.path))
    }
  }
  const { found } = await locateSessions(agents, files, [...new Set(paths)])
  return found.filter(({ sessionId }) => fits(sessionId))
}

export async function searchMachine(machine: string, watch: MachineWatch, wanted: string): Promise<Located[]> {
  if (/^[~/]/.test(wanted)) return (await locateSessions(agents, watch.files, [wanted])).found
  const matches = await sessionsStarting(watch, wanted)
  const exact = matches.filter(({ sessionId }) => sessionId === wanted)
  if (exact.length > 0) return exact
  if (matches.length === 0)
    throw new Error(`${machine} has no session whose id starts with "${wanted}". "vantage history" lists the sessions.`)
  if (matches.length > 1)
    throw new Error(
      `"${wanted}" starts ${matches.length} ids on ${machine}: ${matches
        .slice(0, 5)
        .map(({ sessionId }) => sessionId)
        .join(', ')}.`,
    )
  return matches
}
