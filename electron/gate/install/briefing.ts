/** Installs and finds the two hooks that tell an agent something: its sub-agents' verdicts, and its prompts after a compaction. */
import fs from 'node:fs'
import { type Briefing, briefings, type GateRequest } from '../../../shared/gate.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import { type AgentKind, agentKinds } from '../../../shared/vocabulary.ts'
import { returnsFolder, verdictScript, verdictScriptFile } from '../briefing/returns.ts'
import { type Edit, readText, writing } from './edits.ts'
import { launcherFile } from './launcher.ts'
import type { Site } from './machine.ts'
import type { Manifest } from './manifest.ts'
import { hasHook, type Hook, switchedOffNote } from './stop-hook.ts'

export type Chosen = Record<Briefing, boolean>

const descriptions: Record<Briefing, string> = {
  verdicts: 'A parent hears its sub-agent’s verdict',
  recall: 'Your instructions survive a compaction',
}

/** A choice that names no agent also holds for those that are found later. */
export function rememberChoices(request: Pick<GateRequest, 'kinds' | Briefing>, manifest: Manifest): void {
  const leftOut = new Set(manifest.leftOut)
  for (const kind of request.kinds ?? agentKinds)
    for (const briefing of briefings) {
      if (request[briefing] === false) leftOut.add(`${kind}/${briefing}`)
      if (request[briefing] === true) leftOut.delete(`${kind}/${briefing}`)
    }
  manifest.leftOut = [...leftOut]
}

export function chosenFor(kind: AgentKind, { leftOut }: Manifest): Chosen {
  return { verdicts: !leftOut.includes(`${kind}/verdicts`), recall: !leftOut.includes(`${kind}/recall`) }
}

/** Codex's trust in a hook covers its matcher and its time limit too, so a change to either has to be accepted anew. */
function hooksOf(briefing: Briefing, { agent }: Site, dataFolder: string): Hook[] {
  const [words, timeout] =
    briefing === 'verdicts'
      ? [['sh', verdictScriptFile(dataFolder, agent)], 10]
      : [[launcherFile(dataFolder), 'gate', 'recall', '--agent', agent.kind], 30]
  const command = `${shellCommand(words)} || true`
  return (agent.gate.briefing?.[briefing] ?? []).map((trigger) => ({ ...trigger, command, timeout }))
}

export function briefingHooks(site: Site, chosen: Chosen, dataFolder: string): Hook[] {
  return briefings.flatMap((briefing) => (chosen[briefing] ? hooksOf(briefing, site, dataFolder) : []))
}

export function verdictFiles({ agent }: Site, wanted: boolean, dataFolder: string): Edit[] {
  if (!agent.gate.briefing) return []
  const script = wanted ? verdictScript(dataFolder, agent) : null
  const edits = writing(verdictScriptFile(dataFolder, agent), script)
  const folder = returnsFolder(dataFolder, agent)
  return !wanted && fs.existsSync(folder) ? [...edits, { kind: 'clear', path: folder }] : edits
}

function takes({ agent, plugin }: Site, briefing: Briefing): boolean {
  return agent.gate.briefing !== undefined || plugin?.briefingFiles?.[briefing] !== undefined
}

export function chosenForAny(sites: Site[], manifest: Manifest): Chosen {
  const any = (briefing: Briefing): boolean =>
    sites.some((site) => takes(site, briefing) && chosenFor(site.agent.kind, manifest)[briefing])
  return { verdicts: any('verdicts'), recall: any('recall') }
}

/** A sentence for each, with the agents that get it and those that do not. */
export function briefingSummary(sites: Site[], manifest: Manifest): string[] {
  return briefings.flatMap((briefing) => {
    const able = sites.filter((site) => takes(site, briefing)).map(({ agent }) => agent)
    const labels = (wanted: boolean): string =>
      able.flatMap(({ kind, label }) => (chosenFor(kind, manifest)[briefing] === wanted ? label : [])).join(', ')
    const [on, off] = [labels(true), labels(false)]
    const parts = [
      on && `${on} (--no-${briefing} leaves it out)`,
      off && `left out for ${off} (--${briefing} adds it)`,
    ].filter(Boolean)
    return parts.length === 0 ? [] : `${descriptions[briefing]}: ${parts.join('; ')}.`
  })
}

/** Null where the agent has no route for it. */
export function hasBriefing(site: Site, briefing: Briefing, dataFolder: string): boolean | null {
  const { agent, stopHook, plugin } = site
  if (!takes(site, briefing)) return null
  if (!stopHook) return fs.existsSync(plugin?.briefingFiles?.[briefing] ?? '')
  const { file, offSwitch } = stopHook
  const text = readText(file) ?? ''
  return (
    switchedOffNote(file, text, offSwitch) === null &&
    hooksOf(briefing, site, dataFolder).every((hook) => hasHook(file, text, hook)) &&
    (briefing !== 'verdicts' || fs.existsSync(verdictScriptFile(dataFolder, agent)))
  )
}
