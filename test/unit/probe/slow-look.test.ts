import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../support/scratch.ts'
import { planOf, recordedProbe } from '../../support/ssh-probe.ts'
import { addCommand, makeUserland, userlands } from '../../support/userlands.ts'

test('after a slow look the folders rest, and the live files are still checked', async () => {
  const home = scratchFolder()
  const bin = makeUserland(userlands[0], path.join(home, 'bin'))
  const [live, log, slow] = ['live.jsonl', 'log', 'slow'].map((name) => path.join(home, name))
  fs.mkdirSync(path.join(home, 'sessions'))
  fs.mkdirSync(path.join(home, 'real'))
  fs.writeFileSync(live, '')
  fs.renameSync(`${bin}/stat`, `${home}/real/stat`)
  addCommand(bin, 'ssh', 'exec sh -s')
  addCommand(
    bin,
    'stat',
    `case $* in *live.jsonl) kind=live ;; *) kind=folders ;; esac
    if [ $kind = folders ] && [ -e ${slow} ] && [ ! -e ${log} ]; then sleep 3; : > ${log}
    elif [ -e ${log} ]; then echo $kind >> ${log}; fi
    exec ${home}/real/stat "$@"`,
  )
  const { probe } = recordedProbe({
    ssh: { destination: 'far', options: [], hostKeys: [] },
    environment: { HOME: home, PATH: bin },
    plan: planOf({ liveFiles: [live], listings: [{ folder: '~/sessions', depth: 1, names: ['*.jsonl'] }] }),
  })
  await probe.refresh()
  fs.writeFileSync(slow, '')
  const looks = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '')
  await expect.poll(looks, { timeout: 60_000 }).toContain('folders')
  expect(looks()).toMatch(/^(live\n){4,}folders/)
}, 90_000)
