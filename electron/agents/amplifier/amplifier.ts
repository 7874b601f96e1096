import { minute } from '../../../shared/duration.ts'
import { objectOf } from '../../../shared/json.ts'
import type { FileInfo } from '../../../shared/observation.ts'
import type { Agent, Source } from '../agent.ts'
import { fileSource } from '../file-source.ts'
import { openJsonl } from '../jsonl-reader.ts'
import { acting } from './acting.ts'
import { plugin } from './hook/plugin.ts'
import { uncheckedEdit } from './hook/unchecked-edit.ts'
import { isIssueFile, issueNotes, issuesFile, issuesPathOf } from './issues.ts'
import { placeOf, slugOf, subagentName } from './layout.ts'
import { agentProcesses, launchOf, presences, sessionArguments } from './presence.ts'
import { amplifierRows } from './rows.ts'
import { withForeman } from './workers.ts'

const log = 'events.jsonl'
const metadata = 'metadata.json'
const rowFormat = withForeman(amplifierRows)

export const amplifier: Agent = {
  kind: 'amplifier',
  label: 'Amplifier',
  folder: (home, environment) => environment.AMPLIFIER_HOME || `${home}/.amplifier`,
  programs: ['amplifier'],
  variables: ['AMPLIFIER_HOME'],
  openFiles: [],
  isAgent: (process) => sessionArguments(process) !== null,
  listings: (folder, recent) => [
    { folder: `${folder}/projects`, depth: 5, names: [log, metadata, issuesFile], maxAge: recent },
  ],
  sources: (listed) => Promise.resolve(logsAmong(listed)),
  // A sub-agent's metadata can hold the provider's API key, so only a root's is read, and only two fields of it.
  notes: (_folder, listed) => [
    ...listed
      .filter(({ path }) => path.endsWith(`/${metadata}`) && subagentName(placeOf(path)?.id ?? '_') === null)
      .map(({ path }) => ({ path, pattern: String.raw`"(working_dir|name)": ?"([^"\\]|\\.)*"` })),
    ...issueNotes(listed),
  ],
  liveFiles: (survey) => [
    ...new Set(
      agentProcesses(survey).length > 0
        ? survey.sessions.flatMap(({ source }) => issuesPathOf(source.file.path) ?? [])
        : [],
    ),
    ...agentProcesses(survey).flatMap((process) => {
      const { names } = launchOf(process)
      if (names?.length !== 36 || process.cwd === null) return []
      const session = `${survey.folder}/projects/${slugOf(process.cwd)}/sessions/${names}`
      return [`${session}/${log}`, `${session}/context-intelligence/${log}`]
    }),
  ],
  presences,
  recognises: ({ rows }) =>
    rows.some(
      (row) =>
        typeof row.event === 'string' &&
        (objectOf(row.schema).name === 'amplifier.log' || ('workspace' in row && 'session_id' in objectOf(row.data))),
    ),
  logsBeside(path) {
    const folder = /^(.*)\/(?:transcript\.jsonl|metadata\.json)(?:\.backup)?$/s.exec(path)?.[1]
    return folder === undefined ? [] : [`${folder}/${log}`, `${folder}/context-intelligence/${log}`]
  },
  relatives(path) {
    const place = placeOf(path)
    return place ? [{ folder: place.sessions, depth: 3, names: [log] }] : []
  },
  hasWorkers: true,
  open: (start) => openJsonl(rowFormat, start),
  acting,
  gate: {
    skillFolder: (_home, folder) => `${folder}/skills`,
    instructions: (folder) => `${folder}/AGENTS.md`,
    stopHook: { plugin, note: null, uncheckedEdit },
  },
}

/** A session can log the same events twice. The top-level log is taken unless it has been left behind. */
function logsAmong(listed: FileInfo[]): Source[] {
  const chosen = new Map<string, FileInfo>()
  for (const file of listed) {
    if (file.path.endsWith(`/${metadata}`) || isIssueFile(file.path)) continue
    const topLevel = file.path.replace(`/context-intelligence/${log}`, `/${log}`)
    const rank = ({ path, modifiedAt }: FileInfo): number => modifiedAt + (path === topLevel ? minute : 0)
    const twin = chosen.get(topLevel)
    if (!twin || rank(file) > rank(twin)) chosen.set(topLevel, file)
  }
  return [...chosen.values()].map(fileSource)
}
