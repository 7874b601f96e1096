// A real Gitea runs a workflow. The test takes the runner's part, over the runner's own protocol.
import { expect, onTestFinished, test } from 'vitest'
import { ciFailureOf } from '../../electron/actions/known-failures.ts'
import { Client } from '../../electron/gitea/client.ts'
import type { Fetch } from '../../electron/gitea/branch-queries.ts'
import { failedJobs } from '../../electron/gitea/failed-steps.ts'
import { startGitea } from '../support/gitea-server.ts'

const workflow = (last: string) => `name: CI
on: push
jobs:
  web:
    runs-on: linux
    steps:
      - run: npm ci
      - run: npm run lint
      - run: ${last}
        working-directory: web
`

test('the checks of a failed job are read from the workflow as the failing commit has it', async () => {
  const gitea = await startGitea()
  onTestFinished(gitea.stop)
  await gitea.addRepository('shop', [])
  const file = 'repos/dev/shop/contents/.gitea/workflows/ci.yml'
  const { commit, content } = await gitea.api('POST', file, { content: btoa(workflow('npm run e2e')) })

  async function asRunner(method: string, body: object, headers = {}) {
    const request = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }
    const url = `${gitea.url}/api/actions/runner.v1.RunnerService/${method}`
    return JSON.parse(await (await fetch(url, { ...request, body: JSON.stringify(body) })).text())
  }
  const { token } = await gitea.api('POST', 'repos/dev/shop/actions/runners/registration-token')
  const { runner } = await asRunner('Register', { name: 'lab', token, labels: ['linux'] })
  const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token }
  let id: string | undefined
  await expect
    .poll(async () => (id = (await asRunner('FetchTask', {}, headers)).task?.id), { timeout: 30_000 })
    .toBeDefined()
  await asRunner('UpdateTask', { state: { id, result: 'RESULT_FAILURE', stoppedAt: new Date() } }, headers)
  await gitea.api('PUT', file, { sha: content.sha, content: btoa(workflow('npm test')) })

  const server = { url: gitea.url }
  const client = new Client(server, { get: async () => gitea.token }, 10_000)
  onTestFinished(() => client.close())
  const ask: Fetch = async ({ path, reply }) => reply.parse(await client.get(path))
  const jobs = await failedJobs({ server, name: 'dev/shop' }, commit.sha, ask)
  expect(jobs.map((job) => ciFailureOf(job, []))).toEqual([
    { command: 'npm run lint && (cd web && npm run e2e)', from: 'ci', job: 'web' },
  ])
})
