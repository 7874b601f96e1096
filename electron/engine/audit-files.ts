/** Audits whole sessions from their files, one family at a time, with the same fold as the live view. */
import type { SessionAudit } from '../../shared/audit.ts'
import { messageOf } from '../../shared/errors.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import type { Agent, Source } from '../agents/agent.ts'
import { readToEnd } from '../agents/identify.ts'
import { illegibility, omissions } from '../agents/legibility.ts'
import type { Located } from '../agents/locate.ts'
import { auditSession } from '../audit/judge.ts'
import { Fold } from './fold.ts'

export interface AuditRun {
  files: Files
  checks: string[]
  onBytes(count: number): void
  onWarning(text: string): void
}

export async function auditFamily({ agent, root, children }: Located, run: AuditRun): Promise<SessionAudit> {
  const { fold, problem } = await foldWhole(agent, root.source, run)
  const ledgers = []
  for (const child of children) ledgers.push((await foldWhole(agent, child.source, run)).fold.ledger)
  const audit = auditSession({ kind: agent.kind, root: fold.ledger, children: ledgers })
  const named = { ...audit, source: root.source.key }
  return problem === null
    ? named
    : { ...named, problem, claims: [], cycles: [], delegations: [], commits: [], patterns: [] }
}

async function foldWhole(agent: Agent, source: Source, run: AuditRun): Promise<{ fold: Fold; problem: string | null }> {
  const fold = new Fold(agent, { from: 'start' }, run.checks)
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
  return { fold, problem }
}
