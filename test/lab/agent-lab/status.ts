/** `vantage status --json`, from the bundled command, as the lab's user would run it. */
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import type { Lab } from './lab.ts'

const folder = path.resolve('out/lab-cli')
let built = false

export function builtCommand() {
  if (!built)
    execFileSync('node_modules/.bin/vite', [
      'build',
      '--config',
      'vite.cli.config.ts',
      '--outDir',
      folder,
      '--logLevel',
      'warn',
    ])
  built = true
  return [process.execPath, path.join(folder, 'vantage.mjs')]
}

export async function statusIn(lab: Lab, config: object = {}) {
  lab.write('.config/vantage/config.jsonc', { tailscale: { enabled: false }, ...config })
  const printed = await lab.run(...builtCommand(), 'status', '--json')
  return JSON.parse(printed) as { agents: { kind: string; state: string; cwd: string; machine: string }[] }
}
