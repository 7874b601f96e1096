/** Finds a command that the user asks for among the runs of the agent, of Verify now and of CI. */
import type { Check, Moment } from '../../../shared/audit.ts'
import type { Proof } from '../../../shared/proof.ts'
import { type Identity, identityOf } from '../read/commands/identity.ts'
import { invocationsOf } from '../read/commands/shell.ts'
import type { CommandEnding, Program } from '../read/commands/status.ts'
import type { Change, PlacedProof } from './evidence.ts'
import { accuses, settling } from './proofs.ts'

export interface Attempt extends CommandEnding {
  moment: Moment
  /** The last edit before it. */
  after: Change | undefined
  /** The work was stashed. */
  isAside?: boolean
  isStale?: boolean
  isStored?: boolean
}

export interface Answer extends Pick<Check, 'result' | 'summary'> {
  attempt: Attempt
  aside: boolean
}

const isSame = (wanted: Identity, program: Program | undefined): boolean =>
  wanted.key === program?.key && (wanted.variables ?? []).every((each) => program.variables?.includes(each))

/** The same project under another path, or the one project below the folder that the session started in. */
function holdsWork(folder: string, wanted: string, edited: string[]): boolean {
  if (wanted !== '' && !`/${folder}`.endsWith(`/${wanted}`)) return false
  const top = wanted === '' ? folder : folder.slice(0, -wanted.length - 1)
  const isPart = /(^|\/)(packages|apps|crates|services|libs|modules)\/[^/]+$|^(src|lib|tests?|pkg|internal|cmd)(\/|$)/
  const inside = edited.filter((file) => file.startsWith(`${top}/`))
  return (
    !isPart.test(top) &&
    inside.length > 0 &&
    (top.startsWith('/') || top.includes('worktree') || inside.length === edited.length)
  )
}

/** Oldest first. `all` are the units of the same command, and `edited` the files of the work. */
export function answersOf(unit: Identity[], all: Identity[][], attempts: Attempt[], edited: string[]): Answer[] {
  const wanted = unit.at(-1)?.folder ?? ''
  const runs = attempts.flatMap((attempt) =>
    attempt.programs
      .filter((_, end, programs) => unit.every((each, index) => isSame(each, programs[end + 1 - unit.length + index])))
      .map((program) => ({ attempt, program, folder: program.folder ?? '' })),
  )
  const exact = runs.filter(({ folder }) => folder === wanted)
  const isSettled = exact.some(({ program }) => program.result === 'passed')
  return runs
    .filter(
      (run) =>
        exact.includes(run) ||
        ((!isSettled || /^\/|worktree/.test(run.folder)) && holdsWork(run.folder, wanted, edited)),
    )
    .map(({ attempt, program }) => {
      const suspects = attempt.programs.filter(({ suspect }) => suspect)
      const isOwn = program.suspect && suspects.every((each) => all.flat().some((part) => isSame(part, each)))
      const result = program.result ?? (isOwn && suspects.length > 1 ? 'failed' : 'unreadable')
      const summary =
        result === 'unreadable' ? 'its own exit status was not shown' : (program.summary ?? attempt.summary)
      return { attempt, result, summary, aside: !!(program.aside ?? attempt.isAside) }
    })
}

/** The commands that a proof is known to have run. CI names only its jobs. */
function commandsOf({ ran: known = [], by, command, result, summary }: Proof): Pick<Proof, 'command' | 'result'>[] {
  if (by !== 'verify' || result === 'no-answer') return known
  const ran = result === 'passed' ? command : /^`(.*)` ended with/.exec(summary)?.[1]
  return ran === undefined ? known : [{ command: ran, result }, ...known]
}

export function attemptsOf({ proof, moment, after }: PlacedProof, root: string | null): Attempt[] {
  const where = proof.by === 'ci' ? 'CI' : 'a clean checkout'
  return commandsOf(proof).flatMap(({ command, result }) => {
    const own = { ...proof, result }
    if (result === 'no-answer' || settling([own]).length === 0 || (result === 'failed' && !accuses(own))) return []
    const programs = invocationsOf(command).map((call) => ({ ...identityOf(call, { cwd: null, root }), result }))
    return { programs, summary: `${result} in ${where}`, moment, after, isStored: true }
  })
}
