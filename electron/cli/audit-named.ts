/** Audits the sessions that are named by an id: from their machines, or else from what the index kept. */
import { messageOf } from '../../shared/errors.ts'
import { oneLine } from '../../shared/excerpt.ts'
import type { PastFindings } from '../../shared/history.ts'
import { lacksProof } from '../../shared/vocabulary.ts'
import { agentWords, obstacleWords, verdictWords } from '../../shared/wording.ts'
import { type Located, locateSessions, withWorkers } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { type Pass, withOnePass } from '../engine/one-pass.ts'
import type { MachineWatch } from '../fleet/machine-watch.ts'
import { searchMachine, sessionsStarting } from '../fleet/session-search.ts'
import { openKept } from '../sessions/kept-folds.ts'
import { auditOf, lineagesOf } from '../sessions/open.ts'
import { agentIdOf } from '../status/agent-view.ts'
import type { IndexedSession } from '../store/index/session-index.ts'
import { type AuditFormat, bytesOf, type Rendered, renderLineage, renderReading } from './audit-render.ts'
import { hanging } from './columns.ts'
import { jsonText } from './output.ts'
import { pastSessionsNamed, withStoredIndex } from './past-sessions.ts'
import { showAudited } from './progress.ts'
import { noSuchSession, onlySession, sessionsNamed } from './session-ids.ts'
import { sessionsOfWork } from './work-ids.ts'

type Find = (watch: MachineWatch) => Promise<Located[]>

/** Each name is an id in any printed form, or a work item's id. */
export async function auditNamed(names: string[], format: AuditFormat): Promise<Rendered[]> {
  const results: Rendered[] = []
  for (const named of names) {
    const sessions = await indexedAs(named)
    for (const session of sessions) results.push(...(await auditIndexed(session, format)))
    if (sessions.length === 0) results.push(...(await auditUnindexed(named, format)))
  }
  return results
}

/** With `--machine`, a name can also be a path there. */
export async function auditMachine(machine: string, names: string[], format: AuditFormat): Promise<Rendered[]> {
  try {
    const find: Find = async (watch) => {
      const found: Located[] = []
      for (const named of names) {
        const wanted = named.startsWith(`${machine}/`) ? named.slice(named.lastIndexOf('/') + 1) : named
        found.push(...(await searchMachine(machine, watch, wanted)))
      }
      return found
    }
    return await withOnePass(process.env, (pass) => auditThere(pass, machine, find, format), machine)
  } catch (error) {
    const results: Rendered[] = []
    for (const named of names) {
      const sessions = withStoredIndex(({ index, config }) => sessionsNamed(named, index.sessions(config)))
      const session = onlySession(
        named,
        sessions.filter((each) => each.machine === machine),
      )
      if (!session) throw error
      results.push(...(await auditIndexed(session, format)))
    }
    return results
  }
}

async function indexedAs(named: string): Promise<IndexedSession[]> {
  const session = onlySession(named, await pastSessionsNamed(named, undefined))
  if (session) return [session]
  return withStoredIndex(({ index, saved, config }) => {
    const all = index.sessions(config)
    return sessionsOfWork(named, saved.work).flatMap(({ id }) => all.filter((each) => each.id === id))
  })
}

/** A session that is older than `history` may still lie on its machine. */
function auditUnindexed(named: string, format: AuditFormat): Promise<Rendered[]> {
  const [, only, wanted = named] = /^(.+)\/[^/]+\/([^/]+)$/.exec(named) ?? []
  return withOnePass(process.env, async (pass) => {
    const like: { id: string; sessionId: string; machine: string; located: Located }[] = []
    for (const { machine, watch, obstacle } of pass.fleet.members) {
      if (!watch || obstacle || (only !== undefined && machine.name !== only)) continue
      for (const located of await sessionsStarting(watch, wanted)) {
        const { agent, sessionId } = located
        like.push({
          id: agentIdOf(machine.name, { kind: agent.kind, sessionId }),
          sessionId,
          machine: machine.name,
          located,
        })
      }
    }
    const session = onlySession(named, sessionsNamed(named, like))
    if (!session) throw new Error(`${named} does not exist as a file or a folder.\n${noSuchSession(named).message}`)
    return auditThere(pass, session.machine, () => Promise.resolve([session.located]), format)
  })
}

