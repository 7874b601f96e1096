/** For agents that write a session's working folder and title beside its transcript, and not in it. */
import { posix } from 'node:path'
import { decodeText } from '../../shared/decode-text.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { FileError, type FileInfo, type Files } from '../../shared/observation.ts'
import type { Note } from '../agents/agent.ts'
import type { Located } from '../agents/locate.ts'
import { emptySituation } from '../agents/situation.ts'
import type { IndexEntry } from './index-entry.ts'

const noteBytes = 64 * 1024

/** `listed` are the files of the agent's listings below `folder`. Only those above the source, and its foreman's, are read. */
export async function sideDetails(
  { agent, sessionId, root }: Pick<Located, 'agent' | 'sessionId' | 'root'>,
  folder: string,
  listed: FileInfo[],
  files: Files,
): Promise<Partial<Pick<IndexEntry, 'cwd' | 'title'>>> {
  const {
    source,
    situation: { foremanId },
  } = root
  const above = listed.filter(
    ({ path }) =>
      source.file.path.startsWith(`${posix.dirname(path)}/`) || posix.basename(posix.dirname(path)) === foremanId,
  )
  const notes: Note[] = []
  for (const { path, pattern } of agent.notes(folder, above)) {
    try {
      const file = await files.stat(path)
      if (!file) continue
      const text = pattern
        ? await files.extract(path, pattern)
        : decodeText((await files.read(path, 0, noteBytes)).bytes)
      notes.push({ file, text })
    } catch (error) {
      if (!(error instanceof FileError)) throw error
    }
  }
  const sessions = [{ source, situation: { ...emptySituation(), sessionId, foremanId } }]
  const survey = { folder, now: source.changedAt, processes: [], files: above, notes, peeked: () => null, sessions }
  const { cwd, title } = agent.presences(survey).find((each) => each.sessionId === sessionId) ?? {}
  return { ...(cwd && { cwd }), ...(title && { title: excerpt(title, 120) }) }
}
