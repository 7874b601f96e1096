import type { FileDiff, GitFacts, WorkQuery } from '../../../shared/work.ts'

export interface GitReader {
  /** Null if neither the repository nor the work is there any more. Rejects with the reason if git can't answer. */
  facts(query: WorkQuery): Promise<GitFacts | null>
  /** One of `facts.files`. */
  diff(facts: GitFacts, path: string): Promise<FileDiff>
  /** Tells when a ref moves in one of these `gitFolder`s, and starts no git process. A call replaces the one before. */
  watch(gitFolders: string[], onMoved: (gitFolder: string) => void): void
}

export function gitReader(): GitReader {
  const missing = (): Promise<never> => Promise.reject(new Error('Facts from git are not read yet'))
  return { facts: missing, diff: missing, watch() {} }
}
