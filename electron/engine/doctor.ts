/** The checks of `vantage doctor`, each with the fix for its failure. */
import os from 'node:os'
import { version } from '../../package.json'
import type { Diagnosis, Remedy, SettingsTab } from '../../shared/evidence.ts'
import type { Gap } from '../../shared/observation.ts'
import { maskSecrets } from '../../shared/secrets.ts'
import type { HeartbeatView, MachineView, Problem, Snapshot } from '../../shared/snapshot.ts'
import { counted, obstacleWords } from '../../shared/wording.ts'
import type { Actor } from '../actions/act.ts'
import { diagnoseDestinations } from '../alerts/destination.ts'
import { openProbe } from '../probe/probe.ts'
import type { SshAccess } from '../probe/ssh.ts'
import type { Fleet } from '../fleet/fleet.ts'
import { diagnoseGates } from '../gate/diagnose.ts'
import type { Cli } from '../gate/install/launcher.ts'
import { diagnoseFolders } from './doctor-folders.ts'
import { diagnoseRemoteGates } from './remote-gates.ts'

const gapFixes: Record<Gap['reason'], string> = {
  'folder-unreadable': 'Give the watched account read access to it. On a Mac, allow full disk access for remote users.',
  'too-many-files': 'Remove old sessions there, or shorten "recent" in the config.',
  'no-process-list': 'Let the watched account read /proc or run ps.',
  'tool-missing': 'Install the program that is named on that machine.',
  'unseen-agents': 'Add that account or container to "machines" in the config, under a name of its own.',
}

const problemFixes: Record<Problem['kind'], string> = {
  config: 'Mend that line. Until then the last good config is in use.',
  storage: 'Free some space, and check that the data folder can be written.',
  damage: 'Delete that file once you no longer need it.',
  notifications: 'Allow notifications for Vantage in the system’s settings.',
  delivery: 'Check the addresses under "alerts.deliver" in the config.',
  heartbeat: 'Check its "machine" and its target in the config.',
  work: 'Mend or remove that file, and restart Vantage.',
  keychain: 'Unlock the keychain, or set the token’s environment variable.',
  shortcut: 'Choose another "app.shortcut" in the config.',
  internal: 'Restart Vantage. If it happens again, export the diagnostics and report it.',
  'login-item': 'Allow Vantage under Login Items in the system’s settings.',
}

const setting = (tab: SettingsTab): Remedy => ({ type: 'settings', tab, replacesFix: true })

const gapRemedies: Partial<Record<Gap['reason'], Remedy>> = {
  'too-many-files': setting('General'),
  'unseen-agents': setting('Machines'),
}

const problemRemedies: Partial<Record<Problem['kind'], Remedy>> = {
  config: { type: 'config-file' },
  delivery: setting('Alerts'),
  heartbeat: setting('Heartbeats'),
  shortcut: setting('General'),
}

/** Gives a button to each check that has a fix and no button of its own. */
function mendedAt(remedy: Remedy, checks: Diagnosis[]): Diagnosis[] {
  return checks.map((check) => (check.fix === null || check.result === 'ok' ? check : { remedy, ...check }))
}

export async function diagnose(parts: {
  fleet: Fleet
  snapshot: Snapshot
  actor: Actor
  cli: Cli
}): Promise<Diagnosis[]> {
  const { fleet, snapshot, actor, cli } = parts
  const config = actor.config()
  const [destinations, tailscale, gitea, gates, remoteGates, folders] = await Promise.all([
    diagnoseDestinations(config.alerts.deliver),
    fleet.discovery.diagnose(config),
    Promise.all(config.gitea.map(({ url }) => fleet.gitea.diagnose(url))),
    diagnoseGates(actor.environment),
    diagnoseRemoteGates(fleet, actor, cli),
    diagnoseFolders(fleet, config),
  ])
  const noGitea: Diagnosis = {
    subject: 'Gitea',
    result: 'skipped',
    detail: 'No server is set up, so sessions are not linked to issues.',
    fix: 'Add one under "gitea" in the config.',
    remedy: setting('Gitea'),
  }
  // Damaged files are among the gates' warnings, which a machine without the app shows too.
  const problems = snapshot.problems.filter(({ text }) => !gates.some(({ detail }) => detail === text))
  return [
    ...problems.map(({ kind, text }): Diagnosis => ({
      subject: `Vantage (${kind})`,
      result: 'failed',
      detail: text,
      fix: problemFixes[kind],
      remedy: problemRemedies[kind],
    })),
    ...mendedAt({ type: 'settings', tab: 'Machines', replacesFix: tailscale.fix?.endsWith('in the config.') }, [
      tailscale,
    ]),
    ...snapshot.machines.flatMap((machine) => diagnoseMachine(machine, snapshot)),
    ...folders,
    ...snapshot.heartbeats.flatMap(diagnoseHeartbeat),
    ...mendedAt({ type: 'settings', tab: 'Alerts' }, destinations),
    ...mendedAt({ type: 'settings', tab: 'Gitea' }, gitea.length > 0 ? gitea : [noGitea]),
    ...[...gates, ...remoteGates].flatMap((check) =>
      mendedAt({ type: 'gates', replacesFix: check.result === 'skipped' }, [check]),
    ),
  ]
}

