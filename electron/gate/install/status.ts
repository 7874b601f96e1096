/** Which agents and repositories are gated, read from their own files. */
import fs from 'node:fs'
import { messageOf } from '../../../shared/errors.ts'
import type { GateStatus } from '../../../shared/gate.ts'
import type { Storage } from '../../../shared/storage.ts'
import { lastRuns, stoppedSoFar } from '../journal.ts'
import { hasCommitHook } from './commit-hook.ts'
import { readText } from './edits.ts'
import { launcherFile } from './launcher.ts'
import { type Machine, recordedRepositories, type Site, sitesOn } from './plan.ts'
import { hasPassage } from './skill.ts'
import { hasStopHook, switchedOffNote } from './stop-hook.ts'

type AgentGates = GateStatus['agents'][number]

export function gateStatus(machine: Machine, storage: Storage): GateStatus {
  const canRun = fs.existsSync(launcherFile(machine.dataFolder))
  return {
    agents: sitesOn(machine)
      .filter(({ found, skill }) => found || fs.existsSync(skill))
      .map((site) => agentGates(site, lastRuns(storage).get(site.agent.kind), canRun)),
    repositories: recordedRepositories(machine)
      .filter((repository) => canRun && hasCommitHook(repository))
      .map(({ root }) => root),
    stopped: stoppedSoFar(storage),
  }
}

function agentGates({ agent, skill, stopHook }: Site, lastRanAt: number | null, canRun: boolean): AgentGates {
  const known = { kind: agent.kind, label: agent.label, lastRanAt, skill: false }
  try {
    known.skill = hasPassage(readText(skill))
    if (!stopHook) return { ...known, stopGate: 'unsupported', note: null }
    const text = readText(stopHook.file) ?? ''
    if (!hasStopHook(stopHook.file, text)) return { ...known, stopGate: 'absent', note: null }
    if (!canRun)
      return { ...known, stopGate: 'absent', note: 'Its hook names a file that is gone. Install the gates again.' }
    const off = switchedOffNote(stopHook.file, text, agent.gate.stopHook?.offSwitch)
    if (off !== null) return { ...known, stopGate: 'absent', note: off }
    // The hook of an earlier installation may have been trusted, which says nothing of this one.
    const hasRun = lastRanAt !== null && lastRanAt > fs.statSync(stopHook.file).mtimeMs
    return { ...known, stopGate: 'installed', note: hasRun ? null : (agent.gate.stopHook?.note ?? null) }
  } catch (error) {
    return { ...known, stopGate: stopHook ? 'absent' : 'unsupported', note: messageOf(error) }
  }
}
