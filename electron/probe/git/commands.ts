/** Runs git through the probe. Only commands that read may be given; the script's `git_in` sees to locks and programs. */
import { excerpt } from '../../../shared/excerpt.ts'
import type { Channel } from '../channel.ts'
import { limits } from '../limits.ts'

export class GitError extends Error {}
export class TooLarge extends GitError {}

interface RunOptions {
  /** Exit statuses, beside 0, that are an answer. */
  accept?: number[]
  mostBytes?: number
  /** `latin1` keeps all bytes apart. */
  encoding?: 'utf8' | 'latin1'
}

export interface Git {
  (args: string[], options?: RunOptions): Promise<string>
  /** For a command that names only commits, whose answer therefore holds. */
  remembered(args: string[], options?: RunOptions): Promise<string>
}

/** Each overrides a setting of the user's that would change what is printed. */
const settings = ['core.quotePath=false', 'diff.suppressBlankEmpty=false', 'log.follow=false', 'log.showRoot=true']
const killed = 137
/** The exit status and the complaint that follow the output. */
const trailerBytes = 1010
const rememberedCharacters = 16_000_000

/** Gives the git of a folder. */
export function gitCommands(ask: Channel['ask']): (folder: string) => Git {
  const answers = new Map<string, string>()
  let size = 0

  function remember(key: string, answer: string): void {
    if (answers.has(key)) return
    answers.set(key, answer)
    size += key.length + answer.length
    for (const [oldKey, old] of answers) {
      if (size <= rememberedCharacters) break
      answers.delete(oldKey)
      size -= oldKey.length + old.length
    }
  }

  return (folder) => {
    async function run(args: string[], options: RunOptions = {}): Promise<string> {
      const { accept = [], mostBytes = limits.gitBytes, encoding } = options
      const most = mostBytes + trailerBytes
      const flags = settings.flatMap((setting) => ['-c', setting])
      const { status, body } = await ask('git', [most, limits.gitSeconds, folder, ...flags, ...args])
      if (status === 5) throw new GitError('git is not installed')
      if (!body || body.length >= most) throw new TooLarge(`git has too much to say about ${folder}`)
      const end = body.lastIndexOf(0)
      const [, code, complaint = ''] = /^(\d+) (.*)$/s.exec(body.subarray(end + 1).toString()) ?? []
      if (code === '0' || accept.includes(Number(code))) return body.subarray(0, end).toString(encoding)
      if (Number(code) === killed) throw new GitError(`git took over ${limits.gitSeconds} s in ${folder}`)
      throw new GitError(`git failed in ${folder}: ${excerpt(complaint)}`)
    }

    async function remembered(args: string[], options?: RunOptions): Promise<string> {
      const key = [folder, ...args].join('\0')
      const answer = answers.get(key) ?? (await run(args, options))
      remember(key, answer)
      return answer
    }

    return Object.assign(run, { remembered })
  }
}

/** For `catch`: another way where git could not answer. A lost connection is still an error. */
export function otherwise<Value>(other: () => Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof GitError) return other()
    throw error
  }
}

export const fieldsOf = (text: string, separator = '\0'): string[] => text.split(separator).filter(Boolean)

/** A path that is no pattern, whatever it holds. */
export const literal = (path: string): string => `:(literal)${path}`

/** Every command that compares files needs these. */
export const noDrivers = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty']
