import fs from 'node:fs'
import { expect, test } from 'vitest'
import { usersEnvironment } from '../../../electron/desktop/environment.ts'
import { scratchFolder, writeScript } from '../../support/scratch.ts'

const finder = '/usr/bin:/bin:/usr/sbin:/sbin'
const widened = `${finder}:/opt/homebrew/bin:/usr/local/bin`

test('a Finder launch gets the PATH and the ssh agent of a talkative profile, and none of its tokens', async () => {
  const home = scratchFolder()
  const exports = 'export PATH=/my/tools:$PATH SSH_AUTH_SOCK="/my agent/socket" CODEX_HOME=/codex API_TOKEN=secret'
  fs.writeFileSync(`${home}/.bash_profile`, `printf 'PATH=/wrong\\nWelcome'\nread -r answer\n${exports}\n`)
  const found = await usersEnvironment({ HOME: home, SHELL: '/bin/bash', PATH: finder }, 60_000)
  expect(found).toEqual({
    HOME: home,
    SHELL: '/bin/bash',
    PATH: expect.stringMatching(/^\/my\/tools:.*\/opt\/homebrew\/bin/),
    SSH_AUTH_SOCK: '/my agent/socket',
    CODEX_HOME: '/codex',
  })
})

test('tcsh gives what its interactive and its login files export', async () => {
  const home = scratchFolder()
  fs.writeFileSync(`${home}/.tcshrc`, 'if ($?prompt) setenv CODEX_HOME /codex\n')
  fs.writeFileSync(`${home}/.login`, 'set answer = $<\nsetenv SSH_AUTH_SOCK /agent\n')
  const found = await usersEnvironment({ HOME: home, SHELL: '/bin/tcsh', PATH: finder }, 60_000)
  expect(found).toMatchObject({ CODEX_HOME: '/codex', SSH_AUTH_SOCK: '/agent' })
})

test.each([
  ['hangs', () => writeScript(`${scratchFolder()}/shell`, 'trap "" TERM; exec sleep 600')],
  ['is missing', () => '/no/such/shell'],
])('a shell that %s leaves a usable PATH', async (_, shell) => {
  expect((await usersEnvironment({ SHELL: shell(), PATH: finder }, 200)).PATH).toBe(widened)
})

test('a launch from a terminal runs no shell', async () => {
  const shell = writeScript(`${scratchFolder()}/shell`, 'touch "$0.ran"')
  await usersEnvironment({ SHELL: shell, TERM: 'xterm', PATH: finder })
  expect(fs.existsSync(`${shell}.ran`)).toBe(false)
})
