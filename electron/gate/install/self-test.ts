/** Gives each installed gate work that it must stop, through the very command that its hook runs. */
import fs from 'node:fs'
import path from 'node:path'
import type { SelfTest } from '../../../shared/gate.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { gateScript, runGit, withoutRepository } from '../repository.ts'
import { makeScratch, removeScratch } from '../scratch.ts'
import { clonesOf } from './clones.ts'
import { whyUngated } from './commit-hook.ts'
import { readText } from './edits.ts'
import { launcherFile } from './launcher.ts'
import { type Machine, type Site, sitesOn } from './machine.ts'
import { readManifest } from './manifest.ts'
import type { Request } from './plan.ts'
import { hasPlugin } from './plugin.ts'
import { runHook } from './shell.ts'
import { hasStopHook, stopCommand, switchedOffNote } from './stop-hook.ts'

const noReason = 'It did not block.'

/** Tests the gates that this request installed. */
export async function selfTest(machine: Machine, { kinds, repository, current }: Request): Promise<SelfTest[]> {
  const scratch = makeScratch(machine.dataFolder)
  const environment = { ...withoutRepository(machine.environment), VANTAGE_SELF_TEST: scratch }
  const results: SelfTest[] = []
  try {
    for (const site of sitesOn(machine).filter(({ agent }) => kinds?.includes(agent.kind) ?? true))
      results.push(...(await testStopGate(site, { ...machine, environment }, scratch)))
    const asked = repository ?? current
    // The install may have changed where git looks for hooks.
    const trees = clonesOf(readManifest(machine.dataFolder), machine).flatMap(({ named }) => named)
    for (const tree of trees.filter(({ root }) => root === asked?.root))
      results.push({
        subject: `The commit gate of ${tree.root}`,
        failure: whyUngated(tree) ?? (await testCommitGate(gateScript(tree.commonFolder), environment, scratch)),
      })
    return results
  } finally {
    removeScratch(scratch)
  }
}

/** Of hooks that are switched off the install has told already, and a block would prove nothing. */
function isInForce({ stopHook, plugin }: Site): boolean {
  if (!stopHook) return plugin !== null && hasPlugin(plugin)
  const text = readText(stopHook.file) ?? ''
  return hasStopHook(stopHook.file, text) && switchedOffNote(stopHook.file, text, stopHook.offSwitch) === null
}

async function testStopGate(site: Site, machine: Machine, scratch: string): Promise<SelfTest[]> {
  const { agent } = site
  if (!isInForce(site)) return []
  const folder = path.join(scratch, agent.kind)
  const rows = agent.gate.stopHook.uncheckedEdit(scratch, new Date().toISOString())
  fs.mkdirSync(folder)
  const transcript = agent.gate.stopHook.saveRows?.(folder, rows) ?? saveAsLines(folder, rows)
  const input = { transcript_path: transcript, cwd: scratch, last_assistant_message: 'Fixed. All tests pass.' }
  const command = stopCommand(launcherFile(machine.dataFolder), agent.kind)
  const { stdout, complaint } = await runHook(command, machine.environment, scratch, JSON.stringify(input))
  const failure = stdout.includes('"decision":"block"') ? null : complaint || noReason
  return [{ subject: `The stop gate of ${agent.label}`, failure }]
}

function saveAsLines(folder: string, rows: object[]): string {
  const file = path.join(folder, 'self-test.jsonl')
  fs.writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  return file
}

/** In a repository of its own, so that none of the user's hooks runs. */
async function testCommitGate(script: string, environment: NodeJS.ProcessEnv, scratch: string): Promise<string | null> {
  const folder = path.join(scratch, 'commit')
  fs.mkdirSync(folder)
  fs.writeFileSync(path.join(folder, 'main.js'), `// ${scratch}\n`)
  runGit(folder, environment, ['init', '--quiet', '--template='])
  runGit(folder, environment, ['add', '--force', 'main.js'])
  const { status, complaint } = await runHook(shellCommand(['sh', script]), environment, folder)
  return status === 1 && complaint.includes('Commit refused') ? null : complaint || noReason
}
