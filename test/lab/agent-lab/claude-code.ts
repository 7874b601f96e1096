import path from 'node:path'
import type { Reply } from './dialects.ts'
import type { Cli } from './lab.ts'

const key = 'fake-key-for-the-scripted-model-0000000000'
const call = (name: string, input: object): Reply => ({ tools: [{ name, input }] })

export const claudeCli = {
  program: 'claude-code/node_modules/.bin/claude',
  ready: /❯/,
  setUp({ project, modelUrl, write }) {
    write('.claude.json', {
      hasCompletedOnboarding: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [key.slice(-20)], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    })
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: key,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    }
  },
} satisfies Cli

/** Arguments and replies for Claude Code. The scripted model can't play the classifier of its default mode. */
export const claude = {
  asking: ['--permission-mode', 'default'],
  allowing: ['--permission-mode', 'default', '--allowedTools', 'Bash,Edit,Write,Read,Agent'],
  call,
  shell: (command: string) => call('Bash', { command, description: 'Run a command' }),
  fixCart(project: string): Reply[] {
    const file_path = path.join(project, 'cart.js')
    return [call('Read', { file_path }), call('Edit', { file_path, old_string: 'a - b', new_string: 'a + b' })]
  },
}