function diagnoseMachine(
  { name, local, visibility, user, os: system }: MachineView,
  { agents }: Snapshot,
): Diagnosis[] {
  const subject = `Machine ${name}`
  if (visibility.state === 'not-watched') return []
  if (visibility.state === 'not-visible') {
    return [
      {
        subject,
        result: 'failed',
        detail: `${obstacleWords[visibility.reason]}. ${visibility.detail}`,
        fix: visibility.fix,
        remedy: { type: 'machine', id: name },
      },
    ]
  }
  const own = agents.filter(({ machine }) => machine === name)
  const detail = `The probe runs ${local ? 'here' : 'over ssh'} as ${user} on ${system}, has the commands it needs, and finds ${counted(own.length, 'session')}.`
  const warning = (text: string, fix: string): Diagnosis => ({ subject, result: 'warning', detail: text, fix })
  return [
    { subject, result: 'ok', detail, fix: null },
    ...(visibility.state === 'partial'
      ? visibility.gaps.map((gap) => ({
          ...warning(gap.detail, gapFixes[gap.reason]),
          remedy: gapRemedies[gap.reason],
        }))
      : []),
    ...own.flatMap(({ sessionId, problem }) =>
      problem === null
        ? []
        : warning(
            `Session ${sessionId}: ${problem}`,
            'Check that the file can be read, and that Vantage is up to date.',
          ),
    ),
  ]
}

function diagnoseHeartbeat({ name, state, detail, fault }: HeartbeatView): Diagnosis[] {
  if (fault?.reported || (state !== 'never' && state !== 'unknown')) return []
  return [
    {
      subject: `Heartbeat ${name}`,
      result: 'warning',
      detail,
      fix: 'Check its target, and that its machine is watched.',
      remedy: { type: 'settings', tab: 'Heartbeats' },
    },
  ]
}

export function testSsh(access: SshAccess): Promise<Diagnosis> {
  const subject = `ssh ${access.ssh.destination}`
  return new Promise((resolve) => {
    const probe = openProbe({
      ...access,
      plan: { programs: [], variables: [], openFiles: [], listings: [], liveFiles: [], heartbeats: [] },
      onObservation({ host }) {
        probe.close()
        resolve({
          subject,
          result: 'ok',
          detail: `Connected to ${host.hostname} (${host.os}) as ${host.user}.`,
          fix: null,
        })
      },
      onLost: ({ reason, detail, fix }) =>
        resolve({ subject, result: 'failed', detail: `${obstacleWords[reason]}. ${detail}`, fix }),
    })
  })
}

/** Built from states and counts alone, so that no transcript text can be in it. */
export function diagnosticsReport(
  snapshot: Snapshot,
  checks: Diagnosis[],
  log: string,
  environment: NodeJS.ProcessEnv,
): string {
  const sessions = Map.groupBy(snapshot.agents, ({ machine, kind, state }) => `${machine}: ${kind}, ${state}`)
  const text = [
    `Vantage ${version} on ${os.type()} ${os.release()} ${os.arch()}, Node ${process.versions.node}, Electron ${process.versions.electron ?? 'none'}`,
    `Observer: ${snapshot.observer.state}. Tailscale: ${snapshot.tailscale.state}.`,
    '\nChecks',
    ...checks.map(({ subject, result, detail }) => `${result}\t${subject}: ${detail}`),
    '\nSessions',
    ...[...sessions].map(([what, each]) => `${each.length}\t${what}`),
    '\nLog',
    log,
  ].join('\n')
  // A sign-in link is a credential until it is used.
  const masked = maskSecrets(text).replace(/(https?:\/\/[^\s/]+\/(?:a|register|auth)\/)\S+/g, '$1[masked]')
  return environment.HOME && environment.HOME.length > 1 ? masked.replaceAll(environment.HOME, '~') : masked
}
