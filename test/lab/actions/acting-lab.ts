/** An agent on an ssh host, and the built command on an observer that may act there. */
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { scratchFolder } from '../../support/scratch.ts'
import { startSshLab } from '../../support/ssh-host.ts'
import { apartFromProgress } from '../../support/progress.ts'
import { type Cli, startLab } from '../agent-lab/lab.ts'

export const patience = { timeout: 60_000, interval: 300 }

export async function startActingLab(cli: Cli, prepare = '', variables: Record<string, string> = {}) {
  const ssh = await startSshLab()
  const host = await ssh.addHost('anvil')
  const lab = await startLab(cli, { home: host.home, enter: host.inside })
  await lab.run('sh', '-c', prepare)
  const home = scratchFolder()
  const config = {
    tailscale: { enabled: false },
    ssh: { configFile: ssh.configFile },
    machines: [{ name: 'anvil', ssh: 'anvil' }],
    actions: { machines: ['anvil'] },
  }
  const configure = (more: object) =>
    fs.writeFileSync(path.join(home, 'config.jsonc'), JSON.stringify({ ...config, ...more }))
  configure({})

  const vantage = (...args: string[]) =>
    new Promise<{ code: number; said: string }>((resolve) => {
      const env = { PATH: `${home}/bin:${process.env.PATH}`, HOME: home, VANTAGE_HOME: home, ...variables }
      execFile(process.execPath, ['out/cli/vantage.mjs', ...args], { env }, (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), said: stdout + apartFromProgress(stderr) }),
      )
    })
  const json = async (...args: string[]) => JSON.parse((await vantage(...args, '--json')).said)

  /** The agent's row, once it has these fields. */
  async function row(wanted: object) {
    let found: { sessionId: string; attention: { requestId: string; options: string[] } } | undefined
    const look = async () =>
      (found = (await json('status')).agents.find(({ machine }: { machine: string }) => machine === 'anvil'))
    await expect.poll(look, patience).toMatchObject(wanted)
    return found!
  }
  return {
    ...lab,
    host,
    config,
    /** While `work` runs, an action's link dies just before the end of the line that would press a key. */
    async withLinkCut<Result>(work: () => Promise<Result>) {
      const cutter = `while IFS= read -r l; do case $l in press*) printf %s "$l"; kill $$; exit ;; esac; printf '%s\\n' "$l"; done`
      const script = `#!/bin/bash\ncase $* in *'while IFS'*) exec /usr/bin/ssh "$@" < <(${cutter}) ;; esac; exec /usr/bin/ssh "$@"`
      fs.mkdirSync(`${home}/bin`)
      fs.writeFileSync(`${home}/bin/ssh`, script, { mode: 0o755 })
      return work().finally(() => fs.rmSync(`${home}/bin`, { recursive: true }))
    },
    /** Gives a login shell on the host the agent and its environment, as its user's profile would. */
    async putOnLoginPath() {
      const exported = await lab.run('sh', '-c', 'unset PWD OLDPWD; export -p')
      lab.write('.profile', `${exported}\nPATH='${path.dirname(lab.program)}':$PATH\n`)
    },
    configure,
    vantage,
    json,
    row,
    /** Waits for a request, and gives the command that answers it. */
    async asked(detail: string) {
      const { sessionId, attention } = await row({
        state: 'needs-you',
        attention: { detail: expect.stringContaining(detail) },
      })
      const answer = (...flags: string[]) => vantage('answer', sessionId, '--request', attention.requestId, ...flags)
      return { sessionId, ...attention, answer }
    },
    tmux: (...args: string[]) => lab.run('sh', '-c', 'exec tmux -S "$VANTAGE_LAB/tmux" "$@"', 'sh', ...args),
    made: (file: string) => fs.existsSync(path.join(lab.project, file)),
    heard: (text: string) => expect.poll(() => lab.model.requests.at(-1), patience).toContain(text),
    async close() {
      await lab.close()
      await ssh.stop()
    },
  }
}

export type ActingLab = Awaited<ReturnType<typeof startActingLab>>

export const done = (said: string) => ({ code: 0, said: expect.stringContaining(said) })
export const refused = (said: string) => ({ code: 1, said: expect.stringContaining(said) })
export const longScript = `touch long; cat > notes <<'END'\n${Array.from({ length: 90 }, (_, line) => `line ${line}`).join('\n')}\n1. Yes\nEND\necho git push --force`
