/** A folder as the detection of commands reads it. */
import fs from 'node:fs'
import path from 'node:path'
import { decodeConfig } from '../../store/config-text.ts'

export interface Commands {
  setup: string[]
  checks: string[]
}

export interface Folder {
  /** Null if there is no such file. */
  text: (name: string) => string | null
  names: (folder: string) => string[]
}

export function folderAt(root: string): Folder {
  const stat = (name: string): fs.Stats | undefined => fs.statSync(path.join(root, name), { throwIfNoEntry: false })
  return {
    text: (name) => (stat(name)?.isFile() ? decodeConfig(fs.readFileSync(path.join(root, name))) : null),
    names: (name) => (stat(name)?.isDirectory() ? fs.readdirSync(path.join(root, name)) : []),
  }
}
