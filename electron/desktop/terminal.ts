/** Opens a session in the user's terminal. The terminal is handed only the path of a script. */
import { execFile, spawn } from 'node:child_process'
import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import type { Config } from '../../shared/config.ts'
import { minute, second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { Whereabouts } from '../engine/contract.ts'
import { jumpScript } from './jump-script.ts'

type Terminal = Config['app']['terminal']

export interface Launching {
  platform: NodeJS.Platform
  environment: NodeJS.ProcessEnv
}

/** All three open a `.command` file by running it. */
const bundleIds = { terminal: 'com.apple.Terminal', iterm2: 'com.googlecode.iterm2', ghostty: 'com.mitchellh.ghostty' }

/** AppleScript that selects the tab whose terminal device is `wanted`. Ghostty doesn't tell a tab's device. */
const tabSearches = {
  terminal: `repeat with w in windows
      repeat with t in tabs of w
        if tty of t is wanted then
          set selected of t to true
          set index of w to 1
          activate
          return "found"
        end if
      end repeat
    end repeat`,
  iterm2: `repeat with w in windows
      repeat with t in tabs of w
        repeat with s in sessions of t
          if tty of s is wanted then
            select w
            select t
            select s
            activate
            return "found"
          end if
        end repeat
      end repeat
    end repeat`,
}

async function selectTab(terminal: keyof typeof tabSearches, tty: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const application = `application id "${bundleIds[terminal]}"`
  const script = `on run {wanted}
  if ${application} is not running then return
  tell ${application}
    ${tabSearches[terminal]}
  end tell
end run`
  const device = path.resolve('/dev', tty)
  // It waits for the user's answer to the Automation prompt, and fails if that is no.
  const reply = await promisify(execFile)('osascript', ['-e', script, device], { env, timeout: minute }).catch(
    () => null,
  )
  return reply?.stdout.trim() === 'found'
}

function launcher(terminal: Terminal, script: string, platform: NodeJS.Platform): string[] {
  if (typeof terminal !== 'string') {
    const placed = terminal.some((word) => word.includes('{script}'))
    return placed ? terminal.map((word) => word.replaceAll('{script}', () => script)) : [...terminal, script]
  }
  if (platform === 'darwin') return ['open', '-b', bundleIds[terminal], script]
  return [terminal === 'ghostty' ? 'ghostty' : 'x-terminal-emulator', '-e', script]
}

/** A launcher exits at once and a terminal stays, so only an early failure counts. */
function start([program = '', ...words]: string[], env: NodeJS.ProcessEnv): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, words, { env, detached: true, stdio: 'ignore' })
    child.on('error', reject)
    child.on('exit', (code) => (code === 0 ? resolve() : reject(new Error(`${program} exited with status ${code}`))))
    child.unref()
    setTimeout(resolve, 2 * second).unref()
  })
}

export async function jump(
  where: Whereabouts,
  terminal: Terminal,
  { platform, environment }: Launching,
): Promise<void> {
  const tty = platform === 'darwin' && where.live && !where.ssh && !where.pane ? where.tty : null
  if (tty && (terminal === 'terminal' || terminal === 'iterm2') && (await selectTab(terminal, tty, environment))) return

  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'vantage-'))
  const script = path.join(folder, 'session.command')
  const lines = [
    '#!/bin/sh',
    shellCommand(['rm', '-r', '--', folder]),
    // Some terminals close with their command, and would take its error with them.
    `(${jumpScript(where)}) || { echo 'Press Return to close.'; read -r _; }`,
  ]
  await fs.writeFile(script, `${lines.join('\n')}\n`, { mode: 0o700 })
  try {
    await start(launcher(terminal, script, platform), environment)
  } catch (error) {
    await fs.rm(folder, { recursive: true, force: true })
    throw new Error(`The terminal didn’t open (${messageOf(error)}). Choose another in Settings.`, { cause: error })
  }
}
