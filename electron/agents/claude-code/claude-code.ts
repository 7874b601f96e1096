import { posix } from 'node:path'
import { type JsonObject, stringOf } from '../../../shared/json.ts'
import type { FileInfo } from '../../../shared/observation.ts'
import type { Agent } from '../agent.ts'
import { fileSource } from '../file-source.ts'
import { openJsonl } from '../jsonl-reader.ts'
import { acting } from './acting.ts'
import { briefing } from './briefing.ts'
import { sessionArguments } from './launch.ts'
import { outlineRows } from './outline.ts'
import { pidFilePath } from './pid-files.ts'
import { liveFiles, presences } from './presence.ts'
import { claudeRows } from './rows.ts'
import { uncheckedEdit } from './self-test.ts'
import { limitVariables, settingsRequest } from './settings.ts'

export const claudeCode: Agent = {
  kind: 'claude-code',
  label: 'Claude Code',
  folder: (home, environment) => environment.CLAUDE_CONFIG_DIR?.replace(/\/+$/, '') || `${home}/.claude`,
  programs: ['claude'],
  variables: ['HOME', 'CLAUDE_CONFIG_DIR', ...limitVariables],
  openFiles: [],
  isAgent: (process) => sessionArguments(process) !== null,
  listings: (folder, recent) => [
    { folder: `${folder}/projects`, depth: 6, names: ['*.jsonl'], maxAge: recent },
    // A private key lies beside each pid file.
    { folder: `${folder}/sessions`, depth: 1, names: ['*.json'] },
    { folder, depth: 1, names: ['settings.json'] },
  ],
  sources: (listed) => Promise.resolve(listed.filter(isTranscript).map(fileSource)),
  notes(folder, listed) {
    const settings = settingsRequest(folder)
    return listed.flatMap(({ path }) => (path === settings.path ? settings : pidFilePath.test(path) ? { path } : []))
  },
  liveFiles,
  presences,
  recognises: ({ rows }) => rows.some(isTranscriptRow),
  relatives: (path) => [
    { folder: `${path.replace(/\.jsonl$/, '')}/subagents`, depth: 3, names: ['agent-*.jsonl'] },
    // Version 2.0 kept them beside their parent.
    { folder: posix.dirname(path), depth: 1, names: ['agent-*.jsonl'] },
  ],
  copies: (path) => [{ folder: posix.dirname(path), depth: 1, names: ['*.jsonl'] }],
  open: (start) => openJsonl(claudeRows, start),
  openOutline: (start) => openJsonl(outlineRows, start),
  acting,
  gate: {
    skillFolder: (_home, folder) => `${folder}/skills`,
    briefing,
    stopHook: {
      file: (folder) => `${folder}/settings.json`,
      events: ['Stop', 'SubagentStop'],
      note: null,
      offSwitch: ({ disableAllHooks }) => (disableAllHooks === true ? 'disableAllHooks' : null),
      uncheckedEdit,
    },
  },
}

/** Claude Code also runs sub-agents of its own, to compact or to suggest a prompt. They do no work for the user. */
function isTranscript({ path }: FileInfo): boolean {
  return (
    !pidFilePath.test(path) &&
    !/\/(settings\.json|agent-a(compact|prompt_suggestion)[^/]*|subagents\/.*journal\.jsonl)$/.test(path)
  )
}

function isTranscriptRow(row: JsonObject): boolean {
  if (row.type === 'file-history-snapshot' || (row.type === 'summary' && 'leafUuid' in row)) return true
  return (
    typeof row.sessionId === 'string' &&
    /^(user|assistant|system|attachment|queue-operation|(permission-)?mode)$/.test(stringOf(row.type) ?? '')
  )
}
