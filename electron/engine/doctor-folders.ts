/** Checks the session folders that the config names. A misspelt one would only look empty. */
import type { Config } from '../../shared/config.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import { FileError, type Files } from '../../shared/observation.ts'
import { agentKinds } from '../../shared/vocabulary.ts'
import { agentWords } from '../../shared/wording.ts'
import type { Fleet } from '../fleet/fleet.ts'

/** `stat` gives null for a folder too, but a read tells the two apart. */
function isMissing(files: Files, folder: string): Promise<boolean> {
  return files.read(folder, 0, 1).then(
    () => false,
    (error: unknown) => error instanceof FileError && error.reason === 'missing',
  )
}

export async function diagnoseFolders({ members }: Fleet, config: Config): Promise<Diagnosis[]> {
  const checks = members.flatMap(({ machine: { name, local }, watch, obstacle }) => {
    if (!watch || obstacle) return []
    const folders = local ? config.folders : config.machines.find((each) => each.name === name)?.folders
    return agentKinds.flatMap((kind) =>
      (folders?.[kind] ?? []).map(async (folder): Promise<Diagnosis[]> => {
        if (!(await isMissing(watch.files, folder))) return []
        return [
          {
            subject: `${agentWords[kind]} folder on ${name}`,
            result: 'warning',
            detail: `${folder} does not exist, so no sessions are read from it.`,
            fix: `Correct or remove it under "${local ? '' : 'machines[].'}folders" in the config.`,
            remedy: { type: 'settings', tab: local ? 'Agents' : 'Machines', replacesFix: true },
          },
        ]
      }),
    )
  })
  return (await Promise.all(checks)).flat()
}
