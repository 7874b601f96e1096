import { posix } from 'node:path'
import { minute } from '../../../shared/duration.ts'
import { numberOf, parseObject, stringOf } from '../../../shared/json.ts'
import type { FileInfo, Files } from '../../../shared/observation.ts'
import type { Agent, Source } from '../agent.ts'
import { orDocument } from '../document-reader.ts'
import { acting } from './acting.ts'
import { sessionExports } from './exports.ts'
import { plugin } from './plugin.ts'
import { agentProcesses, presences, sessionArguments } from './presence.ts'
import { sessionsQuery } from './queries.ts'
import { DatabaseReader } from './reader.ts'
import { saveRows, uncheckedEdit } from './self-test.ts'

const log = '-wal'

export const opencode: Agent = {
  kind: 'opencode',
  label: 'OpenCode',
  folder: (home, { OPENCODE_DB, XDG_DATA_HOME }) =>
    OPENCODE_DB?.startsWith('/') ? posix.dirname(OPENCODE_DB) : `${XDG_DATA_HOME || `${home}/.local/share`}/opencode`,
  programs: ['opencode'],
  variables: ['XDG_DATA_HOME', 'OPENCODE_DB'],
  openFiles: [],
  isAgent: (process) => sessionArguments(process) !== null,
  // Builds from other release channels name theirs `opencode-<channel>.db`.
  listings: (folder) => [{ folder, depth: 1, names: ['opencode*.db', `opencode*.db${log}`] }],
  async sources(listed: FileInfo[], files: Files, recent = Infinity) {
    const databases = listed.filter(({ path }) => !path.endsWith(log))
    return (await Promise.all(databases.map((file) => sessionsIn(file, listed, files, recent)))).flat()
  },
  notes: () => [],
  liveFiles: (survey) =>
    agentProcesses(survey).flatMap(({ environment }) => {
      const database = `${survey.folder}/${posix.basename(environment.OPENCODE_DB || 'opencode.db')}`
      return [database, database + log]
    }),
  presences,
  recognises({ path, bytes }) {
    const head = Buffer.from(bytes).toString('latin1')
    return (
      head.startsWith('SQLite format 3\0') &&
      (/opencode[^/]*$/.test(path) || /summary_additions|time_created/.test(head))
    )
  },
  relatives: () => [],
  document: sessionExports,
  open: (start) => orDocument(sessionExports, new DatabaseReader(start)),
  acting,
  gate: {
    skillFolder: (home) => `${home}/.config/opencode/skills`,
    stopHook: {
      plugin,
      note: null,
      uncovered: '`opencode run`, its server, web page and editor clients, and its sub-agents.',
      uncheckedEdit,
      saveRows,
    },
  },
}

async function sessionsIn(file: FileInfo, listed: FileInfo[], files: Files, recent: number): Promise<Source[]> {
  // New rows go to the write-ahead log, and the database itself may not change for hours.
  const written = listed.find(({ path }) => path === file.path + log) ?? file
  const writtenAt = Math.max(file.modifiedAt, written.modifiedAt)
  const rows = await files.query(file.path, sessionsQuery(Math.max(0, writtenAt - recent)))
  return rows.flatMap((text) => {
    const row = parseObject(text)
    const id = stringOf(row?.id)
    const changedAt = numberOf(row?.changedAt)
    if (id === null || changedAt === null) return []
    // Two writes can carry one time, so a session in use is read at every write. The others are left alone.
    const stamp = writtenAt - changedAt < minute ? `${written.size}:${writtenAt}` : ''
    return [{ key: `${file.path}#${id}`, file, version: `${file.inode}:${changedAt}:${stamp}`, changedAt }]
  })
}
