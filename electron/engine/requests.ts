/** What the engine does for each request from a window. */
import { isSshDestination } from '../../shared/config.ts'
import { fetchHostKey, trustHostKey } from '../probe/host-keys.ts'
import type { SshAccess } from '../probe/ssh.ts'
import { editConfig, readWrittenConfig } from '../store/config-file.ts'
import { actionHandlers } from './action-requests.ts'
import type { Engine } from './contract.ts'
import { correctionHandlers } from './correction-requests.ts'
import { testSsh } from './doctor.ts'
import { gateHandlers } from './gate-requests.ts'
import { indexHandlers } from './index-requests.ts'
import type { Parts } from './parts.ts'
import { sessionHandlers } from './session-requests.ts'
import { settingsHandlers } from './settings-requests.ts'
import { workHandlers } from './work-requests.ts'

export function engineHandlers(parts: Parts): Engine['requests'] {
  const { fleet, alerts, saved, paths, config, environment } = parts
  const access = { dataFolder: paths.dataFolder, environment }
  const accessTo = (name: string): SshAccess => {
    const { ssh } = fleet.member(name).machine
    if (!ssh) throw new Error(`${name} is not reached over ssh.`)
    return { ...access, ssh, sshConfigFile: config().ssh.configFile }
  }
  const shown =
    <Request>(act: (request: Request) => void) =>
    (request: Request): void => {
      act(request)
      fleet.touch()
    }
  return {
    ...sessionHandlers(parts),
    ...actionHandlers(parts),
    ...correctionHandlers(parts),
    ...workHandlers(parts),
    ...gateHandlers(parts),
    ...indexHandlers(parts),
    ...settingsHandlers(parts),
    dismiss: shown(({ agentId, key }) => saved.dismiss(agentId, key)),
    dismissAll: shown(({ items, on }) => {
      for (const { agentId, key } of items) saved[on ? 'dismiss' : 'undismiss'](agentId, key)
    }),
    dismissDigest: shown(() => alerts.dismissDigest()),
    snooze: shown(({ subject, until }) => alerts.snooze(subject, until)),
    awaitFinish: shown(({ agentId, on }) => alerts.awaitFinish(agentId, on, Date.now())),
    finishHeartbeat: shown(({ name, on }) => alerts.finishHeartbeat(name, on, Date.now())),
    linkIssue: shown(({ agentId, issue }) => saved.correct(agentId, issue)),
    retry: shown(({ machine }) => {
      fleet.member(machine).reconnect(true)
      void fleet.discover()
    }),
    hostKey: ({ machine }) => fetchHostKey(machine, accessTo(machine)),
    async trustHostKey({ machine, fingerprint }) {
      await trustHostKey(accessTo(machine), fingerprint)
      fleet.member(machine).reconnect(true)
      fleet.touch()
    },
    readConfig: () => ({ path: paths.configFile, written: readWrittenConfig(paths.configFile) }),
    editConfig: (edits) => parts.reconfigure(editConfig(paths.configFile, edits)),
    test(request) {
      if (request.what === 'gitea') return fleet.gitea.diagnose(request.url)
      if (request.what === 'tailscale') return fleet.discovery.diagnose(config())
      if (!isSshDestination(request.destination))
        throw new Error('Write the destination as an ssh alias, host or user@host.')
      const known = fleet.members.find(({ machine }) => machine.ssh?.destination === request.destination)?.machine.ssh
      return testSsh({
        ...access,
        ssh: known ?? { destination: request.destination, options: [], hostKeys: [] },
        sshConfigFile: config().ssh.configFile,
      })
    },
  }
}
