import { posix } from 'node:path'
import { day } from '../../../shared/duration.ts'
import { isObject, stringOf } from '../../../shared/json.ts'
import type { Listing } from '../../../shared/observation.ts'
import type { Agent } from '../agent.ts'
import { fileSource } from '../file-source.ts'
import { openJsonl } from '../jsonl-reader.ts'
import { acting } from './acting.ts'
import { briefing } from './briefing.ts'
import { baseOf } from './history-base.ts'
import { codexProcess } from './launch.ts'
import { liveFiles, presences } from './presence.ts'
import { codexRows, isBareHeader } from './rows.ts'
import { uncheckedEdit } from './self-test.ts'
import { configRequest } from './settings.ts'
import { titlesFile, titlesRequest } from './titles.ts'

const rollouts = ['rollout-*.jsonl', 'rollout-*.jsonl.zst']
const sideFiles = ['config.toml', titlesFile]

export const codex: Agent = {
  kind: 'codex',
  label: 'Codex',
  folder: (home, environment) => environment.CODEX_HOME?.replace(/\/+$/, '') || `${home}/.codex`,
  programs: ['codex'],
  variables: ['HOME', 'CODEX_HOME'],
  openFiles: ['rollout-*.jsonl', '*-*-*-*-*.lock'],
  isAgent(process) {
    const role = codexProcess(process)?.role
    // A server with no thread loaded is no session.
    return role === 'daemon' || role === 'server' ? process.openFiles.length > 0 : role !== undefined
  },
  listings: (folder, recent) => [
    { folder: `${folder}/sessions`, depth: 4, names: rollouts, maxAge: recent },
    { folder: `${folder}/archived_sessions`, depth: 4, names: rollouts, maxAge: recent },
    { folder, depth: 1, names: sideFiles },
  ],
  sources: (listed) =>
    Promise.resolve(listed.filter(({ path }) => !sideFiles.includes(posix.basename(path))).map(fileSource)),
  notes(folder, listed) {
    const wanted = [configRequest(folder), titlesRequest(folder)]
    return wanted.filter(({ path }) => listed.some((file) => file.path === path))
  },
  liveFiles,
  presences,
  recognises: ({ rows }) =>
    rows.some(
      (row) =>
        isBareHeader(row) ||
        (isObject(row.payload) && /^(session_meta|response_item|event_msg)$/.test(stringOf(row.type) ?? '')),
    ),
  relatives,
  baseOf,
  open: (start) => openJsonl(codexRows, start),
  acting,
  gate: {
    skillFolder: (home) => `${home}/.agents/skills`,
    briefing,
    stopHook: {
      file: (folder) => `${folder}/hooks.json`,
      events: ['Stop', 'SubagentStop'],
      trustFile: 'config.toml',
      note: 'Codex skips a new hook until you trust it. Start codex once and accept the hook when it asks.',
      uncheckedEdit,
    },
  },
}

/** A sub-agent's rollout is filed under the day on which it began, so the week after its parent's is searched too. */
function relatives(path: string): Listing[] {
  const own = posix.dirname(path)
  const [, sessions, date] = /^(.*\/sessions)\/(\d{4}\/\d\d\/\d\d)$/.exec(own) ?? []
  const began = Date.parse(date?.replaceAll('/', '-') ?? '')
  const later = Number.isNaN(began)
    ? []
    : [1, 2, 3, 4, 5, 6, 7].map((days) => new Date(began + days * day).toISOString())
  const folders = [own, ...later.map((time) => `${sessions}/${time.slice(0, 10).replaceAll('-', '/')}`)]
  return folders.map((folder) => ({ folder, depth: 1, names: rollouts }))
}
