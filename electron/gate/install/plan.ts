/** Works out what installing or removing the gates would change, and then changes it. */
import fs from 'node:fs'
import path from 'node:path'
import type { GateChange } from '../../../shared/gate.ts'
import type { AgentKind } from '../../../shared/vocabulary.ts'
import type { Agent } from '../../agents/agent.ts'
import { agents } from '../../agents/registry.ts'
import { makePrivateFolder, privateFileMode } from '../../store/paths.ts'
import { findRepository, type Repository } from '../repository.ts'
import { addingCommitHook, hasCommitHook, hookFile, removingCommitHook } from './commit-hook.ts'
import { changeOf, type Edit, makeEdit, missingFolders, readText, requireWritable, writing } from './edits.ts'
import { addingLauncher, type Cli, launcherFile, removingLauncher } from './launcher.ts'
import { inserting, type Insertion, type Manifest, manifestFile, readManifest, removing } from './manifest.ts'
import { hasPassage, instructionsInsertion, skillFile, skillText } from './skill.ts'
import { stopHookInsertion, switchedOffNote } from './stop-hook.ts'

export interface Machine {
  home: string
  dataFolder: string
  environment: NodeJS.ProcessEnv
}

/** Where one agent keeps what the gates add to. */
export interface Site {
  agent: Agent
  /** The agent has been run on this machine. */
  found: boolean
  skill: string
  stopHook: Insertion | null
  instructions: Insertion | null
}

/** Null for `kinds` means every agent: on installing, every one that is found. */
interface Targets {
  kinds: AgentKind[] | null
  repositories: Repository[]
}

export interface Plan {
  edits: Edit[]
  manifest: Manifest
  /** What the user must still do. */
  notes: string[]
}

export function sitesOn({ home, dataFolder, environment }: Machine): Site[] {
  const launcher = launcherFile(dataFolder)
  const variables = Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  )
  return agents.map((agent) => {
    const { kind, gate } = agent
    const folder = path.resolve(agent.folder(home, variables))
    return {
      agent,
      found: fs.existsSync(folder),
      skill: skillFile(gate.skillFolder(home, folder)),
      stopHook: gate.stopHook
        ? stopHookInsertion(gate.stopHook.file(folder), gate.stopHook.events, kind, launcher)
        : null,
      instructions: gate.instructions ? instructionsInsertion(gate.instructions(folder), launcher) : null,
    }
  })
}

/** Those that were given the commit gate and are still there. */
export function recordedRepositories({ dataFolder, environment }: Machine): Repository[] {
  return readManifest(dataFolder).repositories.flatMap(
    (root) => (fs.existsSync(root) && findRepository(root, environment)) || [],
  )
}

export interface Request {
  action: 'install' | 'uninstall'
  kinds?: AgentKind[]
  /** Named by the user. */
  repository?: Repository
  /** The one that the user is in, which counts where none is named. */
  current?: Repository | null
}

/** Uninstalling removes what is named, or everything if nothing is. */
export function planGates(machine: Machine, { action, kinds, repository, current }: Request, cli: Cli): Plan {
  const [named, around] = [repository ? [repository] : [], current ? [current] : []]
  if (action === 'install')
    return planInstall(machine, { kinds: kinds ?? null, repositories: repository ? named : around }, cli)
  if (kinds || repository) return planUninstall(machine, { kinds: kinds ?? [], repositories: named })
  return planUninstall(machine, { kinds: null, repositories: [...around, ...recordedRepositories(machine)] })
}

/** The user's own files come first, and Vantage's last. */
export function changesOf({ edits }: Plan, { dataFolder }: Machine): GateChange[] {
  const rank = ({ path: file, action }: GateChange): number =>
    file.startsWith(launcherFile(dataFolder)) ? 2 : action === 'change' ? 0 : 1
  return edits.map(changeOf).sort((a, b) => rank(a) - rank(b))
}