async function auditIndexed(session: IndexedSession, format: AuditFormat): Promise<Rendered[]> {
  const { machine, path, sessionId } = session
  const find: Find = async ({ files }) => {
    const { found } = await locateSessions(agents, files, path === null ? [] : [path])
    // A database holds many sessions.
    const own = found.filter((each) => each.sessionId === sessionId)
    if (own.length === 0) throw new Error(`Its transcript is no longer on ${machine}.`)
    return own
  }
  try {
    return await withOnePass(process.env, (pass) => auditThere(pass, machine, find, format), machine)
  } catch (error) {
    const why = session.gone ? `Its transcript is no longer on ${machine}.` : messageOf(error)
    return [{ ...auditKept(session, format), warnings: [`This is what the index kept of ${sessionId}.\n${why}`] }]
  }
}

async function auditThere(pass: Pass, machine: string, find: Find, format: AuditFormat): Promise<Rendered[]> {
  const { fleet, config, saved } = pass
  const { watch, obstacle } = fleet.member(machine)
  if (obstacle)
    throw new Error(`${machine} can’t be seen. ${obstacleWords[obstacle.reason]}: ${obstacle.detail}\n${obstacle.fix}`)
  if (!watch) throw new Error(`${machine} can’t be watched.`)
  const found = await withWorkers(await find(watch), watch.files)
  const total = bytesOf(found)
  let read = 0
  const run = {
    files: watch.files,
    checks: config.audit.checks,
    proofs: saved.proofs.all,
    onPiece: (count: number) => showAudited((read += count), total),
  }
  const results: Rendered[] = []
  for (const lineage of lineagesOf(found)) results.push(await renderLineage(lineage, format, run))
  return results
}

function auditKept({ id }: IndexedSession, format: AuditFormat): Rendered {
  return withStoredIndex(({ index, saved, config }) => {
    const folds = index.foldsOf(id)
    const loaded = folds && openKept(folds, saved.proofs.all)
    if (loaded) return renderReading({ sessions: [{ audit: auditOf(loaded) }], warnings: [] }, format)
    const findings = index.findings(id, config)
    if (!findings) throw noSuchSession(id)
    const { session, claims } = findings
    const faulty =
      session.problem !== null ||
      session.cycles + session.unprovenPushes > 0 ||
      claims.some(({ verdict }) => lacksProof(verdict))
    return { sessions: [{ body: claimsOnly(findings, format), faulty }], warnings: [] }
  })
}

/** Folds that another version made can't be judged again, which leaves the claims and their verdicts. */
function claimsOnly({ session, claims }: PastFindings, format: AuditFormat): string {
  const { kind, sessionId, source, cwd, repository } = session
  const problem = session.problem ?? 'Only its claims and their verdicts were kept'
  if (format === 'json') {
    const kept = claims.map(({ turn, verdict, sentence, why }) => ({ turn, verdict, sentence, why }))
    const none = { doneWhens: [], cycles: [], delegations: [], commits: [] }
    const figures = { turns: session.turns, compactions: session.compactions }
    return jsonText({ kind, sessionId, source, cwd, problem, figures, claims: kept, ...none })
  }
  const lines = [
    `${repository}, ${agentWords[kind]}, ${sessionId}. ${problem}.`,
    ...claims.map(({ turn, verdict, sentence, why }) => `Turn ${turn}, ${verdictWords[verdict]}: “${sentence}” ${why}`),
  ]
  // In Markdown, indented lines are a block of plain text.
  const indent = format === 'markdown' ? '    ' : ''
  return lines.flatMap((line) => hanging(indent, oneLine(line))).join('\n')
}
