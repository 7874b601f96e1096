/** Where Amplifier runs without the stop gate although it is installed. */
import fs from 'node:fs'
import path from 'node:path'
import { day } from '../../../../shared/duration.ts'
import { excerpt } from '../../../../shared/excerpt.ts'
import { parseObject, stringOf } from '../../../../shared/json.ts'
import { subagentName } from '../layout.ts'
import { appBundlesSetBy } from './settings.ts'

interface Gap {
  text: string
  fix: string
}

/** What has not been used for this long is not worth a warning. */
const recent = 14 * day

/** `folder` is Amplifier's, `ownFolder` the hook's, and `address` that of its bundle. */
export function gapsIn(folder: string, ownFolder: string, address: string): Gap[] {
  const projects = entriesOf(`${folder}/projects`).map((project) => {
    const sessions = entriesOf(`${project}/sessions`).filter((session) => isRecent(`${session}/events.jsonl`))
    return { project, sessions, cwd: workingFolderOf(sessions) }
  })
  const folders = new Set([process.cwd(), ...projects.flatMap(({ cwd }) => cwd ?? [])])
  const foremen = projects.filter(({ sessions }) => {
    const workers = sessions.filter((session) => /_worker-[\da-f]{8}$/.test(session))
    const latest = workers.sort((a, b) => changedAt(`${a}/events.jsonl`) - changedAt(`${b}/events.jsonl`)).at(-1)
    return latest !== undefined && !fs.existsSync(`${ownFolder}/gated-workers/${path.basename(latest)}`)
  })
  return [
    ...[...folders].flatMap((cwd) => replacedIn(cwd, address)),
    ...entriesOf(`${ownFolder}/unsteered`).filter(isRecent).map(unsteered),
    ...foremen.map(({ project, cwd }) => ({
      text: `The workers of Amplifier’s foreman in ${excerpt(cwd ?? path.basename(project))} ran with no stop gate, as they get no app bundles.`,
      fix: `Add “- bundle: ${address}” to the includes of their own bundle. Their claims are audited either way.`,
    })),
  ]
}

/** A project's list replaces the user's, and its local one replaces both. */
function replacedIn(cwd: string, address: string): Gap[] {
  for (const name of ['settings.local.yaml', 'settings.yaml']) {
    const file = path.join(cwd, '.amplifier', name)
    const bundles = appBundlesSetBy(file, textOf(file))
    if (bundles === null) continue
    if (bundles.includes(address)) return []
    const text = `Amplifier has no stop gate in ${excerpt(cwd)}, because "bundle.app" in .amplifier/${name} replaces yours.`
    return [
      { text, fix: `Copy that list to .amplifier/settings.local.yaml if it is not there, and add ${address} to it.` },
    ]
  }
  return []
}

/** `stop.py` leaves this file, named for the loop. */
function unsteered(file: string): Gap {
  return {
    text: `Amplifier’s ${excerpt(path.basename(file))} can’t be steered, so it ran with no stop gate in ${excerpt(textOf(file))}.`,
    fix:
      path.basename(file) === 'orchestrator-foreman'
        ? 'A foreman has a loop of its own. Its claims are still audited.'
        : 'The stock loop can be steered since July 2026: run `amplifier update`.',
  }
}

/** From a root, as a sub-agent's metadata can hold the provider's API key. */
function workingFolderOf(sessions: string[]): string | null {
  for (const session of sessions.filter((each) => subagentName(path.basename(each)) === null)) {
    const cwd = stringOf(parseObject(textOf(`${session}/metadata.json`))?.working_dir)
    if (cwd) return cwd
  }
  return null
}

/** What can't be read tells of no gap, and must not hide the others. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read()
  } catch {
    return fallback
  }
}

const entriesOf = (folder: string): string[] =>
  orElse(() => fs.readdirSync(folder), []).map((name) => `${folder}/${name}`)
const textOf = (file: string): string => orElse(() => fs.readFileSync(file, 'utf8'), '')
const changedAt = (file: string): number => orElse(() => fs.statSync(file).mtimeMs, 0)
const isRecent = (file: string): boolean => changedAt(file) > Date.now() - recent
