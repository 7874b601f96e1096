import type { Files } from '../../../shared/observation.ts'
import type { FileDiff, GitFacts, WorkQuery } from '../../../shared/work.ts'
import type { Channel } from '../channel.ts'
import { gitCommands } from './commands.ts'
import { readFacts } from './facts.ts'
import { readDiff } from './file-diff.ts'
import { type RefWatch, refWatch } from './ref-watch.ts'

export interface GitReader extends Pick<RefWatch, 'watch'> {
  /** Null if neither the repository nor the work is there any more. Rejects with the reason if git can't answer. */
  facts(query: WorkQuery): Promise<GitFacts | null>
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
  return {
    facts: (query) =>
      factsInTurn(async () => {
        const facts = await readFacts(access, query, now())
        if (facts) lookedAt(facts.gitFolder, facts.lookedAt)
        return facts
      }),
    diff: (facts, path) => diffInTurn(() => readDiff(access, facts, path)),
    watch,
    onRefs,
  }
}
