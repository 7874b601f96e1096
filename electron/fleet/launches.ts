/** The flags that each session's process was seen with, kept so that it can be resumed with the same permissions. */
import type { Shelf } from '../../shared/storage.ts'
import { flagsIn, type Permissions, type SeenFlags } from '../agents/resuming.ts'
import type { Session } from '../sessions/agent-sessions.ts'
import { isSame } from '../unchanged.ts'

interface Launch extends SeenFlags {
  /** Its newest prompt then. A later one may have come from a process with other flags. */
  promptAt: number | null
}

const keyOf = ({ kind, sessionId }: Session): string => `${kind}/${sessionId}`
const promptOf = ({ root }: Session): number | null => root?.situation.lastPromptAt ?? null

export class Launches {
  readonly #shelf: Shelf<Launch>
  readonly #noted = new WeakSet<Session>()

  constructor(shelf: Shelf<Launch>) {
    this.#shelf = shelf
  }

  note(session: Session): void {
    const { presence, agent } = session
    if (!presence?.owner || this.#noted.has(session)) return
    this.#noted.add(session)
    const { words, args } = presence.terminal ?? presence.owner.process
    const seen = flagsIn(words ?? args.split(/\s+/), words !== undefined, agent.acting.resuming.kept)
    const known = this.#shelf.get(keyOf(session))
    if (known?.certain && !seen.certain && known.promptAt === promptOf(session)) return
    const launch = { ...seen, promptAt: promptOf(session) }
    if (!isSame(known, launch)) this.#shelf.set(keyOf(session), launch)
  }

  /** For a run that Vantage started, which may end before it is seen. */
  noteResumed(session: Session, flags: string[]): void {
    const seen = flagsIn(flags, true, session.agent.acting.resuming.kept)
    this.#shelf.set(keyOf(session), { ...seen, promptAt: promptOf(session) })
  }

  permissionsOf(session: Session): Permissions {
    const known = this.#shelf.get(keyOf(session))
    const seen = known?.promptAt === promptOf(session) ? known : null
    return session.agent.acting.resuming.permissions(seen, session.root?.situation.details.permissions ?? null)
  }
}
