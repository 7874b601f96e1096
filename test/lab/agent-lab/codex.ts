import type { Reply } from './dialects.ts'
import type { Cli } from './lab.ts'

export const codexCli = {
  program: 'codex/node_modules/.bin/codex',
  // Its prompt is drawn before it takes input; the footer comes after.
  ready: /· ~\/|[Hh]ooks? needs? review/,
  setUp({ project, modelUrl, write }) {
    write(
      '.codex/config.toml',
      `model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { daemon_updates = false, plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    )
    write('.codex/app-server-daemon/settings.json', { updater: { autoUpdateEnabled: false } })
    return { SCRIPTED_API_KEY: 'fake-key-for-the-scripted-model' }
  },
} satisfies Cli

const patch =
  '*** Begin Patch\n*** Update File: cart.js\n@@\n-exports.total = (a, b) => a - b;\n+exports.total = (a, b) => a + b;\n*** End Patch'

function script(tool: string, input: unknown): Reply {
  return { tools: [{ name: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` }] }
}

/** Arguments and replies for Codex. Without `--no-daemon` it first copies 400 MB into HOME. */
export const codex = {
  asking: ['--no-daemon'],
  allowing: ['--no-daemon', '-s', 'danger-full-access', '-a', 'never'],
  shell: (cmd: string) => script('exec_command', { cmd, yield_time_ms: 30_000 }),
  shellNeedingApproval: (cmd: string) =>
    script('exec_command', {
      cmd,
      yield_time_ms: 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'It needs the network.',
    }),
  write: (file: string, text: string) =>
    script('apply_patch', `*** Begin Patch\n*** Add File: ${file}\n${text.replace(/^(?=.*\n)/gm, '+')}*** End Patch`),
  fixCart: (): Reply[] => [script('apply_patch', patch)],
}
