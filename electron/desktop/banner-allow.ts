/** A banner offers Allow only for a command that it shows whole, and that runs in the session’s own folder. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { RequestView } from '../../shared/actions.ts'
import { second } from '../../shared/duration.ts'
import type { Notice } from '../../shared/notice.ts'
import { commandHeading } from '../agents/whole-request.ts'
import type { Engine } from '../engine/contract.ts'

/** Two lines of a macOS banner, in wide letters. */
const longest = 60
/** The banner does not wait longer than this to learn whether the request can be answered. */
const patience = 3 * second

export type Allow = () => Promise<unknown>

type Acting = Pick<Engine, 'snapshot' | 'config'> & { requests: Pick<Engine['requests'], 'request' | 'answer'> }

function fits({ answers, heading, format, body }: RequestView, notice: Notice, folder: string): boolean {
  const [firstLine] = notice.body.split('\n')
  const isPlainCommand = format === 'command' && heading === commandHeading(folder, false)
  return answers.includes('allow') && isPlainCommand && body.length <= longest && body === firstLine
}

/** Null for a notice that is surely no such request, so that it is shown at once. */
export function allowFor(engine: Acting, notice: Notice): Promise<Allow | null> | null {
  const { subject, state, kind } = notice
  if (state !== 'firing' || kind !== 'needs-you' || subject.type !== 'agent' || engine.config().app.privacy) return null
  const { agents, machines } = engine.snapshot()
  const agentId = subject.id
  const agent = agents.find(({ id }) => id === agentId)
  if (
    agent?.attention?.cause !== 'approval' ||
    !machines.some(({ name, actions }) => name === agent.machine && actions)
  )
    return null

  const folder = agent.cwd
  async function offer(): Promise<Allow | null> {
    const request = await Promise.race([engine.requests.request({ agentId }), sleep(patience, null)])
    if (!request?.id || !fits(request, notice, folder)) return null
    const requestId = request.id
    return async () => engine.requests.answer({ agentId, requestId, answer: { type: 'allow' } })
  }
  return offer().catch(() => null)
}
