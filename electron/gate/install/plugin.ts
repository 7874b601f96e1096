/** Installs, finds and removes the plugin that an agent declares. */
import fs from 'node:fs'
import path from 'node:path'
import type { Plugin } from '../../agents/plugin.ts'
import type { Chosen } from './briefing.ts'
import { type Edit, mentionsVantage, readText, writing } from './edits.ts'
import { inserting, type Manifest, removing } from './manifest.ts'

const summaryOf = (file: string): string => `${path.basename(file)} is part of Vantage’s plugin for this agent.`

function filesOf(plugin: Plugin): string[] {
  return Object.keys(plugin.files({ answers: true, verdicts: true, recall: true }))
}

export function answersByPlugin({ answerFile }: Plugin): boolean | null {
  return answerFile === undefined ? null : fs.existsSync(answerFile)
}

export function addingPlugin(plugin: Plugin, answers: boolean | undefined, chosen: Chosen, manifest: Manifest): Edit[] {
  const files = plugin.files({ ...chosen, answers: answers ?? answersByPlugin(plugin) ?? false })
  return [
    ...Object.entries(files).flatMap(([file, text]) => writing(file, text, { summary: summaryOf(file) })),
    ...(plugin.entry ? inserting(plugin.entry, manifest) : []),
  ]
}

export function removingPlugin(plugin: Plugin, manifest: Manifest): Edit[] {
  const { entry, ownFolder } = plugin
  const edits = entry && mentionsVantage(entry.file) ? removing(entry, manifest) : []
  if (ownFolder === undefined)
    return [...edits, ...filesOf(plugin).flatMap((file) => writing(file, null, { summary: summaryOf(file) }))]
  return fs.existsSync(ownFolder) ? [...edits, { kind: 'clear', path: ownFolder }] : edits
}

/** Whether the agent is set to load it. */
export function hasPlugin(plugin: Plugin): boolean {
  const { entry } = plugin
  return entry ? entry.isIn(readText(entry.file) ?? '') : filesOf(plugin).some((file) => fs.existsSync(file))
}

/** Why a plugin that the agent is set to load can't run, or null. */
export function pluginFault(plugin: Plugin): string | null {
  const needed = Object.entries(plugin.files({ answers: false, verdicts: false, recall: false }))
  const [gone] = needed.find(([file, text]) => text !== null && !fs.existsSync(file)) ?? []
  return gone === undefined ? null : `${gone} is gone. Install the gates again.`
}
