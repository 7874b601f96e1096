import { posix } from 'node:path'
import type { FileInfo } from '../../../shared/observation.ts'
import type { Agent } from '../agent.ts'
import { orDocument } from '../document-reader.ts'
import { fileSource } from '../file-source.ts'
import { openJsonl } from '../jsonl-reader.ts'
import { acting } from './acting.ts'
import { olderChats } from './older-chats.ts'
import { presences, projectRootFile, projectRootOf, sessionArguments } from './presence.ts'
import { geminiRows, isHeader } from './rows.ts'
import { stopHook } from './stop-hook.ts'

export const gemini: Agent = {
  kind: 'gemini',
  label: 'Gemini CLI',
  // The variable stands in for the home folder, not for `.gemini`.
  folder: (home, environment) => `${environment.GEMINI_CLI_HOME || home}/.gemini`,
  annex: sandboxFolder,
  programs: ['gemini'],
  variables: ['GEMINI_CLI_HOME'],
  openFiles: [],
  isAgent: (process) => sessionArguments(process) !== null,
  listings: (folder, recent) =>
    [folder, sandboxFolder(folder) ?? []].flat().flatMap((each) => [
      { folder: `${each}/tmp`, depth: 4, names: ['*.jsonl'], maxAge: recent },
      { folder: `${each}/tmp`, depth: 2, names: [projectRootFile] },
    ]),
  sources: (listed) => Promise.resolve(listed.filter(isChat).map(fileSource)),
  notes(_folder, listed) {
    const active = new Set(listed.filter(isChat).map(({ path }) => projectRootOf(path)))
    return listed.filter(({ path }) => active.has(path)).map(({ path }) => ({ path }))
  },
  liveFiles: () => [],
  presences,
  recognises: ({ rows }) => rows.some(isHeader),
  relatives: (path) => [{ folder: posix.dirname(path), depth: 2, names: ['*.jsonl'] }],
  document: olderChats,
  open: (start) => orDocument(olderChats, openJsonl(geminiRows, start)),
  acting,
  gate: {
    skillFolder: (_home, folder) => `${folder}/skills`,
    instructions: (folder) => `${folder}/GEMINI.md`,
    stopHook,
  },
}

/** Where it keeps its chats while it runs in the macOS sandbox. */
function sandboxFolder(folder: string): string | null {
  return folder.endsWith('/.gemini') ? folder.replace(/\.gemini$/, '.cache/.gemini') : null
}

/** A project's folder holds logs too. A file from anywhere else was recognised by its content. */
function isChat({ path }: FileInfo): boolean {
  return !path.endsWith(projectRootFile) && (path.includes('/chats/') || !path.includes('/.gemini/tmp/'))
}
