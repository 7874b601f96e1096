/**
 * What the user's ssh config and known hosts say about a name. This only chooses what to call a machine; ssh itself
 * applies the config. `ssh -G` can't list aliases, and would run the config's `Match exec` commands on every poll.
 */
import { createHmac } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'

interface Setting {
  /** The patterns of its `Host` line, and of those around the `Include` that led to it. */
  scopes: string[][]
  key: string
  values: string[]
}

export interface HostSettings {
  /** The first value of each keyword, which is the one that ssh uses. Keywords are in lower case. */
  values: Map<string, string[]>
  /** The keywords that come from a block narrower than `Host *`. */
  specific: Set<string>
}

const maxIncludeDepth = 16

export class SshHabits {
  /** Every name that has a `Host` block of its own. */
  readonly aliases: string[] = []
  readonly #settings: Setting[] = []
  readonly #byName = new Map<string, HostSettings>()
  readonly #knownHosts = new Map<string, string[]>()
  readonly #home: string

  constructor(home: string, configFile: string | undefined) {
    this.#home = home
    this.#read(configFile ?? path.join(home, '.ssh/config'), [], [])
  }

  settingsFor(name: string): HostSettings {
    const known = this.#byName.get(name)
    if (known) return known
    const found: HostSettings = { values: new Map(), specific: new Set() }
    for (const { scopes, key, values } of this.#settings) {
      if (found.values.has(key) || !scopes.every((patterns) => matches(patterns, name))) continue
      found.values.set(key, values)
      if (scopes.some((patterns) => !patterns.includes('*'))) found.specific.add(key)
    }
    this.#byName.set(name, found)
    return found
  }

  /** Where ssh would connect for this name. */
  hostNameOf(name: string): string {
    const hostName = this.settingsFor(name).values.get('hostname')?.[0]?.replaceAll('%h', name) ?? name
    return hostName.toLowerCase().replace(/\.$/, '')
  }

  /** Whether a host key is on record under `entry`, such as `anvil` or `[anvil]:2222`. */
  knows(entry: string, settings: HostSettings): boolean {
    const files = settings.values.get('userknownhostsfile') ?? ['~/.ssh/known_hosts', '~/.ssh/known_hosts2']
    return files
      .flatMap((file) => this.#hostsIn(this.#locate(file)))
      .some((hosts) => {
        const [, version, salt = '', hash] = hosts.split('|')
        if (version !== '1') return matches(hosts.split(','), entry)
        return createHmac('sha1', Buffer.from(salt, 'base64')).update(entry).digest('base64') === hash
      })
  }

  #hostsIn(file: string): string[] {
    const hosts =
      this.#knownHosts.get(file) ??
      linesOf(file).flatMap((line) => /^\s*(?:@cert-authority\s+)?([^#@\s]\S*)\s/.exec(line)?.[1] ?? [])
    this.#knownHosts.set(file, hosts)
    return hosts
  }

  #locate(file: string): string {
    return path.resolve(
      this.#home,
      '.ssh',
      file.replace(/^(~|%d)(?=\/)/, () => this.#home),
    )
  }

  #read(file: string, outer: string[][], within: string[]): void {
    if (within.length > maxIncludeDepth || within.includes(file)) return
    let scopes = outer
    for (const line of linesOf(file)) {
      const [, keyword, rest = ''] = /^\s*([a-z\d]+)[\s=]+(.*)/i.exec(line) ?? []
      if (keyword === undefined) continue
      const key = keyword.toLowerCase()
      const words = rest.replace(/\s#.*/, '').match(/"[^"]*"|\S+/g) ?? []
      const values = words.map((word) => word.replaceAll('"', ''))
      if (key === 'host') {
        scopes = [...outer, values]
        this.aliases.push(...values.filter((value) => /^\w[\w.-]*$/.test(value)))
      } else if (key === 'match') {
        const [criterion = '', hosts = ''] = values
        const byHost = values.length === 2 && /^(original)?host$/i.test(criterion)
        scopes = [...outer, byHost ? hosts.split(',') : criterion === 'all' ? ['*'] : []]
        if (byHost) this.#settings.push({ scopes, key, values })
      } else if (key === 'include') {
        const files = values.flatMap((pattern) => fs.globSync(this.#locate(pattern)).sort())
        for (const included of files) this.#read(included, scopes, [...within, file])
      } else this.#settings.push({ scopes, key, values })
    }
  }
}

function matches(patterns: string[], name: string): boolean {
  const fits = (pattern: string): boolean => {
    if (!/[*?]/.test(pattern)) return pattern === name
    const source = pattern.replace(/\*+|\W/g, (sign) => (sign[0] === '*' ? '.*' : sign === '?' ? '.' : `\\${sign}`))
    return new RegExp(`^${source}$`).test(name)
  }
  return patterns.some(fits) && !patterns.some((pattern) => pattern.startsWith('!') && fits(pattern.slice(1)))
}

/** ssh itself reports a config that it can't read. */
function linesOf(file: string): string[] {
  try {
    return fs.readFileSync(file, 'utf8').split(/\r?\n/)
  } catch {
    return []
  }
}
