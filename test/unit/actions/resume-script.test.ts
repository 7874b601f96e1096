import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import stamp from '../../../electron/actions/process-stamp.sh?raw'
import resume from '../../../electron/actions/resume.sh?raw'
import { scratchFolder } from '../../support/scratch.ts'
import { installed } from '../../support/userlands.ts'

const script = `take_login_exports() { :; }\n${stamp}\n${resume}`
const asOnMac = script.replace('/proc/self/stat', '/no/proc').replace('command -v setsid', 'false')
const agent = ['sh', '-c', 'cat >>heard; until [ -e leave ] || [ ! -e heard ]; do sleep 0.1; done']

test.each(
  [
    { name: 'dash', shell: ['dash'], script },
    { name: 'BusyBox', shell: ['busybox', 'sh'], script },
    { name: 'bash without /proc or setsid', shell: ['bash', '--posix'], script: asOnMac },
  ].filter(({ shell: [program = ''] }) => installed(program)),
)('under $name, one run starts at a time, and none if the link is cut first', async (way) => {
  const home = scratchFolder()
  const [program = '', ...flags] = way.shell
  function start(input: string) {
    const args = [...flags, '-c', way.script, 'sh', 'key', home, '', '-n $(one) \\n', ...agent]
    const child = spawn(program, args, { env: { HOME: home, PATH: process.env.PATH } })
    child.stdin.on('error', () => {}).end(input)
    return text(child.stdout)
  }
  const heard = () => fs.readFileSync(path.join(home, 'heard'), 'utf8')

  expect(await start('g')).toBe('held\n')
  const three = await Promise.all([start('go\n'), start('go\n'), start('go\n')])
  expect(three.toSorted()).toEqual(['busy\n', 'busy\n', 'held\nstarted\n'])
  expect(await start('go\n')).toBe('busy\n')
  await expect.poll(heard, { timeout: 10_000 }).toBe('-n $(one) \\n')
  fs.writeFileSync(path.join(home, 'leave'), '')
  await expect.poll(() => start(''), { timeout: 10_000 }).toBe('held\n')
})
