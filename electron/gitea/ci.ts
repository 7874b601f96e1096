/** Turns the commit statuses of a session's own commits into proofs, and those of a work item's head into facts. */
import type { Check } from '../../shared/audit.ts'
import { second } from '../../shared/duration.ts'
import { type CheckKind, checkKinds, type Proof } from '../../shared/proof.ts'
import { maskSecrets } from '../../shared/secrets.ts'
import type { HostFacts } from '../../shared/work.ts'
import type { LinkQuery } from './link.ts'
import { type Ask, type Job, queries } from './queries.ts'
import { placesOf, type ServerSettings } from './remotes.ts'

/** A status has only its name to tell what ran. The first that fits holds, and any other job is taken for the tests. */
const jobKinds: [name: RegExp, kind: CheckKind | null][] = [
  [/test|spec\b|e2e/i, 'tests'],
  [/deploy|preview|publish|release|coverage|codecov|label|\b(?:docs?|cla|dco)\b/i, null],
  [/lint|format|\bfmt|style|spell/i, 'lint'],
  [/build|compile|type/i, 'build'],
]

export function ciProofsOf({ clues, repository }: LinkQuery, servers: ServerSettings[], ask: Ask): Proof[] {
  const remotes = repository?.remotes ?? (clues.remote === null ? [] : [{ name: 'origin', url: clues.remote }])
  // A fork and its upstream can each run CI.
  const places = placesOf(remotes, servers)
  return clues.commits.flatMap(({ sha, from, until }, index) => {
    // Git keeps whole seconds.
    const quiet = repository?.commits.find(({ at }) => at > from - second && at <= until)
    const commit = sha ?? quiet?.sha
    // Of the commits of one command, only the last holds all of its work.
    if (commit === undefined || clues.commits[index + 1]?.from === from) return []
    const jobs = places.flatMap((place) => ask(queries.checks(place, commit)).value?.jobs ?? [])
    const ending = endingOf(jobs)
    if (!ending) return []
    const covers = { commit: commit.slice(0, 7), editsUpTo: from }
    return { ...ending, by: 'ci', covers, command: `CI on ${covers.commit}`, at: Math.max(ending.at, until) }
  })
}

/** The start of the commit's hash, if the check is one of these proofs. */
export function commitCheckedBy({ command }: Check): string | null {
  return /^CI on ([\da-f]{7})$/.exec(command)?.[1] ?? null
}

/** A red job of any kind stands in the way of a merge, though only a check says something about a claim. */
export function ciFactsOf(commit: string, jobs: Job[], server: ServerSettings): HostFacts['ci'] {
  const red = jobs.filter(({ status }) => status === 'failure').toSorted((a, b) => a.name.localeCompare(b.name))
  const ending = endingOf(jobs)
  const running = jobs.some((job) => job.status === 'pending' && kindOf(job) !== null)
  const state = red.length > 0 ? 'failed' : running ? 'pending' : ending?.result
  if (state === undefined) return null
  return {
    commit,
    state,
    proves: state === 'passed' && Boolean(ending?.proves.includes('tests')),
    failed: red.map(({ name, link }) => ({ name, url: webAddress(link, server) })),
    at: Math.max(...(red.length > 0 ? red : jobs).map(({ at }) => at)),
  }
}

function webAddress(link: string, server: ServerSettings): string | null {
  const url = link === '' ? null : URL.parse(link, server.url)
  return url && /^https?:$/.test(url.protocol) && maskSecrets(url.href) === url.href ? url.href : null
}

/** A failure stands at once. A pass waits for every other check. */
function endingOf(jobs: Job[]): Pick<Proof, 'proves' | 'result' | 'summary' | 'at'> | null {
  const checks = jobs.filter((job) => kindOf(job) !== null)
  const having = (...statuses: string[]): Job[] => checks.filter(({ status }) => statuses.includes(status))
  const ended = (result: Proof['result'], deciding: Job[]): ReturnType<typeof endingOf> =>
    deciding.length === 0
      ? null
      : {
          result,
          proves: checkKinds.filter((kind) => deciding.some((job) => kindOf(job) === kind)),
          summary: deciding
            .slice(0, 3)
            .map(({ name, status }) => `${name}: ${status}`)
            .join(', '),
          at: Math.max(...deciding.map(({ at }) => at)),
        }
  const failure = ended('failed', having('failure'))
  if (failure || having('pending').length > 0) return failure
  return ended('no-answer', having('error', 'cancelled')) ?? ended('passed', having('success'))
}

/** Gitea Actions names a status "workflow / job (event)", and the job says more than its workflow. */
function kindOf({ name }: Job): CheckKind | null {
  const fitting = (text: string): (typeof jobKinds)[number] | undefined => jobKinds.find(([kind]) => kind.test(text))
  const bare = name.replace(/ \(\w+\)$/, '')
  const [, kind = 'tests'] = fitting(bare.split('/').at(-1) ?? '') ?? fitting(bare) ?? []
  return kind
}
