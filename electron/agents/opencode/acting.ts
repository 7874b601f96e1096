import type { Acting } from '../acting.ts'
import { readDialog, readPrompt } from './dialogs.ts'
import { commandOf } from './presence.ts'
import { resuming } from './resuming.ts'

export const acting: Acting = {
  readDialog,
  readPrompt,
  sessionInTitle: (title) => /^OC \| (.+?)(?:\.\.\.|…)?$/.exec(title)?.[1] ?? null,
  isServer: (process) => commandOf(process) !== 'run',
  interruptKeys: ['Escape', 'Escape'],
  resuming,
}
