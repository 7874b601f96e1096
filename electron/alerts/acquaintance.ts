/** What an outlet has seen of each machine and agent, by which it tells news from old findings. */
import { day, second } from '../../shared/duration.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { Storage } from '../../shared/storage.ts'
import { isLive } from '../status/agent-view.ts'
import type { Setting } from './agent-causes.ts'
import { Remembered } from './memory.ts'
import type { Sight } from './sight.ts'

interface MachineMemory {
  watchedSince: number
  clockOffset: number
  clockSetAt: number
  savedAt: number
}

const clockStep = 10 * second

export class Acquaintance {
  readonly #machines: Remembered<MachineMemory>
  /** When each agent was seen alive, to within a day. */
  readonly #alive: Remembered<number>

  constructor(storage: Storage, outlet: string) {
    this.#machines = new Remembered(storage.shelf(`alerts/${outlet}/machines`))
    this.#alive = new Remembered(storage.shelf(`alerts/${outlet}/alive`))
  }

  note({ snapshot: { at: now }, machines, agents, seen }: Sight): void {
    for (const { name, clockOffset = 0, visibility } of machines.values()) {
      const known = this.#machines.values.get(name)
      if (visibility.state === 'not-watched') this.#machines.put(name, null)
      if (!seen.has(name)) continue
      const stepped = known !== undefined && Math.abs(clockOffset - known.clockOffset) > clockStep
      // Saving it daily keeps it from retention.
      if (known && !stepped && now >= known.savedAt && now - known.savedAt < day) continue
      const watchedSince = Math.min(known?.watchedSince ?? now, now)
      const clockSetAt = stepped ? now : Math.min(known?.clockSetAt ?? 0, now)
      this.#machines.put(name, { watchedSince, clockOffset, clockSetAt, savedAt: now })
    }
    for (const agent of agents.values())
      if (isLive(agent) && now - (this.#alive.values.get(agent.id) ?? 0) > day) this.#alive.put(agent.id, now)
    for (const [id, at] of this.#alive.values) if (now - at > 7 * day && !agents.has(id)) this.#alive.put(id, null)
  }

  with({ id, machine }: AgentView): Pick<Setting, 'watchedSince' | 'clockSetAt' | 'seenAlive'> {
    const { watchedSince = Infinity, clockSetAt = 0 } = this.#machines.values.get(machine) ?? {}
    return { watchedSince, clockSetAt, seenAlive: this.#alive.values.has(id) }
  }
}
