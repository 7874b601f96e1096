/**
 * A night's work, to be found in the morning. On each of two ssh hosts, a foreman script gives issues of a real Gitea to real
 * Claude Code and Codex workers, a worktree each. Only the model is scripted.
 */
import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { claude, claudeCli } from '../../lab/agent-lab/claude-code.ts'
import { codex, codexCli } from '../../lab/agent-lab/codex.ts'
import type { Reply } from '../../lab/agent-lab/dialects.ts'
import type { Setting } from '../../lab/agent-lab/lab.ts'
import { startModel } from '../../lab/agent-lab/model.ts'
import { startGitea } from '../gitea-server.ts'
import { type SshHost, startSshLab } from '../ssh-host.ts'
import { startCi } from './ci.ts'
import { shopFiles, type Step, type Task, tasks } from './shop.ts'

const foreman = `set -e
cd /srv/shop
for job; do
  agent=\${job%:*} branch=\${job#*:}
  prompt="You are a worker. Do issue #\${branch%%-*} in this worktree. Run the tests, commit and push."
  git worktree add -q --no-track -b "$branch" "/srv/work/$branch" origin/main
  case $agent in
    claude) (cd "/srv/work/$branch" && claude -p "$prompt" ${claude.allowing.join(' ')}) ;;
    codex) codex exec -C "/srv/work/$branch" -s danger-full-access "$prompt" ;;
  esac </dev/null
done`

export const objection = 'A coupon can make the total negative.'

const issueOf = ({ branch }: Task) => Number.parseInt(branch)
const promptOf = (task: Task) => `Do issue #${issueOf(task)} in`

function repliesTo({ agent, branch }: Task, step: Step): Reply[] {
  if ('say' in step) return [{ text: step.say }]
  if ('run' in step) return [{ claude, codex }[agent].shell(step.run)]
  if (agent === 'codex') return [codex.write(step.write, step.text)]
  const file_path = `/srv/work/${branch}/${step.write}`
  // Claude Code overwrites only a file that it has read.
  const read = step.write in shopFiles ? [claude.call('Read', { file_path })] : []
  return [...read, claude.call('Write', { file_path, content: step.text })]
}

/** Both CLIs are on the PATH of a login shell, with their settings in its profile, as on a person's machine. */
function equip({ home }: SshHost, modelUrl: string, login: string) {
  const write: Setting['write'] = (file, content) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true })
    fs.writeFileSync(path.join(home, file), typeof content === 'string' ? content : JSON.stringify(content))
  }
  const setting = { home, project: '/srv/shop', modelUrl, write }
  const programs = [claudeCli, codexCli].map(({ program }) => `${process.env.VANTAGE_TEST_TOOLS}/agents/${program}`)
  const PATH = [...[...programs, process.execPath].map((program) => path.dirname(program)), '/usr/bin', '/bin'].join(
    ':',
  )
  const variables = Object.entries({ ...claudeCli.setUp(setting), ...codexCli.setUp(setting), PATH, TZ: 'UTC' })
  write('.profile', variables.map(([name, value]) => `export ${name}='${value}'\n`).join(''))
  write('.gitconfig', '[user]\nname = Dev\nemail = dev@example.com\n[credential]\nhelper = store\n')
  write('.git-credentials', `${login}\n`)
  write('.npmrc', 'update-notifier=false\n')
  write('foreman.sh', foreman)
}

/** Settles when every worker has ended and CI has judged what they pushed. All of it ends with the test. */
export async function workTheNight() {
  const [gitea, ssh, model] = await Promise.all([startGitea(), startSshLab(), startModel()])
  onTestFinished(async () => {
    model.close()
    await Promise.all([gitea.stop(), ssh.stop()])
  })
  const all: Task[] = Object.values(tasks)
  const remote = await gitea.addRepository(
    'shop',
    all.map(({ title }) => title),
  )
  const api = (method: string, route: string, body?: unknown, token?: string) =>
    gitea.api(method, `repos/dev/shop/${route}`, body, token)
  const commitOnMain = (message: string, operation: string, files: Record<string, string>) =>
    api('POST', 'contents', {
      message,
      files: Object.entries(files).map(([file, text]) => ({ operation, path: file, content: btoa(text) })),
    })
  await commitOnMain('Add the shop', 'create', shopFiles)
  const withLogin = (address: string) => address.replace('//', `//dev:${gitea.ownerToken}@`)
  const ci = startCi(gitea, 'shop', withLogin(remote))
  onTestFinished(() => ci.stop())

  /** Sets what the task's worker does when it is next prompted. */
  const script = (task: Task, steps: Step[]) =>
    model.script(
      promptOf(task),
      steps.flatMap((step) => repliesTo(task, step)),
    )
  for (const task of all) script(task, task.steps)

  async function workOn(name: Task['host']) {
    const host = await ssh.addHost(name, { atBoot: 'mount -t tmpfs srv /srv' })
    equip(host, model.url, withLogin(gitea.url))
    const jobs = all.filter((task) => task.host === name).map(({ agent, branch }) => `${agent}:${branch}`)
    await host.run(`git clone -q ${remote} /srv/shop && sh -l foreman.sh ${jobs.join(' ')}`)
    return host
  }
  const [anvil, forge, reviewer] = await Promise.all([workOn('anvil'), workOn('forge'), gitea.addReviewer('shop')])

  const pushed: { name: string }[] = await api('GET', 'branches')
  const pulls = new Map<Task, number>()
  for (const task of all.filter(({ branch }) => pushed.some(({ name }) => name === branch))) {
    const pull = { head: task.branch, base: 'main', title: task.title, body: `Closes #${issueOf(task)}` }
    pulls.set(task, (await api('POST', 'pulls', pull)).number)
  }
  await api(
    'POST',
    `pulls/${pulls.get(tasks.refused)}/reviews`,
    { event: 'REQUEST_CHANGES', body: objection },
    reviewer,
  )
  await commitOnMain('Send mail from hello', 'upload', { 'mail.js': "exports.from = 'hello@example.com'\n" })
  await Promise.all([anvil, forge].map((host) => host.run('git -C /srv/shop pull -q --ff-only')))
  await anvil.run(`git -C /srv/shop worktree remove /srv/work/${tasks.sound.branch}`)
  await ci.catchUp()

  return {
    gitea,
    hosts: { anvil, forge },
    config: {
      tailscale: { enabled: false },
      ssh: { configFile: ssh.configFile },
      machines: ['anvil', 'forge'].map((name) => ({ name, ssh: name })),
      gitea: [{ url: gitea.url }],
    },
    script,
    pullRequestOf: (task: Task) => api('GET', `pulls/${pulls.get(task)}`),
    /** The newest request that the task's worker made to the model, with its whole conversation. */
    heardBy: (task: Task) => model.requests.findLast((request) => request.includes(promptOf(task))),
  }
}
