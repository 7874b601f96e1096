/** Host keys that Tailscale or the user vouches for. They are kept in Vantage's own files; the user's are only read. */
import { createHash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import type { HostKeyOffer } from '../../shared/machine.ts'
import { explainExit } from './obstacles.ts'
import { expandHome } from './patterns.ts'
import { filesOption, outputOf, type SshAccess, sshCommand, sshSettings } from './ssh.ts'

interface HostKey {
  type: string
  base64: string
}

const keyPattern = /(?:^| )((?:ssh|ecdsa|sk)-[\w@.-]+) (AAAA[\w+/=]+)/gm

function keysIn(text: string): HostKey[] {
  return [...text.matchAll(keyPattern)].map(([, type = '', base64 = '']) => ({ type, base64 }))
}

function fingerprintOf(key: HostKey): string {
  return `SHA256:${createHash('sha256').update(key.base64, 'base64').digest('base64').replace(/=+$/, '')}`
}

/** A file serves one host, whoever logs in to it, so its lines need no host name. */
function keyFile({ ssh, dataFolder }: SshAccess, voucher: 'tailscale' | 'user'): string {
  const host = ssh.destination.replace(/^ssh:\/\//, '').replace(/^.*@/, '')
  return path.resolve(dataFolder, 'known-hosts', `${encodeURIComponent(host)}.${voucher}`)
}

const textOf = (file: string): Promise<string> => fs.readFile(file, 'utf8').catch(() => '')

async function save(file: string, keys: HostKey[]): Promise<void> {
  const text = keys.map(({ type, base64 }) => `* ${type} ${base64}\n`).join('')
  if ((await textOf(file)) === text) return
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 })
  const draft = `${file}.${randomUUID()}`
  try {
    await fs.writeFile(draft, text, { mode: 0o600 })
    await fs.rename(draft, file)
  } finally {
    await fs.rm(draft, { force: true })
  }
}

/** The ssh flags that add Vantage's keys for this host to those that ssh already knows. */
export async function knownHostFlags(access: SshAccess): Promise<string[]> {
  const own = [keyFile(access, 'user')].filter(existsSync)
  if (access.ssh.hostKeys.length > 0) {
    await save(keyFile(access, 'tailscale'), keysIn(access.ssh.hostKeys.join('\n')))
    own.push(keyFile(access, 'tailscale'))
  }
  if (own.length === 0) return []
  const global = (await sshSettings(access)).get('globalknownhostsfile')?.split(' ') ?? []
  return filesOption('GlobalKnownHostsFile', [...own, ...global.filter((file) => file !== 'none')])
}

/** Unlike ssh-keyscan, ssh itself follows aliases and proxies. No credential is offered to the unchecked host. */
async function presentedKey(access: SshAccess): Promise<HostKey> {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'vantage-key-'))
  try {
    const file = path.join(folder, 'offered')
    const options = [
      'StrictHostKeyChecking=accept-new',
      'GlobalKnownHostsFile=/dev/null',
      'PreferredAuthentications=none',
    ]
    const flags = [...filesOption('UserKnownHostsFile', [file]), ...options.flatMap((option) => ['-o', option])]
    const { stderr } = await outputOf(sshCommand(access, flags, ['exit']))
    const [key] = keysIn(await textOf(file))
    if (key) return key
    const { detail } = explainExit({ printed: '', stderr, stage: 'login' })
    throw new Error(`Could not fetch the host key of ${access.ssh.destination}: ${detail}`)
  } finally {
    await fs.rm(folder, { recursive: true, force: true })
  }
}

async function recordedKeys(access: SshAccess): Promise<HostKey[]> {
  const settings = await sshSettings(access)
  const [host = '', port] = [settings.get('hostname'), settings.get('port')]
  const name = settings.get('hostkeyalias') ?? (port === '22' ? host : `[${host}]:${port}`)
  const { environment } = access
  const files = ['userknownhostsfile', 'globalknownhostsfile']
    .flatMap((setting) => settings.get(setting)?.split(/ (?=[/~])/) ?? [])
    .map((file) => expandHome(file, environment.HOME ?? ''))
  const found = await Promise.all(
    [keyFile(access, 'user'), ...files]
      .filter(existsSync)
      .map((file) => outputOf({ program: 'ssh-keygen', args: ['-F', name, '-f', file], environment })),
  )
  return keysIn([...found.map(({ stdout }) => stdout), ...access.ssh.hostKeys].join('\n'))
}

export async function fetchHostKey(machine: string, access: SshAccess): Promise<HostKeyOffer> {
  const [key, recorded] = await Promise.all([presentedKey(access), recordedKeys(access)])
  const known = recorded.some(({ base64 }) => base64 === key.base64)
  const replaced = known ? undefined : (recorded.find(({ type }) => type === key.type) ?? recorded[0])
  return {
    machine,
    type: key.type,
    fingerprint: fingerprintOf(key),
    replaces: replaced ? fingerprintOf(replaced) : null,
  }
}

/** Trusts the key that the user reviewed, and rejects if the host now presents another. */
export async function trustHostKey(access: SshAccess, fingerprint: string): Promise<void> {
  const key = await presentedKey(access)
  if (fingerprintOf(key) !== fingerprint)
    throw new Error(
      `${access.ssh.destination} now presents ${fingerprintOf(key)}, not the key you reviewed. Nothing was trusted.`,
    )
  await save(keyFile(access, 'user'), [key])
}
