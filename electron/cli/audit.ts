/** `vantage audit` */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { counted, obstacleWords } from '../../shared/wording.ts'
import { type Located, locateSessions, withWorkers } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { proofsIn } from '../fleet/proof-store.ts'
import { lineagesOf } from '../sessions/open.ts'
import { localFiles } from '../probe/local-files.ts'
import { loadConfig } from '../store/config-file.ts'
import { vantagePaths } from '../store/paths.ts'
import { type AuditFormat, bytesOf, piecesOf, type Rendered, renderLineage, renderReading } from './audit-render.ts'
import { auditOnThreads } from './audit-threads.ts'
import { auditCache } from './history-cache.ts'
import { jsonText, print, warn } from './output.ts'
import { endProgress, showAudited, withProgress } from './progress.ts'

export interface AuditOptions {
  machine?: string
  json?: boolean
  markdown?: boolean
  check?: boolean
  cache?: boolean
}

const batchLength = 16 * 1024

export async function audit(targets: string[], options: AuditOptions): Promise<void> {
  const format = options.json ? 'json' : options.markdown ? 'markdown' : 'text'
  const { machine } = options
  const results = await (machine === undefined
    ? auditPaths(targets, format, options)
    : auditMachine(machine, targets, format))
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
  else if (sessions.length > 0) {
    const total = sessions.length > 1 ? `\n\n${counted(sessions.length, 'session')}, ${faulty} with findings.` : ''
    await printPieces(joined('', '\n\n', `${total}\n`))
  }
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

async function auditMachine(name: string, sessions: string[], format: AuditFormat): Promise<Rendered[]> {
  const [{ withOnePass }, { searchMachine }] = await Promise.all([
    import('../engine/one-pass.ts'),
    import('../fleet/session-search.ts'),
  ])
  return withOnePass(
    process.env,
    async ({ fleet, config, saved }) => {
      const { watch, obstacle } = fleet.member(name)
      if (obstacle)
        throw new Error(`${name} can’t be seen. ${obstacleWords[obstacle.reason]}: ${obstacle.detail}\n${obstacle.fix}`)
      if (!watch) throw new Error(`${name} can’t be watched.`)
      const named: Located[] = []
      for (const session of sessions) named.push(...(await searchMachine(name, watch, session)))
      const found = await withWorkers(named, watch.files)
      const total = bytesOf(found)
      let read = 0
      const run = {
        files: watch.files,
        checks: config.audit.checks,
        proofs: saved.proofs.all,
        onPiece: (count: number) => showAudited((read += count), total),
      }
      const results: Rendered[] = []
      for (const lineage of lineagesOf(found)) results.push(await renderLineage(lineage, format, run))
      return results
    },
    name,
  )
}
