/** A real repository with a remote, and a probe to ask about it. VANTAGE_TEST_GIT names the folder of another git for the probe. */
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import type { WorkQuery } from '../../shared/work.ts'
import { scratchFolder } from './scratch.ts'
import { recordedProbe } from './ssh-probe.ts'
import { addCommand, makeUserland, type userlands } from './userlands.ts'

/** With a userland, the probe is reached through a stand-in for ssh. */
export function gitShop(userland?: (typeof userlands)[number]) {
  const top = fs.realpathSync(scratchFolder())
  const root = `${top}/shop`
  const env = { HOME: top, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  const sh = (script: string, cwd = root) =>
    execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe' }).toString().trim()
  const write = (name: string, content: string | Uint8Array, folder = root) => {
    fs.mkdirSync(path.dirname(`${folder}/${name}`), { recursive: true })
    fs.writeFileSync(`${folder}/${name}`, content)
  }
  write(
    '.gitconfig',
    '[user]\nname=Dev\nemail=dev@example.com\n[init]\ndefaultBranch=main\n[protocol "file"]\nallow=always\n[gc]\nauto=0\n[maintenance]\nauto=false\n',
    top,
  )
  sh(
    `git init -q --bare origin.git; git init -q shop; cd shop; seq 30 >cart; seq 100 130 >mail; echo '*.log' >.gitignore
    git add .; git commit -qm Start; git remote add origin ../origin.git; git push -qu origin main`,
    top,
  )
  const bin = userland && makeUserland(userland, `${top}/bin`)
  if (bin) addCommand(bin, 'ssh', `PATH=${bin} exec sh -s`)
  const { probe, losses } = recordedProbe({
    ssh: bin ? { destination: 'far', options: [], hostKeys: [] } : null,
    environment: { ...env, PATH: bin ?? [process.env.VANTAGE_TEST_GIT, env.PATH].filter(Boolean).join(':') },
  })
  return {
    top,
    root,
    bin,
    sh,
    write,
    probe,
    losses,
    /** Runs a script in a new worktree, and gives back its head. */
    branch: (name: string, script: string) =>
      sh(
        `git worktree add -q --no-track -b ${name} ../${name} origin/main; cd ../${name}; { ${script}\n} >/dev/null; git rev-parse HEAD`,
      ),
    facts: async (branch: string | null, query: Partial<WorkQuery> = {}) =>
      (await probe.git.facts({ folders: [`${top}/${branch}`, root], branch, commits: [], ...query }))!,
  }
}
