/** Works out what installing or removing the gates would change, and then changes it. */
import fs from 'node:fs'
import path from 'node:path'
import type { GateChange, GateRequest } from '../../../shared/gate.ts'
import { makePrivateFolder, privateFileMode } from '../../store/paths.ts'
import { gateScript, type Repository } from '../repository.ts'
import {
  briefingHooks,
  briefingSummary,
  type Chosen,
  chosenFor,
  chosenForAny,
  rememberChoices,
  verdictFiles,
} from './briefing.ts'
import { type Clone, clonesOf } from './clones.ts'
import { addingCommitHook, hookFoldersOf, isCommitHook, removingGateFiles, removingHooksIn } from './commit-hook.ts'
import {
  changeOf,
  type Edit,
  endOfLinks,
  makeEdit,
  mentionsVantage,
  missingFolders,
  readText,
  requireWritable,
  writing,
} from './edits.ts'
import { addingLauncher, type Cli, launcherFile, removingLauncher } from './launcher.ts'
import { type Machine, type Site, sitesOn } from './machine.ts'
import { hashOf, inserting, type Manifest, manifestFile, readManifest, removing } from './manifest.ts'
import { addingPlugin, hasPlugin, removingPlugin } from './plugin.ts'
import { hasPassage, skillLeftBy, skillText, withoutPassage } from './skill.ts'
import { hasAnswerHook, hookInsertion, switchedOffNote, withoutHooks } from './stop-hook.ts'
import { displacedNotes } from './trust.ts'

export interface Plan {
  edits: Edit[]
  manifest: Manifest
  /** What the user must still do. */
  notes: string[]
  briefings: string[]
  chosen: Chosen
}

export interface Request extends Omit<GateRequest, 'repository'> {
  /** Named by the user. */
  repository?: Repository
  /** The one that the user is in, which counts where none is named. */
  current?: Repository | null
}

/** Uninstalling removes what is named, or everything if nothing is. */
export function planGates(machine: Machine, request: Request, cli: Cli): Plan {
  const manifest = readManifest(machine.dataFolder)
  const notes: string[] = []
  const edits =
    request.action === 'install'
      ? installing(machine, request, cli, { manifest, notes })
      : uninstalling(machine, request, manifest)
  // Repositories can share a hook, and agents a skill folder.
  const once = edits.filter(
    (edit, index) => edits.findIndex(({ kind, path: file }) => kind === edit.kind && file === edit.path) === index,
  )
  notes.push(...sitesOn(machine).flatMap((site) => displacedNotes(site, once)))
  const sites = request.action === 'install' ? askedSites(machine, request) : []
  return {
    edits: once,
    manifest,
    notes,
    briefings: briefingSummary(sites, manifest),
    chosen: chosenForAny(sites, manifest),
  }
}

function askedSites(machine: Machine, { kinds }: Request): Site[] {
  return sitesOn(machine).filter(({ agent, found }) => kinds?.includes(agent.kind) ?? found)
}

/** The user's own files come first, and Vantage's last. */
export function changesOf({ edits }: Plan, { dataFolder }: Machine): GateChange[] {
  const rank = ({ path: file, action }: GateChange): number =>
    file.startsWith(launcherFile(dataFolder)) || path.dirname(file) === dataFolder ? 2 : action === 'change' ? 0 : 1
  return edits.map(changeOf).sort((a, b) => rank(a) - rank(b))
}

function isGated({ commonFolder }: Clone): boolean {
  return fs.existsSync(gateScript(commonFolder))
}

function record(manifest: Manifest, clones: Clone[]): void {
  manifest.clones = clones.map(({ commonFolder }) => commonFolder)
  manifest.repositories = clones.flatMap(({ named }) => named.map(({ root }) => root))
}

function installing(
  machine: Machine,
  request: Request,
  cli: Cli,
  { manifest, notes }: Pick<Plan, 'manifest' | 'notes'>,
): Edit[] {
  const launcher = launcherFile(machine.dataFolder)
  const sites = askedSites(machine, request)
  const asked = request.repository ?? request.current
  const isAsked = (clone: Clone): boolean => clone.commonFolder === asked?.commonFolder
  const clones = clonesOf(manifest, machine, asked ? [asked] : []).filter((clone) => isAsked(clone) || isGated(clone))
  if (sites.length === 0 && clones.length === 0)
    throw new Error('No agent has been run on this machine, and no repository was named. There is nothing to gate.')
  rememberChoices(request, manifest)
  const edits = addingLauncher(machine.dataFolder, cli, machine.environment)
  for (const site of sites) {
    const { agent, skill, stopHook, plugin, instructions } = site
    const drawback = plugin?.drawback?.()
    const isLeftOut = plugin && drawback && !request.kinds && !hasPlugin(plugin)
    if (drawback)
      notes.push(isLeftOut ? `${drawback} Its stop gate is left out: \`--agent ${agent.kind}\` adds it.` : drawback)
    const hookEdits = isLeftOut ? [] : addingHooks(site, request.answers, manifest, machine.dataFolder)
    if (hookEdits.length > 0 && agent.gate.stopHook.note) notes.push(agent.gate.stopHook.note)
    const off = stopHook && switchedOffNote(stopHook.file, readText(stopHook.file), stopHook.offSwitch)
    if (off) notes.push(off)
    edits.push(...hookEdits, ...(instructions ? inserting(instructions, manifest) : []))
    if (!fs.existsSync(skill) || hasPassage(readText(skill)))
      edits.push(...writing(skill, skillText(launcher, readText(skill))))
    else notes.push(`${skill} is your own, and is left as it is.`)
  }
  // Repositories that were gated earlier are brought up to date too, but can't stand in the way.
  for (const clone of clones) {
    try {
      edits.push(...addingCommitHook(clone, launcher, manifest))
    } catch (error) {
      if (isAsked(clone)) throw error
      notes.push(`${clone.named[0]?.root ?? clone.commonFolder} is left as it is. Install there to see why.`)
    }
  }
  record(manifest, clones)
  manifest.installedBy = hashOf(fs.readFileSync(cli.file, 'utf8'))
  return edits
}

