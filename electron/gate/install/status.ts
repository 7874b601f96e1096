/** Which agents and repositories are gated, read from their own files, and whether the gates can run. */
import fs from 'node:fs'
import { messageOf } from '../../../shared/errors.ts'
import { briefings, type GateStatus, type LetThrough } from '../../../shared/gate.ts'
import { recoveriesIn } from '../../store/recovery/recover.ts'
import { openStoreAsIs } from '../../store/store.ts'
import { lastRuns, passedSelfTests, stoppedSoFar } from '../journal.ts'
import { briefingFaults, letThroughSoFar } from '../let-through.ts'
import { gateScript } from '../repository.ts'
import { gateSettings } from '../settings.ts'
import { hasBriefing } from './briefing.ts'
import { type Clone, clonesOf } from './clones.ts'
import { renamedHooks, whyUngated } from './commit-hook.ts'
import { readText } from './edits.ts'
import { askLauncher, isLater } from './installed-command.ts'
import { spareFile } from './launcher.ts'
import { type Machine, type Site, sitesOn } from './machine.ts'
import { hashOf, readManifest } from './manifest.ts'
import { answersByPlugin, hasPlugin, pluginFault } from './plugin.ts'
import { hasPassage } from './skill.ts'
import { hasAnswerHook, hasStopHook, switchedOffNote } from './stop-hook.ts'
import { untrustedWarnings } from './trust.ts'

type AgentGates = GateStatus['agents'][number]

interface Journal {
  lastRuns: Map<string, number>
  selfTests: Map<string, number>
  stopped: GateStatus['stopped']
  /** Why the stop gate can't use its config or database. */
  fault: string | null
  /** Why the database takes no writes. */
  unsaved: string[]
}

/** `cliFile` is what an install would put there, if the caller could install. */
export async function gateStatus(machine: Machine, cliFile?: string): Promise<GateStatus> {
  const [launcher, journal] = await Promise.all([askLauncher(machine), readJournal(machine)])
  const letThrough = letThroughSoFar(machine.logFile)
  const lastFailure = (gate: LetThrough['gate'], key: string): string | null => {
    const last = letThrough.find((each) => each.gate === gate && (each.kind ?? key) === key)
    const since = Math.max(journal.lastRuns.get(key) ?? 0, journal.selfTests.get(key) ?? 0)
    return last && last.at >= since ? `Its last run failed: ${last.reason}` : null
  }
  const manifest = readManifest(machine.dataFolder)
  const clones = clonesOf(manifest, machine).filter(({ commonFolder }) => fs.existsSync(gateScript(commonFolder)))
  const trees = clones.flatMap(({ worktrees, named }) =>
    worktrees.map((tree) => {
      const isNamed = named.some(({ root }) => root === tree.root)
      const fault = isNamed ? (launcher.fault ?? lastFailure('commit', 'commit')) : null
      return { root: tree.root, isNamed, reason: whyUngated(tree) ?? fault }
    }),
  )
  const cli = cliFile === undefined ? null : readText(cliFile)
  const spare = readText(spareFile(machine.dataFolder))
  const isCurrent = cli === null || spare === null || (spare === cli && manifest.installedBy === hashOf(cli))
  return {
    agents: sitesOn(machine)
      .filter(({ found, skill }) => found || fs.existsSync(skill))
      .map((site) => {
        const { kind } = site.agent
        const fault = launcher.fault ?? journal.fault ?? lastFailure('stop', kind)
        return agentGates(site, journal.lastRuns.get(kind) ?? null, fault, machine.dataFolder)
      }),
    repositories: trees.filter(({ isNamed, reason }) => isNamed && reason === null).map(({ root }) => root),
    ungated: trees.flatMap(({ root, reason }) => (reason === null ? [] : { root, reason })),
    stopped: journal.stopped,
    letThrough,
    version: launcher.version,
    outdated: !isCurrent && !isLater(launcher.version),
    warnings: [
      ...warningsOf(machine, clones, journal),
      ...sitesOn(machine).flatMap((site) => [...gapsAt(site), ...untrustedWarnings(site)]),
    ],
  }
}

