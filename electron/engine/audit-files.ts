/** Audits whole sessions from their files, with the same fold as the live view. */
import type { SessionAudit } from '../../shared/audit.ts'
import { messageOf } from '../../shared/errors.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import { readToEnd } from '../agents/identify.ts'
import { illegibility, omissions } from '../agents/legibility.ts'
import type { Located } from '../agents/locate.ts'
import { auditSession, promptIdsOf } from '../audit/judge.ts'
import type { Ledger } from '../audit/ledger.ts'
import { LedgerFold } from './fold.ts'

export interface AuditRun {
  files: Files
  checks: string[]
  onBytes(count: number): void
  onWarning(text: string): void
}

interface Folded {
  ledger: Ledger
  problem: string | null
}

/** Sessions that open with the same prompt row are one session and its forks, and are audited together. */
export function lineagesOf(families: Located[]): Located[][] {
  const copiedFrom = (family: Located): unknown =>
    family.root.firstPromptId === null ? family : `${family.agent.kind}/${family.root.firstPromptId}`
  return [...Map.groupBy(families, copiedFrom).values()]
}

/** Turns that a fork copied count for the session that had them first. */
export async function auditLineage(lineage: Located[], run: AuditRun): Promise<SessionAudit[]> {
  const sessions = []
  for (const family of lineage) {
    const root = await foldWhole(family.agent, family.root.source, run)
    const children: Ledger[] = []
    for (const { source } of family.children) children.push((await foldWhole(family.agent, source, run)).ledger)
    sessions.push({ family, children, ...root })
  }
  const copies = Map.groupBy(
    sessions.flatMap(({ ledger }) => promptIdsOf(ledger)),
    (id) => id,
  )
  const partedAt = ({ ledger }: Folded): number =>
    ledger.turns.find(({ promptId }) => promptId !== null && copies.get(promptId)?.length === 1)?.at ?? 0
  const inherited = new Set<string>()
  return sessions
    .sort((a, b) => partedAt(a) - partedAt(b))
    .map(({ family, ledger, children, problem }) => {
      const audit = auditSession({ kind: family.agent.kind, root: ledger, children, inherited })
      for (const id of promptIdsOf(ledger)) inherited.add(id)
      const named = { ...audit, sessionId: family.sessionId, source: family.root.source.key }
      return problem === null
        ? named
        : { ...named, problem, claims: [], cycles: [], delegations: [], commits: [], patterns: [] }
    })
}

async function foldWhole(agent: Agent, source: Source, run: AuditRun): Promise<Folded> {
  const fold = new LedgerFold(agent, { from: 'start' }, run.checks)
  let counted = 0
  let problem: string | null
  try {
    await readToEnd(fold.reader, run.files, source, fold, () => {
      run.onBytes(fold.reader.bytesRead - counted)
      counted = fold.reader.bytesRead
    })
    problem = illegibility(agent.label, fold.digest, fold.reader.tally)
  } catch (error) {
    if (!(error instanceof FileError)) throw error
    problem = `Unreadable: ${messageOf(error)}`
  }
  const warning = problem ?? omissions(fold.reader.tally)
  if (warning !== null) run.onWarning(`${source.key}: ${warning}`)
  return { ledger: fold.ledger, problem }
}
