/** What a parent is told when its sub-agent comes back. */
import path from 'node:path'
import type { Judgement } from '../../../shared/audit.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import { lacksProof } from '../../../shared/vocabulary.ts'
import { type LoadedSession, workOf } from '../../sessions/open.ts'
import type { Store } from '../../store/store.ts'

const mostFiles = 3
const mostRemembered = 500

export interface ChildVerdict {
  line: string
  /** Differs once the child has edited again, or its verdict has changed. */
  work: string
}

/** Null unless it edited, and lacks proof. */
export function childVerdict(child: LoadedSession): ChildVerdict | null {
  const judgement = workOf(child)
  if (!judgement?.lastEdit || !lacksProof(judgement.verdict)) return null
  const { verdict, lastEdit } = judgement
  return {
    line: verdictLine(judgement, child.root.ledger.name),
    work: `${child.sessionId} ${verdict} ${lastEdit.at} ${lastEdit.position.offset}`,
  }
}

function verdictLine({ verdict, rule, why, lastEdit, check }: Judgement, name: string | null): string {
  const names = (lastEdit?.files ?? []).map((file) => (path.isAbsolute(file) ? path.basename(file) : file))
  const more = names.length > mostFiles ? ` and ${names.length - mostFiles} more` : ''
  const files = `${excerpt(names.slice(0, mostFiles).join(', '))}${more}`
  const ran = check ? ` Last run: \`${check.command}\` (${check.summary}).` : ''
  const finding =
    rule === 'nothing-ran'
      ? `Nothing was run after its last edit to ${files}.`
      : `${why} Its last edit was to ${files}.${ran}`
  return excerpt(`Vantage: ${verdict}. ${finding}${name === null ? '' : ` (Sub-agent ${excerpt(name, 80)})`}`, 1000)
}

/** True only the first time that it is asked about this work. */
export function isNews({ work }: ChildVerdict, store: Store): boolean {
  const told = store.shelf<number>('gate/told')
  if (told.get(work) !== null) return false
  told.set(work, Date.now())
  const oldestFirst = [...told.all()].sort(([, a], [, b]) => a - b)
  for (const [key] of oldestFirst.slice(0, -mostRemembered)) told.delete(key)
  return true
}
