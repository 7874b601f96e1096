/** Where on a machine the gates go. */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { Agent, HookFile } from '../../agents/agent.ts'
import type { Plugin } from '../../agents/plugin.ts'
import { agents } from '../../agents/registry.ts'
import { type Paths, vantagePaths } from '../../store/paths.ts'
import { mentionsVantage } from './edits.ts'
import { launcherFile } from './launcher.ts'
import type { Insertion } from './manifest.ts'
import { instructionsInsertion, launcherIn, rules, skillFile } from './skill.ts'
import { type Hook, stopHooks } from './stop-hook.ts'

export interface Machine extends Paths {
  home: string
  environment: NodeJS.ProcessEnv
}

/** Where one agent keeps what the gates add to. */
export interface Site {
  agent: Agent
  /** The agent has been run on this machine. */
  found: boolean
  skill: string
  stopHook: { file: string; hooks: Hook[]; offSwitch: HookFile['offSwitch'] } | null
  /** For an agent whose stop gate is code that it loads. */
  plugin: Plugin | null
  /** Goes in the same file, and runs a script that lies beside the launcher. */
  answerHook: { file: string; script: string; hook: Hook } | null
  instructions: Insertion | null
}

/** Programs differ in `XDG_DATA_HOME`, so gates that were installed under another are found by the path that they name. */
export function thisMachine(environment: NodeJS.ProcessEnv): Machine {
  const own = { ...vantagePaths(environment), home: environment.HOME || os.homedir(), environment }
  if (environment.VANTAGE_HOME || fs.existsSync(launcherFile(own.dataFolder))) return own
  const launcher = sitesOn(own)
    .flatMap(({ skill }) => (mentionsVantage(skill) && launcherIn(fs.readFileSync(skill, 'utf8'))) || [])
    .find((file) => file.endsWith('/vantage/gate/vantage') && fs.existsSync(file))
  if (launcher === undefined) return own
  return { ...own, ...vantagePaths({ ...environment, XDG_DATA_HOME: path.join(launcher, '../../..') }) }
}

export function sitesOn({ home, dataFolder, environment }: Machine): Site[] {
  const launcher = launcherFile(dataFolder)
  const variables = Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  )
  return agents.map((agent) => {
    const { kind, gate } = agent
    const hook = gate.stopHook
    const folder = path.resolve(agent.folder(home, variables))
    return {
      agent,
      found: fs.existsSync(folder),
      skill: skillFile(gate.skillFolder(home, folder)),
      stopHook:
        'file' in hook
          ? { file: hook.file(folder), hooks: stopHooks(hook, kind, launcher), offSwitch: hook.offSwitch }
          : null,
      plugin:
        'plugin' in hook
          ? hook.plugin({ home, folder, environment: variables, launcher, guidance: rules(launcher) })
          : null,
      answerHook: answerHookOf(agent, `${launcher}-answer-${kind}`),
      instructions: gate.instructions ? instructionsInsertion(gate.instructions(folder), launcher) : null,
    }
  })
}

function answerHookOf({ acting }: Agent, file: string): Site['answerHook'] {
  if (!acting.answerHook) return null
  const { event, timeoutSeconds: timeout, script } = acting.answerHook
  return { file, script, hook: { event, timeout, command: `${shellCommand(['sh', file])} || true` } }
}
