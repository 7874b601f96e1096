/** A project's set-up and checks: from its `.vantage.jsonc`, or else told from its files. */
import fs from 'node:fs'
import path from 'node:path'
import { day, parseDuration } from '../../../shared/duration.ts'
import { isObject, listOf, stringOf } from '../../../shared/json.ts'
import { configTree, decodeConfig, writtenValue } from '../../store/config-text.ts'
import { detectCommands } from './detect.ts'
import type { Commands } from './folder.ts'

export const projectFiles = ['.vantage.jsonc', '.vantage.json']

export interface Project extends Commands {
  /** The project file names its checks, so no others stand in for them. */
  declared: boolean
  /** Stops what the set-up started. */
  teardown: string[]
  timeout: number | null
  /** Variables that are passed on to the commands. */
  env: string[]
}

const keys = ['setup', 'checks', 'teardown', 'timeout', 'env']

/** `top` is that of the repository, where the folder may be one package of many. */
export function readProject(folder: string, top = folder): Project {
  const name = projectFiles.find((each) => fs.existsSync(path.join(folder, each)))
  if (name === undefined)
    return { ...detectCommands(folder, top), declared: false, teardown: [], timeout: null, env: [] }
  const written = writtenValue(configTree(name, decodeConfig(fs.readFileSync(path.join(folder, name)))))
  if (!isObject(written)) throw new Error(`${name} must hold an object, such as { "checks": ["make test"] }.`)
  const unknown = Object.keys(written).find((key) => !keys.includes(key))
  if (unknown !== undefined) throw new Error(`${name}: "${unknown}" is not one of ${keys.join(', ')}.`)

  const list = (key: string): string[] | undefined => {
    const value = written[key]
    if (value === undefined) return undefined
    const items = (Array.isArray(value) ? listOf(value) : [value]).map((item) => stringOf(item)?.trim() ?? '')
    if (items.includes('')) throw new Error(`${name}: "${key}" must be text, or a list of texts, and none empty.`)
    if (items.some((item) => item.includes('\0')))
      throw new Error(`${name}: "${key}" holds a NUL character (\\u0000), which no command can take. Remove it.`)
    return items
  }
  const [setup, checks, teardown = [], env = []] = [list('setup'), list('checks'), list('teardown'), list('env')]
  const timeout = written.timeout === undefined ? null : timeLimitOf(stringOf(written.timeout), `${name}: "timeout"`)
  const commands = setup && checks ? { setup, checks } : detectCommands(folder, top)
  return {
    setup: setup ?? commands.setup,
    checks: checks ?? commands.checks,
    declared: !!checks?.length,
    teardown,
    timeout,
    env,
  }
}

export function timeLimitOf(text: string | null, subject: string): number {
  const limit = parseDuration(text ?? '')
  if (!limit || limit > day) throw new Error(`${subject} must be a time of up to a day, such as 90s or 20m.`)
  return limit
}
