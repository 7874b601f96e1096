/** The schema of `config.jsonc`. Durations are written as text and read as milliseconds. */
import { z } from 'zod'
import { parseDuration } from './duration.ts'
import { agentKinds, alertKinds } from './vocabulary.ts'

const duration = z.string().transform((text, context) => {
  const milliseconds = parseDuration(text.trim())
  if (milliseconds === null) context.addIssue(`"${text}" is not a duration; write it like "90s", "5 min" or "1h30m"`)
  return milliseconds ?? z.NEVER
})
const text = z.string().trim().min(1)
const webAddress = z.url({ protocol: /^https?$/ })
const share = z.number().gt(0).max(1)
const timeOfDay = z.string().regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'write a time of day like "22:00"')
const folders = z.partialRecord(z.enum(agentKinds), z.array(text)).default({})

const heartbeat = z.strictObject({
  name: text,
  machine: text.optional(),
  file: text.optional(),
  process: text.optional(),
  systemd: text.optional(),
  launchd: text.optional(),
  url: webAddress.optional(),
  every: duration.prefault('60s'),
  grace: duration.prefault('30s'),
})

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  recent: duration.prefault('24h'),
  history: duration.prefault('90d'),
  folders,
  tailscale: z
    .strictObject({
      enabled: z.boolean().default(true),
      cli: text.optional(),
      watch: z.array(text).default([]),
      user: text.optional(),
      api: z.strictObject({ url: webAddress.optional(), oauthClientId: text.optional() }).prefault({}),
    })
    .prefault({}),
  machines: z.array(z.strictObject({ name: text, ssh: text, folders })).default([]),
  ssh: z.strictObject({ configFile: text.optional() }).prefault({}),
  heartbeats: z.array(heartbeat).default([]),
  gitea: z
    .array(z.strictObject({ url: webAddress, sshHosts: z.array(text).default([]), caFile: text.optional() }))
    .default([]),
  audit: z.strictObject({ checks: z.array(text).default([]) }).prefault({}),
  context: z.strictObject({ limits: z.record(text, z.int().positive()).default({}) }).prefault({}),
  stalled: z
    .strictObject({
      after: duration.prefault('10 min'),
      commandAfter: duration.prefault('30 min'),
      repeatedFailures: z.int().min(2).default(5),
    })
    .prefault({}),
  alerts: z
    .strictObject({
      off: z.array(z.enum(alertKinds)).default([]),
      quietHours: z.strictObject({ from: timeOfDay, to: timeOfDay }).optional(),
      waitingAfter: duration.prefault('45s'),
      remindAfter: duration.prefault('15 min'),
      contextHigh: share.default(0.85),
      contextRearm: share.default(0.7),
      contextEvery: duration.prefault('1h'),
      claimAfter: duration.prefault('5 min'),
      cyclesAt: z.int().min(1).default(3),
      machineLostAfter: duration.prefault('2 min'),
      deliver: z
        .array(
          z.strictObject({
            type: z.enum(['ntfy', 'webhook']),
            url: webAddress,
            includeText: z.boolean().default(false),
          }),
        )
        .default([]),
    })
    .prefault({}),
  app: z
    .strictObject({
      shortcut: z.string().default('Control+Alt+V'),
      startAtLogin: z.boolean().default(false),
      privacy: z.boolean().default(false),
      groupBy: z.enum(['machine', 'repository', 'issue']).default('machine'),
      terminal: z.union([z.enum(['terminal', 'iterm2', 'ghostty']), z.array(text).min(1)]).default('terminal'),
    })
    .prefault({}),
})

export type Config = z.output<typeof configSchema>

/** The config as it is written in the file. */
export type ConfigText = z.input<typeof configSchema>

export class ConfigError extends Error {}

/** A token's name in the keychain: the Tailscale API's, or a Gitea server's by its configured address. */
export type SecretName = 'tailscale' | `gitea:${string}`

/** Where tokens come from. Earlier stages receive this as an argument. */
export interface Secrets {
  get(name: SecretName): Promise<string | null>
}
