/** `vantage audit` */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { locateSessions, withWorkers } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { proofsIn } from '../fleet/proof-store.ts'
import { lineagesOf } from '../sessions/open.ts'
import { localFiles } from '../probe/local-files.ts'
import { loadConfig } from '../store/config-file.ts'
import { vantagePaths } from '../store/paths.ts'
import { type AuditFormat, piecesOf, type Rendered, renderReading } from './audit-render.ts'
import { summaryText } from './audit-summary.ts'
import { auditOnThreads } from './audit-threads.ts'
import { auditCache } from './history-cache.ts'
import { localFolders } from './history-folders.ts'
import { jsonText, print, warn } from './output.ts'
import { endProgress, withProgress } from './progress.ts'

export interface AuditOptions {
  machine?: string
  json?: boolean
  markdown?: boolean
  check?: boolean
  cache?: boolean
  all?: boolean
}

const batchLength = 16 * 1024

export async function audit(targets: string[], options: AuditOptions): Promise<void> {
  const format = options.json ? 'json' : options.markdown ? 'markdown' : 'text'
  const { machine } = options
  const names = machine === undefined ? targets.filter(isId) : targets
  const paths = targets.filter((target) => !names.includes(target))
  const results = paths.length > 0 ? await auditPaths(paths, format, options) : []
  if (names.length > 0) {
    const { auditMachine, auditNamed } = await import('./audit-named.ts')
    results.push(...(await (machine === undefined ? auditNamed(names, format) : auditMachine(machine, names, format))))
  }
  for (const warning of results.flatMap(({ warnings }) => warnings)) warn(warning)
  const sessions = results.flatMap((result) => result.sessions)
  if (sessions.length === 0) warn(`No agent sessions are in ${targets.join(', ')}.`)
  const faulty = sessions.filter((session) => session.faulty).length
  if (options.check && (faulty > 0 || sessions.length === 0)) process.exitCode = 1
  function* joined(start: string, between: string, end: string): Generator<string> {
    yield start
    for (const [index, { body }] of sessions.entries()) {
      if (index > 0) yield between
      yield* typeof body === 'string' ? [body] : piecesOf(body, format)
    }
    yield end
  }
  endProgress()
  if (format === 'json') await printJson(joined('{"sessions":[', ',', ']}\n'))
  else if (format === 'markdown') await printPieces(joined('', '\n', ''))
  else if (sessions.length > 1) {
    const folders = localFolders(loadConfig(vantagePaths().configFile)).flatMap((each) => each.folders)
    const isWatched = (source: string): boolean =>
      paths.length === 0 || folders.some((folder) => source.startsWith(`${folder}/`))
    const digests = sessions.flatMap(({ digest }) => digest ?? [])
    print(summaryText(digests, isWatched))
    const isBrief = !options.all && paths.some((each) => fs.statSync(each).isDirectory())
    if (isBrief) print('\nTo read one session: vantage audit ID, or its file\nTo read them all:    add --all')
    else await printPieces(joined('\n', '\n\n', '\n'))
  } else if (sessions.length > 0) await printPieces(joined('', '', '\n'))
}

/** A file or a folder of that name comes first. An id stands alone, or as `machine/kind/id`. */
function isId(target: string): boolean {
  const kinds = agents.map(({ kind }) => kind).join('|')
  return !fs.existsSync(target) && new RegExp(`^([^/]+/(${kinds})/)?[\\w:-]+$`).test(target)
}

async function printJson(pieces: Iterable<string>): Promise<void> {
  if (process.stdout.isTTY) print(jsonText(JSON.parse([...pieces].join('')), 2))
  else await printPieces(pieces)
}

/** Waits for a slow reader, so that the text is never held whole. */
async function printPieces(pieces: Iterable<string>): Promise<void> {
  const write = (text: string): Promise<unknown> => new Promise((resolve) => process.stdout.write(text, resolve))
  let batch = ''
  for (const piece of pieces) {
    batch += piece
    if (batch.length < batchLength) continue
    await write(batch)
    batch = ''
  }
  await write(batch)
}

async function auditPaths(paths: string[], format: AuditFormat, options: AuditOptions): Promise<Rendered[]> {
  for (const each of paths) {
    const stats = fs.statSync(each, { throwIfNoEntry: false })
    if (!stats) throw new Error(`${each} does not exist.`)
    if (!stats.isFile() && !stats.isDirectory())
      throw new Error(`${each} is neither a file nor a folder. Save it to a file first.`)
  }
  const { configFile, dataFolder } = vantagePaths()
  const config = loadConfig(configFile)
  const grounds = { checks: config.audit.checks, proofs: proofsIn(dataFolder, warn) }
  const files = withProgress(localFiles(os.homedir(), { blocking: true }))
  const full = paths.map((each) => path.resolve(each))
  const cache = options.cache === false ? null : auditCache(full, config, grounds)
  const { found, faults } = await locateSessions(agents, files, full, cache?.headings)
  for (const fault of faults) warn(fault)
  const lineages = lineagesOf(await withWorkers(found, files, cache?.headings))
  const known = lineages.map((lineage) => {
    const reading = cache?.get(lineage)
    return reading && renderReading(reading, format)
  })
  const unread = lineages.filter((_, place) => !known[place])
  const fresh = await auditOnThreads(unread, { grounds, format })
  cache?.finish(unread.map((lineage, place) => ({ lineage, reading: fresh[place]?.reading })))
  return known.flatMap((rendered) => rendered ?? fresh.shift() ?? [])
}
