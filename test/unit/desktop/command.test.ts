import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { expect, test } from 'vitest'
import { bundledCli, installCommand } from '../../../electron/desktop/command.ts'
import { scratchFolder } from '../../support/scratch.ts'

function installApp(home: string, name: string) {
  fs.mkdirSync(`${home}/${name}/app.asar.unpacked`, { recursive: true })
  const program = `console.log(${JSON.stringify(name)}, process.argv.slice(2).join('|'))`
  fs.writeFileSync(`${home}/${name}/app.asar.unpacked/vantage.mjs`, program)
  return bundledCli(`${home}/${name}/app.asar/vantage.mjs`, { HOME: home }).launcher
}

test('the command runs with no Node on the PATH, and follows the app when it moves', () => {
  const home = scratchFolder()
  const run = () => execFileSync(`${home}/.local/bin/vantage`, ['a b', '$c'], { env: { PATH: '' }, encoding: 'utf8' })
  const launcher = installApp(home, "Ada's $Downloads")
  expect(installCommand(launcher, home, `/bin:${home}/.local/bin/`).result).toBe('ok')
  expect(run()).toBe("Ada's $Downloads a b|$c\n")
  installApp(home, 'Applications')
  expect(run()).toBe('Applications a b|$c\n')
  expect(installCommand(launcher, home, '/bin')).toMatchObject({
    result: 'warning',
    fix: expect.stringContaining('PATH='),
  })
})

test('another program called vantage is kept', () => {
  const home = scratchFolder()
  fs.mkdirSync(`${home}/.local/bin`, { recursive: true })
  fs.writeFileSync(`${home}/.local/bin/vantage`, 'mine')
  expect(installCommand('/launcher', home, '').result).toBe('failed')
  expect(fs.readFileSync(`${home}/.local/bin/vantage`, 'utf8')).toBe('mine')
})
