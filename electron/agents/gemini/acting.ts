import type { Acting } from '../acting.ts'
import { readDialog, readPrompt } from './dialogs.ts'
import { resuming } from './resuming.ts'

export const acting: Acting = {
  readDialog,
  readPrompt,
  interruptKeys: ['Escape'],
  resuming,
}
