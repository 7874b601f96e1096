import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { launcherFile } from '../../../electron/gate/install/launcher.ts'
import { sitesOn, thisMachine } from '../../../electron/gate/install/machine.ts'
import { applyPlan, planGates, type Request } from '../../../electron/gate/install/plan.ts'
import { gateStatus } from '../../../electron/gate/install/status.ts'
import { parseHookInput } from '../../../electron/gate/stop.ts'
import { contentsOf } from '../../lab/gates/workbench.ts'
import { scratchFolder, writeScript } from '../../support/scratch.ts'

function machineWith(files: Record<string, string>) {
  const home = scratchFolder("dev's home ")
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
    fs.writeFileSync(path.join(home, name), text)
  }
  const machine = thisMachine({ HOME: home, VANTAGE_HOME: scratchFolder(), XDG_CONFIG_HOME: `${home}/settings` })
  const file = writeScript(path.join(scratchFolder(), 'vantage'), 'echo 0.1.0')
  const change = (request: Request) => {
    const plan = planGates(machine, request, { command: [file], file })
    applyPlan(plan, machine.dataFolder)
    return plan.notes
  }
  return { home, machine, change, agents: async () => (await gateStatus(machine)).agents }
}
const hasRunOpenCode = { '.local/share/opencode/log/x': '', 'settings/opencode/.gitignore': '' }

test('both gates are installed, say what they leave out, and are undone to the byte', async () => {
  const { home, change, agents } = machineWith({
    '.gemini/settings.json': '{\r\n\t"hooks": { "AfterAgent": [{ "hooks": [{ "command": "say" }] }] } // mine\r\n}',
    ...hasRunOpenCode,
    'settings/opencode/node_modules/x': '',
  })
  const before = contentsOf(home)
  change({ action: 'install' })
  expect(await agents()).toMatchObject([
    { kind: 'gemini', stopGate: 'installed', uncovered: expect.stringContaining('trust') },
    { kind: 'opencode', stopGate: 'installed', uncovered: expect.stringContaining('opencode run') },
  ])
  expect(fs.readFileSync(`${home}/.gemini/settings.json`, 'utf8')).toMatch(/"timeout": ?30000/)
  expect(fs.readdirSync(`${home}/settings/opencode/plugins`)).toEqual(['vantage.ts'])
  change({ action: 'uninstall' })
  expect(contentsOf(home)).toEqual(before)
})

test('an OpenCode that would wait for npm at each start gets the plugin only when it is named', async () => {
  const { change, agents } = machineWith(hasRunOpenCode)
  expect(change({ action: 'install' })).toEqual([expect.stringContaining('--agent opencode')])
  expect(await agents()).toMatchObject([{ stopGate: 'absent' }])
  change({ action: 'install', kinds: ['opencode'] })
  expect(await agents()).toMatchObject([{ stopGate: 'installed' }])
})

test.each([
  ['hooksConfig.enabled', { enabled: false }],
  ['hooksConfig.disabled', { disabled: ['/data/gate/vantage gate stop --agent gemini || true'] }],
])('Gemini CLI is not gated under %s', async (key, hooksConfig) => {
  const { change, agents } = machineWith({ '.gemini/settings.json': JSON.stringify({ hooksConfig }) })
  change({ action: 'install' })
  expect(await agents()).toMatchObject([{ stopGate: 'absent', note: expect.stringContaining(key) }])
})

test('once Gemini CLI has ended the shell of a hook that hangs, nothing holds its output', async () => {
  const { home, machine } = machineWith({})
  writeScript(launcherFile(machine.dataFolder), 'echo $$ > pid; exec sleep 600')
  const [hook] = sitesOn(machine).flatMap(({ agent, stopHook }) => (agent.kind === 'gemini' && stopHook?.hooks) || [])
  const shell = spawn('bash', ['-c', hook?.command ?? ''], { cwd: home })
  const pid = () => Number(fs.readFileSync(`${home}/pid`, 'utf8'))
  await expect.poll(pid, { timeout: 10_000 }).toBeGreaterThan(0)
  onTestFinished(() => void process.kill(pid()))
  shell.kill()
  expect(await once(shell, 'close')).toEqual([null, 'SIGTERM'])
})

test('Gemini CLI’s word that it was not blocked is not believed', () => {
  const afterBlock = (hook_event_name: string) =>
    parseHookInput(JSON.stringify({ hook_event_name, stop_hook_active: false })).afterBlock
  expect([afterBlock('AfterAgent'), afterBlock('Stop')]).toEqual([null, false])
})
