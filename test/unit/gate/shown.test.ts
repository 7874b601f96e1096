// Only what was shown is done.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { Outdated } from '../../../electron/gate/remote-call.ts'
import { gatesHere } from '../../../electron/gate/install/change.ts'
import { thisMachine } from '../../../electron/gate/install/machine.ts'
import { planClaimed, verifyClaimed } from '../../../electron/gate/verify/claimed.ts'
import { scratchFolder } from '../../support/scratch.ts'

function shop() {
  const home = scratchFolder()
  const environment = { HOME: home, PATH: process.env.PATH }
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: home, env: environment })
  sh(`mkdir -p .claude shop/lib; cd shop; touch cart.js lib/old.js lib/kept.js README.md; echo '{"checks": "true"}' > .vantage.json
    git init -q; git add .; git -c user.name=Dev -c user.email=dev@example.com commit -qm Start
    touch earlier.js; touch -t 202001010000 * lib/* .vantage.json`)
  const times = { startedAt: Date.parse('2021'), claimAt: Date.parse('2022'), earlierClaimAt: null, commitsAt: [] }
  const claimed = { cwd: path.join(home, 'shop'), branch: null, edits: [], otherFolders: [], doneWhen: [], ...times }
  return { home, environment, sh, claimed }
}

test('names the code that changed after the claim, and the session’s untracked files', async () => {
  const { environment, sh, claimed } = shop()
  expect(await planClaimed(claimed, environment)).toMatchObject({ changed: [], untracked: [] })
  sh('cd shop; echo 1 > cart.js; echo 1 > README.md; rm lib/old.js; touch coupon.js run.log')
  expect(await planClaimed(claimed, environment)).toMatchObject({
    changed: ['cart.js', 'lib/old.js'],
    untracked: ['coupon.js'],
  })
})

test('runs nothing if the commands have changed since they were shown', async () => {
  const { home, environment, sh, claimed } = shop()
  const { id } = await planClaimed(claimed, environment)
  sh(`echo '{"checks": "touch ${home}/ran"}' > shop/.vantage.json`)
  const options = { environment, dataFolder: home, timeout: null, output: 1, onCommand() {} }
  const running = verifyClaimed(claimed, id, { ...options, interrupt: new AbortController().signal })
  await expect(running).rejects.toThrow(Outdated)
  expect(fs.readdirSync(home)).not.toContain('ran')
})

test('installs nothing if the settings have changed since the plan was shown', async () => {
  const { home, environment, sh } = shop()
  const gates = gatesHere(thisMachine(environment), { command: ['/bin/true'], file: import.meta.filename })
  const { id } = await gates.plan({ action: 'install' })
  sh(`echo '{"model": "opus"}' > .claude/settings.json`)
  await expect(gates.apply({ action: 'install' }, id)).rejects.toThrow(Outdated)
  expect(fs.readdirSync(path.join(home, '.claude'))).toEqual(['settings.json'])
})
