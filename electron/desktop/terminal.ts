/** Opens a session in the user's terminal. The terminal is handed only the path of a script. */
import { spawn } from 'node:child_process'
import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import type { Config } from '../../shared/config.ts'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { shellCommand } from '../../shared/shell-quote.ts'
import type { Whereabouts } from '../engine/contract.ts'
import { knownHostFlags } from '../probe/host-keys.ts'
import { expandHome } from '../probe/patterns.ts'
import { jumpScript, pausingOnError } from './jump-script.ts'
import { bundleIds, openInGhostty, selectTab } from './terminal-tabs.ts'

type Terminal = Config['app']['terminal']

export interface Launching {
  platform: NodeJS.Platform
  environment: NodeJS.ProcessEnv
  dataFolder: string
}

function launcher(terminal: Terminal, script: string, platform: NodeJS.Platform): string[] {
  if (typeof terminal !== 'string') {
    const placed = terminal.some((word) => word.includes('{script}'))
    return placed ? terminal.map((word) => word.replaceAll('{script}', () => script)) : [...terminal, script]
  }
  // All three open a `.command` file by running it.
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
  { platform, environment, dataFolder }: Launching,
): Promise<void> {
  const { live, ssh, pane, tty, attachCommand } = where
  const inTab = platform === 'darwin' && live && !ssh && !pane && !attachCommand && tty
  if (inTab && (await selectTab(tty, typeof terminal === 'string' ? bundleIds[terminal] : null, environment))) return

  const sshConfigFile = where.sshConfigFile && expandHome(where.sshConfigFile, environment.HOME ?? '')
  const sshFlags = sshConfigFile ? ['-F', sshConfigFile] : []
  if (ssh) sshFlags.push(...(await knownHostFlags({ ssh, sshConfigFile, dataFolder, environment })))
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'vantage-'))
  const script = path.join(folder, 'session.command')
  const lines = ['#!/bin/sh', shellCommand(['rm', '-r', '--', folder]), pausingOnError(jumpScript(where, sshFlags))]
  await fs.writeFile(script, `${lines.join('\n')}\n`, { mode: 0o700 })
  if (platform === 'darwin' && terminal === 'ghostty' && (await openInGhostty(script, environment))) return
  try {
    await start(launcher(terminal, script, platform), environment)
  } catch (error) {
    await fs.rm(folder, { recursive: true, force: true })
    throw new Error(`The terminal didn’t open (${messageOf(error)}). Choose another in Settings.`, { cause: error })
  }
}
