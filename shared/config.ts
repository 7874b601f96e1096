/** The schema of `config.jsonc`. Durations are written as text and read as milliseconds. */
import * as z from 'zod'
import { parseDuration } from './duration.ts'
import { agentKinds, alertKinds } from './vocabulary.ts'

const duration = z.string('write a duration in quotes and with its unit, like "90s"').transform((text, context) => {
  const milliseconds = parseDuration(text.trim())
  if (milliseconds === null) context.addIssue(`"${text}" is not a duration; write it like "90s", "5 min" or "1h30m"`)
  return milliseconds ?? z.NEVER
})
const interval = duration.refine((milliseconds) => milliseconds >= 1000, 'must be at least "1s"')
const text = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .regex(/^\P{Cc}*$/u, 'must be one line, without control characters')
const webAddress = z.url({ protocol: /^https?$/, error: 'write a full address, starting with https:// or http://' })
const serverAddress = webAddress.refine(
  (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
  'write only the address: tokens belong in the keychain',
)
const shareHint = 'write a share above 0 and up to 1, such as 0.85'
const share = z.number().gt(0, shareHint).max(1, shareHint)
const timeOfDay = z.string().regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'write a time of day like "22:00"')
const folders = z
  .partialRecord(z.enum(agentKinds), z.array(text))
  .default({})
  .describe('More folders in which an agent keeps its sessions, by agent.')

// ssh puts the user and host into ProxyCommand lines unquoted, and takes a leading dash for an option.
const sshUser = String.raw`\w[\w.+@-]*`
const sshHost = String.raw`\w[\w.+-]*`
const sshDestination = new RegExp(
  String.raw`^(?:(?:${sshUser}@)?(?:${sshHost}|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*)|ssh://(?:${sshUser}@)?(?:${sshHost}|\[[\da-fA-F:.]+\])(?::\d{1,5})?)$`,
)

export function isSshDestination(destination: string): boolean {
  return sshDestination.test(destination)
}

/** Refuses a list in which two items have the same `key`, whatever their case. */
function unique<Key extends string>(key: Key): (items: Record<Key, string>[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const values = items.map((item) => item[key].toLowerCase().replace(/\/$/, ''))
    for (const [index, value] of values.entries()) {
      if (values.indexOf(value) === index) continue
      context.addIssue({ code: 'custom', path: [index, key], message: `an earlier entry has the same ${key}` })
    }
  }
}

const targets = ['file', 'process', 'systemd', 'launchd', 'url'] as const

const heartbeat = z
  .strictObject({
    name: text.describe('A unique name, shown in the app and in notifications.'),
    machine: text.optional().describe('The watched machine that checks it. Default: this one.'),
    file: text
      .optional()
      .describe(
        'A file that is touched, or given a time or a status, on each beat. A pattern gives a row for each match.',
      ),
    process: text.optional().describe('Part of the command line of a process that should be running.'),
    systemd: text.optional().describe('A systemd unit that should be active.'),
    launchd: text.optional().describe('The label of a launchd job that should be running.'),
    url: webAddress.optional().describe('A health address that should answer with success.'),
    issue: webAddress.optional().describe('The address of the Gitea issue that its page and notifications link to.'),
    every: interval.prefault('60s').describe('How often a beat is expected.'),
    grace: duration.prefault('30s').describe('How late a beat may be before it is stale.'),
  })
  .superRefine((entry, context) => {
    const given = targets.filter((target) => entry[target] !== undefined)
    if (given.length === 1) return
    context.addIssue(`give exactly one of ${targets.join(', ')}; this has ${given.join(' and ') || 'none'}`)
  })

const machine = z.strictObject({
  name: text.describe('A unique name, shown in the app.'),
  ssh: text
    .regex(sshDestination, 'write an alias, "host", "user@host" or "ssh://user@host:port", without ssh options')
    .describe('An ssh alias, host, user@host or ssh://user@host:port.'),
  folders,
})

