import type { Reply } from './dialects.ts'
import type { Cli } from './lab.ts'

/** It asks before any command that starts with `touch`. */
export const opencodeCli = {
  program: 'opencode-ai/node_modules/.bin/opencode',
  ready: /Ask anything|ctrl\+p commands/,
  setUp({ modelUrl, write }) {
    write('.config/opencode/opencode.json', {
      autoupdate: false,
      share: 'disabled',
      model: 'anthropic/claude-sonnet-4-5',
      enabled_providers: ['anthropic'],
      provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: 'fake-key-for-the-scripted-model' } } },
      permission: { bash: { '*': 'allow', 'touch *': 'ask' } },
    })
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD']
    return { ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])), npm_config_offline: 'true' }
  },
} satisfies Cli

/** Arguments and replies for OpenCode. */
export const opencode = {
  resuming: ['--continue'],
  headless: (prompt: string) => ['run', prompt],
  shell: (command: string): Reply => ({ tools: [{ name: 'bash', input: { command, description: 'Run a command' } }] }),
  fixCart: (project: string): Reply[] => [
    { tools: [{ name: 'read', input: { filePath: `${project}/cart.js` } }] },
    { tools: [{ name: 'edit', input: { filePath: `${project}/cart.js`, oldString: 'a - b', newString: 'a + b' } }] },
  ],
}
