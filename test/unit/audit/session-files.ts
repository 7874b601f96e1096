import { localFiles } from '../../../electron/probe/local-files.ts'
import { ledgersOf, loadSessions } from '../../../electron/sessions/open.ts'

/** The ledgers of each root session at or below a path. */
export async function ledgersAt(path: string) {
  return (await loadSessions([path], { files: localFiles('/'), checks: [], proofs: new Map() })).map(ledgersOf)
}
