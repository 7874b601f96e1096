/** A stop gate that an agent loads as code: files that Vantage writes, and perhaps an entry in the agent's settings. */
import type { Briefing } from '../../shared/gate.ts'

export interface PluginPlace {
  home: string
  /** The agent's own. */
  folder: string
  /** The `vantage` command that hooks run. It may be gone by the time that they do. */
  launcher: string
  environment: Record<string, string>
  /** The skill's text, for an agent that loads no file of standing instructions. */
  guidance: string
}

/** What the user chose when installing. */
export interface PluginChoices extends Record<Briefing, boolean> {
  answers: boolean
}

/** Vantage's part in a settings file. Each function throws, naming the file, if it can't be read. */
export interface SettingsEntry {
  file: string
  isIn(text: string): boolean
  /** Gives the text back unchanged if the entry is in it. Null stands for no file. */
  add(text: string | null): string
  remove(text: string): string
}

export interface Plugin {
  /** Each file's text by its path, in the order of writing. Null for one that these choices leave out. */
  files(choices: PluginChoices): Record<string, string | null>
  /** Holds those files and what the agent makes of them, and nothing of the user's. It is removed whole. */
  ownFolder?: string
  /** Makes the agent load the files. It is added after them, and removed before them. */
  entry?: SettingsEntry
  /** The one of `files` that is there only if the user wants to answer through the plugin. */
  answerFile?: string
  /** Likewise for each briefing that the plugin can give. */
  briefingFiles?: Partial<Record<Briefing, string>>
  /** Why having it would harm the agent on this machine. It is then installed only if the agent is named. */
  drawback?(): string | null
  /** Where the installed gate is not in force on this machine, and what to do about each. */
  gaps?(): { text: string; fix: string }[]
}
