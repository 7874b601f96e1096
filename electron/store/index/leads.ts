/** Where a group of Insights leads: why its claims failed, and the folder that a gate would go into. */
import type { Cause, Group } from '../../../shared/insights.ts'
import { inPeriod, type Selection } from './selection.ts'
import type { Tables } from './tables.ts'

/** By the group's name, the commonest first. */
export function causesBy(tables: Tables, { sql, values }: Selection, column: string): Map<string, Cause[]> {
  const rows = tables.all<Cause & { name: string }>(
    `${sql}, found AS (
       SELECT session, 1 AS claims, 0 AS cycles,
           iif(verdict = 'contradicted', 'failure-ignored', iif(strength = 'canned', 'only-demo', 'never-run')) AS cause
         FROM claims WHERE verdict IN ('unverified', 'contradicted') AND ${inPeriod}
       UNION ALL SELECT session, 0, 1, cause FROM cycles WHERE ${inPeriod})
     SELECT coalesce(${column}, '') AS name, cause, sum(claims) AS claims, sum(cycles) AS cycles
       FROM found JOIN chosen ON session = n GROUP BY 1, 2 ORDER BY cause IS NULL, count(*) DESC, cause`,
    values,
  )
  const groups = [...Map.groupBy(rows, ({ name }) => name)]
  return new Map(
    groups.map(([name, own]) => [name, own.map(({ cause, claims, cycles }) => ({ cause, claims, cycles }))]),
  )
}

/** By repository. Worktrees come and go, so a folder that bears the repository's name goes before a newer one. */
export function checkoutsOf(tables: Tables, { sql, values }: Selection): Map<string, Group['checkout']> {
  const rows = tables.all<{ repository: string; machine: string; folder: string }>(
    `${sql} SELECT repository, machine, cwd AS folder FROM chosen WHERE cwd <> ''
       ORDER BY substr(cwd, -length(repository) - 1) = '/' || repository, last_activity_at`,
    values,
  )
  return new Map(rows.map(({ repository, machine, folder }) => [repository, { machine, folder }]))
}