function addingHooks(site: Site, answers: boolean | undefined, manifest: Manifest, dataFolder: string): Edit[] {
  const { agent, stopHook, answerHook, plugin } = site
  const chosen = chosenFor(agent.kind, manifest)
  if (plugin) return addingPlugin(plugin, answers, chosen, manifest)
  if (!stopHook) return []
  const { file } = stopHook
  const hooks = [...stopHook.hooks, ...briefingHooks(site, chosen, dataFolder)]
  const wanted = (answers ?? hasAnswerHook(file, readText(file) ?? '')) ? answerHook : null
  return [
    ...inserting(hookInsertion(file, wanted ? [...hooks, wanted.hook] : hooks), manifest),
    ...(answerHook ? writing(answerHook.file, wanted?.script ?? null) : []),
    ...verdictFiles(site, chosen.verdicts, dataFolder),
  ]
}

function uninstalling(machine: Machine, { kinds, repository, current }: Request, manifest: Manifest): Edit[] {
  const everything = !kinds && !repository
  const edits: Edit[] = []
  let skillsStay = false
  for (const site of sitesOn(machine)) {
    const { agent, skill, stopHook, answerHook, plugin, instructions } = site
    const hasSkill = hasPassage(readText(skill))
    if (!everything && !kinds?.includes(agent.kind)) {
      skillsStay ||= hasSkill
      continue
    }
    // A broken file that never had a gate must not stand in the way of removing the others.
    for (const insertion of [stopHook && hookInsertion(stopHook.file, []), instructions])
      if (insertion && mentionsVantage(insertion.file)) edits.push(...removing(insertion, manifest))
    if (plugin) edits.push(...removingPlugin(plugin, manifest))
    if (answerHook) edits.push(...writing(answerHook.file, null))
    edits.push(...verdictFiles(site, false, machine.dataFolder))
    if (hasSkill) edits.push(...writing(skill, skillLeftBy(readText(skill) ?? '')))
  }

  const asked = repository ?? current
  const clones = clonesOf(manifest, machine, asked ? [asked] : [])
  const leaving = clones.filter(({ commonFolder }) => everything || commonFolder === repository?.commonFolder)
  const staying = clones.filter((clone) => !leaving.includes(clone) && isGated(clone))
  const kept = new Set(staying.flatMap((clone) => hookFoldersOf(clone, manifest)))
  for (const folder of new Set(leaving.flatMap((clone) => hookFoldersOf(clone, manifest))))
    if (!kept.has(folder)) edits.push(...removingHooksIn(folder, manifest))
  for (const clone of leaving) edits.push(...removingGateFiles(clone, manifest))
  record(manifest, staying)

  if (everything) edits.push(...removingTheRest(manifest))
  const hooksStay = Object.keys(manifest.undo).some(mentionsVantage)
  if (everything || !(skillsStay || hooksStay || staying.length > 0))
    edits.push(...removingLauncher(machine.dataFolder))
  return edits
}

/** What was installed where nothing points any more, as when an agent's folder or `core.hooksPath` has changed. */
function removingTheRest(manifest: Manifest): Edit[] {
  const inserted = Object.keys(manifest.undo).filter(mentionsVantage)
  const skills = manifest.folders.map((folder) => path.join(folder, 'SKILL.md')).filter(mentionsVantage)
  return [
    ...inserted.flatMap((file) => {
      if (isCommitHook(file)) return removingHooksIn(path.dirname(file), manifest)
      const remove = (text: string): string =>
        file.endsWith('.json') ? withoutHooks(file, text) : withoutPassage(text)
      return removing({ file, remove }, manifest)
    }),
    ...skills.flatMap((skill) =>
      hasPassage(readText(skill)) ? writing(skill, skillLeftBy(readText(skill) ?? '')) : [],
    ),
  ]
}

export function applyPlan({ edits, manifest }: Plan, dataFolder: string): void {
  for (const edit of edits)
    if (edit.kind === 'write' && edit.before !== null && readText(edit.path) !== edit.before)
      throw new Error(`${edit.path} has changed meanwhile. Nothing was changed: try again.`)
  requireWritable(edits)
  makePrivateFolder(dataFolder)
  const file = manifestFile(dataFolder)
  const written = [file, ...edits.map((edit) => endOfLinks(edit.path))]
  const folders = [...new Set([...manifest.folders, ...written.flatMap(missingFolders)])]
  const save = (after: string | null): void =>
    makeEdit({ kind: 'write', path: file, before: null, after, mode: privateFileMode })
  save(JSON.stringify({ ...manifest, folders }))
  for (const edit of edits) makeEdit(edit)
  if (!fs.existsSync(launcherFile(dataFolder))) save(null)
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && fs.readdirSync(folder).length === 0)
      fs.rmdirSync(folder)
}