const tailscale = z.strictObject({
  enabled: z.boolean().default(true).describe('False leaves Tailscale alone.'),
  cli: text.optional().describe('The tailscale command. Default: found in PATH or where it is usually installed.'),
  watch: z.array(text).default([]).describe('What to watch: machine names, tags such as "tag:agents", or "mine".'),
  user: text
    .regex(new RegExp(`^${sshUser}$`), 'write only a user name')
    .optional()
    .describe('The ssh user on tailnet machines for which your ssh config names none.'),
  api: z
    .strictObject({
      url: serverAddress.optional().describe('Default: https://api.tailscale.com.'),
      oauthClientId: text.optional().describe('The id of the OAuth client whose secret is in the keychain.'),
    })
    .prefault({})
    .describe('The API adds machines that are hidden from this one. It is called only if a secret is set.'),
})

const giteaServer = z.strictObject({
  url: serverAddress.describe('The address of its web pages, with any sub-path.'),
  sshHosts: z.array(text).default([]).describe('Other hosts or aliases in its ssh remotes, as host or host:port.'),
  caFile: text.optional().describe('A PEM file with the certificate of a private authority.'),
})

const alerts = z
  .strictObject({
    off: z.array(z.enum(alertKinds)).default([]).describe('Kinds of alert that never notify.'),
    quietHours: z
      .strictObject({ from: timeOfDay.describe('Such as "22:00".'), to: timeOfDay.describe('Such as "07:30".') })
      .optional()
      .describe('Local times between which notifications are held back.'),
    waitingAfter: duration.prefault('45s').describe('How long an agent waits for you before you are told.'),
    closingQuestions: z
      .enum(['blocking', 'all'])
      .default('blocking')
      .describe('Which final questions need you: those that block the work, or offers of more as well.'),
    remindAfter: duration.prefault('15 min').describe('When the one reminder comes.'),
    contextHigh: share.default(0.85).describe('The share of the context limit that notifies.'),
    contextRearm: share.optional().describe('The share below which context must fall to notify again. Default: 0.7.'),
    contextEvery: duration.prefault('1h').describe('The least time between context alerts for one session.'),
    quotaHigh: share.default(0.9).describe('The share of a quota window that notifies, once.'),
    claimAfter: duration.prefault('5 min').describe('How long an unverified final claim may go unanswered.'),
    cyclesAt: z.int().min(1).default(3).describe('The number of failure cycles in a session that notifies.'),
    machineLostAfter: duration.prefault('2 min').describe('How long a machine is out of sight before you are told.'),
    deliver: z
      .array(
        z.strictObject({
          type: z.enum(['ntfy', 'webhook']).describe('How the alert is sent.'),
          url: webAddress.describe('The ntfy topic or the webhook.'),
          includeText: z.boolean().default(false).describe('Whether transcript text may be sent too.'),
        }),
      )
      .default([])
      .describe('Other places to send alerts to.'),
  })
  .superRefine(({ contextHigh, contextRearm }, context) => {
    if (contextRearm === undefined || contextRearm <= contextHigh) return
    const message = `must not be above contextHigh (${contextHigh}), and is ${contextRearm}`
    context.addIssue({ code: 'custom', path: ['contextRearm'], message })
  })
  .transform((written) => ({
    ...written,
    contextRearm: written.contextRearm ?? (written.contextHigh > 0.7 ? 0.7 : written.contextHigh * 0.8),
  }))