async function readJournal({ dataFolder, configFile }: Machine): Promise<Journal> {
  const journal: Journal = { lastRuns: new Map(), selfTests: new Map(), stopped: [], fault: null, unsaved: [] }
  // Looking must not make a data folder on a machine that has none.
  if (!fs.existsSync(dataFolder)) return journal
  try {
    const store = openStoreAsIs(dataFolder)
    try {
      journal.lastRuns = lastRuns(store).all()
      journal.selfTests = passedSelfTests(store).all()
      journal.stopped = stoppedSoFar(store)
      await gateSettings(configFile, store)
      journal.unsaved = store.problems().flatMap(({ kind, text }) => (kind === 'storage' ? text : []))
    } finally {
      store.close()
    }
  } catch (error) {
    journal.fault = messageOf(error)
  }
  return journal
}

function agentGates(site: Site, lastRanAt: number | null, fault: string | null, dataFolder: string): AgentGates {
  const { agent, skill, stopHook, answerHook, plugin } = site
  const known: Omit<AgentGates, 'stopGate' | 'note'> = {
    kind: agent.kind,
    label: agent.label,
    lastRanAt,
    uncovered: agent.gate.stopHook.uncovered,
    skill: false,
    answers: answerHook ? false : null,
  }
  try {
    known.skill = hasPassage(readText(skill))
    for (const briefing of briefings) known[briefing] = hasBriefing(site, briefing, dataFolder)
    if (plugin) {
      known.answers = answersByPlugin(plugin)
      if (!hasPlugin(plugin)) return { ...known, stopGate: 'absent', note: null }
      const failure = pluginFault(plugin) ?? fault
      if (failure !== null) return { ...known, stopGate: 'failing', note: failure }
      return { ...known, stopGate: 'installed', note: lastRanAt === null ? agent.gate.stopHook.note : null }
    }
    if (!stopHook) return { ...known, stopGate: 'absent', note: null }
    const text = readText(stopHook.file) ?? ''
    if (answerHook) known.answers = hasAnswerHook(stopHook.file, text) && fs.existsSync(answerHook.file)
    if (!hasStopHook(stopHook.file, text)) return { ...known, stopGate: 'absent', note: null }
    const off = switchedOffNote(stopHook.file, text, stopHook.offSwitch)
    if (off !== null) return { ...known, stopGate: 'absent', note: off }
    if (fault !== null) return { ...known, stopGate: 'failing', note: fault }
    // The hook of an earlier installation may have been trusted, which says nothing of this one.
    const hasRun = lastRanAt !== null && lastRanAt > fs.statSync(stopHook.file).mtimeMs
    return { ...known, stopGate: 'installed', note: hasRun ? null : agent.gate.stopHook.note }
  } catch (error) {
    return { ...known, stopGate: 'absent', note: messageOf(error) }
  }
}

function gapsAt({ plugin }: Site): GateStatus['warnings'] {
  try {
    return plugin?.gaps && hasPlugin(plugin) ? plugin.gaps() : []
  } catch {
    // Settings that can't be read are reported beside their agent.
    return []
  }
}

function warningsOf({ dataFolder, logFile }: Machine, clones: Clone[], { unsaved }: Journal): GateStatus['warnings'] {
  return [
    ...unsaved.map((text) => ({ text, fix: 'Until then the stop gate blocks only once a turn, and records nothing.' })),
    ...briefingFaults(logFile, Date.now()).map((text) => ({ text, fix: 'The agent went on without being told.' })),
    ...recoveriesIn(dataFolder).map(({ text }) => ({ text, fix: 'Delete that file once you no longer need it.' })),
    ...clones.flatMap(renamedHooks).map((file) => ({
      text: `Your own hook was renamed ${file}, and may not work under that name.`,
      fix: 'Run `vantage gate install` to put it back.',
    })),
  ]
}
