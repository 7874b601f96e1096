// A small CI for the tests' Gitea: it runs the tests of each branch's newest commit, and reports a commit status.
import { exec } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import type { startGitea } from '../gitea-server.ts'
import { scratchFolder } from '../scratch.ts'

export const ciJob = 'ci / test'

export function startCi(gitea: Awaited<ReturnType<typeof startGitea>>, repository: string, remote: string) {
  const cwd = scratchFolder('ci-')
  const env = { PATH: process.env.PATH, HOME: cwd, TZ: 'Pacific/Auckland' }
  const run = async (line: string) => (await promisify(exec)(line, { cwd, env })).stdout
  const judged = new Set<string>()
  const report = (commit: string, state: string) =>
    gitea.api('POST', `repos/dev/${repository}/statuses/${commit}`, {
      state,
      context: ciJob,
      target_url: `${gitea.url}/dev/${repository}/commit/${commit}`,
    })

  async function judgeNewCommits() {
    await run(`git init -q && git fetch -q ${remote} '+refs/heads/*:refs/remotes/origin/*'`)
    const heads = await run(`git for-each-ref --format='%(objectname)' refs/remotes`)
    for (const commit of heads.trim().split('\n')) {
      if (judged.has(commit)) continue
      judged.add(commit)
      await report(commit, 'pending')
      await run(`git checkout -q ${commit}`)
      await report(
        commit,
        await run('node --test').then(
          () => 'success',
          () => 'failure',
        ),
      )
    }
  }

  let queue = Promise.resolve()
  /** Settles once all that was pushed before has its result. */
  const catchUp = () => (queue = queue.then(judgeNewCommits))
  const stopping = new AbortController()
  const watching = (async () => {
    while (!stopping.signal.aborted) await catchUp().then(() => sleep(1000))
  })()
  return {
    catchUp,
    async stop() {
      stopping.abort()
      await watching
    },
  }
}