export const configSchema = z.strictObject({
  $schema: z.string().optional().describe('Where editors find this schema.'),
  recent: duration.prefault('24h').describe('How long finished sessions stay listed.'),
  history: duration.prefault('90d').describe('How long past sessions stay searchable.'),
  folders,
  ignore: z
    .array(text)
    .default([])
    .describe('Sessions in these folders are not listed. Patterns such as "~/scratch/**" work.'),
  repositories: z
    .strictObject({
      merge: z.record(text, text).default({}).describe('Names that count as another, like { "shop-old": "shop" }.'),
    })
    .prefault({})
    .describe('How History and Insights name repositories.'),
  tailscale: tailscale.prefault({}).describe('Tailnet machines are always listed, and watched only if chosen here.'),
  machines: z
    .array(machine)
    .superRefine(unique('name'))
    .default([])
    .describe('Machines to watch over ssh: hosts outside the tailnet, or a tailnet host by its ssh alias.'),
  ssh: z
    .strictObject({ configFile: text.optional().describe('An ssh config to use in place of your own.') })
    .prefault({})
    .describe('How ssh is run.'),
  heartbeats: z
    .array(heartbeat)
    .superRefine(unique('name'))
    .default([])
    .describe('Things that should keep running. Each has one of file, process, systemd, launchd and url.'),
  gitea: z.array(giteaServer).superRefine(unique('url')).default([]).describe('Gitea servers that hold your issues.'),
  audit: z
    .strictObject({ checks: z.array(text).default([]).describe('More commands that count as checks.') })
    .prefault({})
    .describe('How claims are judged.'),
  context: z
    .strictObject({
      limits: z.record(text, z.int().positive()).default({}).describe('Context limits in tokens, by model.'),
    })
    .prefault({})
    .describe('How context use is measured.'),
  stalled: z
    .strictObject({
      after: interval.prefault('10 min').describe('Time without progress.'),
      commandAfter: interval.prefault('30 min').describe('The same, while a command is running.'),
      repeatedFailures: z.int().min(2).default(5).describe('Times that one command fails the same way in a row.'),
    })
    .prefault({})
    .describe('When a working agent counts as stalled.'),
  alerts: alerts.prefault({}).describe('When and where you are notified.'),
  actions: z
    .strictObject({
      local: z.boolean().default(false).describe('Whether Vantage may act on this machine.'),
      machines: z.array(text).default([]).describe('The other machines on which it may act, by name.'),
    })
    .prefault({})
    .describe('Where Vantage may answer agents and run commands when you ask. Default: nowhere.'),
  app: z
    .strictObject({
      shortcut: z.string().default('Control+Alt+V').describe('The global shortcut for the popover. Empty for none.'),
      startAtLogin: z.boolean().default(false).describe('Whether the app starts when you log in.'),
      privacy: z.boolean().default(false).describe('Hides all transcript text, for screen sharing.'),
      groupBy: z.enum(['machine', 'repository', 'issue']).default('machine').describe('How the popover groups agents.'),
      terminal: z
        .union([z.enum(['terminal', 'iterm2', 'ghostty']), z.array(text).min(1)], {
          error: 'write "terminal", "iterm2", "ghostty", or a command as a list of words',
        })
        .default('terminal')
        .describe('The terminal that opens a session, or a command as a list of words.'),
    })
    .prefault({})
    .describe('The menu-bar app.'),
})

/** The schema for editors. It describes the file as it is written, not as it is read. */
export function configJsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' })
  return { title: 'Vantage config', allowComments: true, allowTrailingCommas: true, ...schema }
}

export type Config = z.output<typeof configSchema>

/** The config as it is written in the file. */
export type ConfigText = z.input<typeof configSchema>

/** Sets the value at a path of keys and list indexes. An undefined value removes it. */
export interface ConfigEdit {
  path: (string | number)[]
  value?: unknown
}

/** What the schema has against the value at a path. */
export interface ConfigFault {
  path: (string | number)[]
  message: string
}

/** A token's name in the keychain: the Tailscale API's, or a Gitea server's by its configured address. */
export type SecretName = 'tailscale' | `gitea:${string}`

/** Where tokens come from. Earlier stages receive this as an argument. */
export interface Secrets {
  get(name: SecretName): Promise<string | null>
}
