import type { Files } from '../../../shared/observation.ts'
import type { FileDiff, GitFacts, WorkQuery } from '../../../shared/work.ts'
import type { Channel } from '../channel.ts'
import { gitCommands } from './commands.ts'
import { readFacts, type Reading } from './facts.ts'
import { readDiff } from './file-diff.ts'
import { type RefWatch, refWatch } from './ref-watch.ts'
import { refresher, type Worktrees } from './refresh.ts'

export interface GitReader extends Pick<RefWatch, 'watch'> {
  /** Null if neither the repository nor the work is there any more. Rejects with the reason if git can't answer. */
  facts(query: WorkQuery): Promise<GitFacts | null>
  /** Brings facts of one `gitFolder` that this reader gave up to date, cheaply. Null stands for those that need `facts`. */
  refresh(earlier: GitFacts[], worktrees: Worktrees): Promise<(GitFacts | null)[]>
  /** One of `facts.files`. */
  diff(facts: GitFacts, path: string): Promise<FileDiff>
}

/** The script answers in order. With one job at a time, its looks at the agents never wait behind a long queue of git. */
function inTurn(): <Value>(job: () => Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve()
  return (job) => {
    const result = last.then(job)
    last = Promise.allSettled([result])
    return result
  }
}

/** `now` is the machine's own clock. */
export function gitReader(ask: Channel['ask'], files: Files, now: () => number): GitReader & Pick<RefWatch, 'onRefs'> {
  const access = { ask, files, gitIn: gitCommands(ask) }
  const { watch, lookedAt, onRefs } = refWatch(ask)
  const [factsInTurn, diffInTurn] = [inTurn(), inTurn()]
  const readings = new WeakMap<GitFacts, Reading>()
  return {
    facts: (query) =>
      factsInTurn(async () => {
        const reading = await readFacts(access, query, now())
        if (!reading) return null
        const { facts } = reading
        lookedAt(facts.gitFolder, facts.lookedAt)
        if (reading.footing) readings.set(facts, reading)
        return facts
      }),
    refresh: (earlier, worktrees) =>
      factsInTurn(async () => {
        const known = earlier.map((facts) => readings.get(facts))
        const refresh = refresher(
          access,
          known.flatMap((reading) => reading ?? []),
          worktrees,
          now(),
        )
        const all: (GitFacts | null)[] = []
        for (const reading of known) {
          const facts = reading ? await refresh(reading) : null
          if (reading && facts) readings.set(facts, { ...reading, facts })
          all.push(facts)
        }
        return all
      }),
    diff: (facts, path) => diffInTurn(() => readDiff(access, facts, path)),
    watch,
    onRefs,
  }
}
