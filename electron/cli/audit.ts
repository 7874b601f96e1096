/** `vantage audit` */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { SessionAudit } from '../../shared/audit.ts'
import type { Files } from '../../shared/observation.ts'
import { counted, obstacleWords } from '../../shared/wording.ts'
import { type Located, locateSessions } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { markdownOf } from '../audit/report/markdown.ts'
import { reportOf } from '../audit/report/report.ts'
import { auditLineage, lineagesOf } from '../engine/audit-files.ts'
import { localFiles } from '../probe/local-files.ts'
import { loadConfig } from '../store/config-file.ts'
import { vantagePaths } from '../store/paths.ts'
import { auditText, isFaulty } from './audit-text.ts'
import { print, warn } from './output.ts'
import { progressOf } from './progress.ts'
import { publicAudit } from './public-audit.ts'

export interface AuditOptions {
  machine?: string
  json?: boolean
  markdown?: boolean
  check?: boolean
}

export async function audit(targets: string[], options: AuditOptions): Promise<void> {
  const audits = await (options.machine === undefined ? auditPaths(targets) : auditMachine(options.machine, targets))
  if (audits.length === 0) warn(`No agent sessions are in ${targets.join(', ')}.`)
  const faulty = audits.filter(isFaulty).length
  if (options.json)
    print(JSON.stringify({ sessions: audits.map(publicAudit) }, null, process.stdout.isTTY ? 2 : undefined))
  else if (options.markdown) process.stdout.write(audits.map((each) => markdownOf(reportOf(each))).join('\n'))
  else if (audits.length > 0) {
    const total = audits.length > 1 ? [`${counted(audits.length, 'session')}, ${faulty} with findings.`] : []
    print([...audits.map(auditText), ...total].join('\n\n'))
  }
  if (options.check && faulty > 0) process.exitCode = 1
}

async function auditPaths(paths: string[]): Promise<SessionAudit[]> {
  for (const each of paths) {
    const stats = fs.statSync(each, { throwIfNoEntry: false })
    if (!stats) throw new Error(`${each} does not exist.`)
    if (!stats.isFile() && !stats.isDirectory())
      throw new Error(`${each} is neither a file nor a folder. Save it to a file first.`)
  }
  const { checks } = loadConfig(vantagePaths().configFile).audit
  const files = localFiles(os.homedir())
  const { found, faults } = await locateSessions(
    agents,
    files,
    paths.map((each) => path.resolve(each)),
  )
  for (const fault of faults) warn(fault)
  return auditAll(found, files, checks)
}

async function auditMachine(name: string, sessions: string[]): Promise<SessionAudit[]> {
  const [{ withOnePass }, { searchMachine }] = await Promise.all([
    import('../engine/one-pass.ts'),
    import('../engine/session-search.ts'),
  ])
  return withOnePass(
    process.env,
    async ({ fleet, config }) => {
      const { watch, obstacle } = fleet.member(name)
      if (obstacle)
        throw new Error(`${name} can’t be seen. ${obstacleWords[obstacle.reason]}: ${obstacle.detail}\n${obstacle.fix}`)
      if (!watch) throw new Error(`${name} can’t be watched.`)
      const found: Located[] = []
      for (const session of sessions) found.push(...(await searchMachine(name, watch, session)))
      return auditAll(found, watch.files, config.audit.checks)
    },
    name,
  )
}

async function auditAll(found: Located[], files: Files, checks: string[]): Promise<SessionAudit[]> {
  const sources = found.flatMap(({ root, children }) => [root, ...children])
  const progress = progressOf(sources.reduce((sum, { source }) => sum + source.file.size, 0))
  const onWarning = (text: string): void => {
    progress.clear()
    warn(text)
  }
  const audits: SessionAudit[] = []
  for (const lineage of lineagesOf(found))
    audits.push(...(await auditLineage(lineage, { files, checks, onBytes: (bytes) => progress.add(bytes), onWarning })))
  progress.clear()
  return audits
}
