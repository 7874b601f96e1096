import { spawnSync } from 'node:child_process'
import os from 'node:os'
import { oneLine } from '../../shared/excerpt.ts'

/** This machine's short name. On macOS the host name follows the network, and the name under Sharing does not. */
export function localName(): string {
  const shared =
    process.platform === 'darwin'
      ? spawnSync('/usr/sbin/scutil', ['--get', 'LocalHostName'], { encoding: 'utf8', timeout: 2000 })
      : null
  return oneLine(shared?.status === 0 ? shared.stdout : os.hostname()).split('.')[0] || 'local'
}
