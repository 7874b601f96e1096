import type { FileInfo } from '../../shared/observation.ts'
import type { Source } from './agent.ts'

/** A source that is a whole file. */
export function fileSource(file: FileInfo): Source {
  return { key: file.path, file, version: `${file.inode}:${file.size}:${file.modifiedAt}`, changedAt: file.modifiedAt }
}