function planInstall(machine: Machine, { kinds, repositories }: Targets, cli: Cli): Plan {
  const manifest = readManifest(machine.dataFolder)
  const launcher = launcherFile(machine.dataFolder)
  const sites = sitesOn(machine).filter(({ agent, found }) => kinds?.includes(agent.kind) ?? found)
  if (sites.length === 0 && repositories.length === 0)
    throw new Error('No agent has been run on this machine, and no repository was named. There is nothing to gate.')
  const edits = addingLauncher(machine.dataFolder, cli, machine.environment)
  const notes: string[] = []
  for (const { agent, skill, stopHook, instructions } of sites) {
    const hookEdits = stopHook ? inserting(stopHook, manifest) : []
    if (hookEdits.length > 0 && agent.gate.stopHook?.note) notes.push(agent.gate.stopHook.note)
    const off = stopHook && switchedOffNote(stopHook.file, readText(stopHook.file), agent.gate.stopHook?.offSwitch)
    if (off) notes.push(off)
    edits.push(...hookEdits, ...(instructions ? inserting(instructions, manifest) : []))
    if (!fs.existsSync(skill) || hasPassage(readText(skill))) edits.push(...writing(skill, skillText(launcher)))
    else notes.push(`${skill} is your own, and is left as it is.`)
  }
  for (const repository of repositories) edits.push(...addingCommitHook(repository, launcher, manifest))
  manifest.repositories = [...new Set([...manifest.repositories, ...repositories.map(({ root }) => root)])]
  return { edits: onceEach(edits), manifest, notes }
}

function planUninstall(machine: Machine, { kinds, repositories }: Targets): Plan {
  const manifest = readManifest(machine.dataFolder)
  const edits: Edit[] = []
  let skillsStay = false
  for (const { agent, skill, stopHook, instructions } of sitesOn(machine)) {
    const hasSkill = hasPassage(readText(skill))
    if (kinds && !kinds.includes(agent.kind)) {
      skillsStay ||= hasSkill
      continue
    }
    for (const insertion of [stopHook, instructions])
      if (insertion && mentionsVantage(insertion.file)) edits.push(...removing(insertion, manifest))
    if (hasSkill) edits.push(...writing(skill, null))
  }
  const leaving = new Map(repositories.map((repository) => [repository.commonFolder, repository]))
  const staying = recordedRepositories(machine).filter((each) => !leaving.has(each.commonFolder) && hasCommitHook(each))
  for (const repository of leaving.values()) {
    const shared = staying.some((other) => hookFile(other) === hookFile(repository))
    edits.push(...removingCommitHook(repository, shared, manifest))
  }
  manifest.repositories = staying.map(({ root }) => root)
  if (!skillsStay && staying.length === 0 && !hasHookLeft(manifest, kinds))
    edits.push(...removingLauncher(machine.dataFolder))
  return { edits: onceEach(edits), manifest, notes: [] }
}

function hasHookLeft({ undo }: Manifest, kinds: AgentKind[] | null): boolean {
  return kinds !== null && Object.keys(undo).length > 0
}

/** A broken file that never had a gate must not stand in the way of removing the others. */
function mentionsVantage(file: string): boolean {
  return fs.existsSync(file) && fs.readFileSync(file).includes('vantage')
}

/** Repositories can share a hook, and agents a skill folder. */
function onceEach(edits: Edit[]): Edit[] {
  return edits.filter(
    (edit, index) => edits.findIndex(({ kind, path: file }) => kind === edit.kind && file === edit.path) === index,
  )
}

export function applyPlan({ edits, manifest }: Plan, dataFolder: string): void {
  for (const edit of edits)
    if (edit.kind === 'write' && edit.before !== null && readText(edit.path) !== edit.before)
      throw new Error(`${edit.path} has changed meanwhile. Nothing was changed: try again.`)
  requireWritable(edits)
  makePrivateFolder(dataFolder)
  const file = manifestFile(dataFolder)
  const folders = [
    ...new Set([...manifest.folders, ...[file, ...edits.map((edit) => edit.path)].flatMap(missingFolders)]),
  ]
  const save = (after: string | null): void =>
    makeEdit({ kind: 'write', path: file, before: null, after, mode: privateFileMode })
  save(JSON.stringify({ ...manifest, folders }))
  for (const edit of edits) makeEdit(edit)
  if (!fs.existsSync(launcherFile(dataFolder))) save(null)
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
}
