/** `vantage audit` */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { SessionAudit } from '../../shared/audit.ts'
import { locateSessions } from '../agents/locate.ts'
import { agents } from '../agents/registry.ts'
import { auditFamily } from '../engine/audit-files.ts'
import { localFiles } from '../probe/local-files.ts'
import { loadConfig } from '../store/config-file.ts'
import { vantagePaths } from '../store/paths.ts'
import { print, warn } from './output.ts'
import { progressOf } from './progress.ts'
import { publicAudit } from './public-audit.ts'

export async function audit(paths: string[]): Promise<void> {
  const missing = paths.find((each) => !fs.existsSync(each))
  if (missing !== undefined) throw new Error(`${missing} does not exist.`)
  const config = loadConfig(vantagePaths().configFile)
  const files = localFiles(os.homedir())
  const { found, faults } = await locateSessions(
    agents,
    files,
    paths.map((each) => path.resolve(each)),
  )
  for (const fault of faults) warn(fault)
  const sources = found.flatMap(({ root, children }) => [root, ...children])
  const progress = progressOf(sources.reduce((sum, { source }) => sum + source.file.size, 0))
  const audits: SessionAudit[] = []
  for (const family of found) {
    audits.push(
      await auditFamily(family, {
        files,
        checks: config.audit.checks,
        onBytes: (bytes) => progress.add(bytes),
        onWarning: warn,
      }),
    )
  }
  progress.clear()
  print(JSON.stringify({ sessions: audits.map(publicAudit) }))
}
