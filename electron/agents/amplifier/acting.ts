/** Amplifier is answered through Vantage's hook where a session has it, and otherwise with keys. */
import type { Acting } from '../acting.ts'
import { hookRoutes } from './answer-hook.ts'
import { pasteHazard, readDialog, readPrompt, tieDialog } from './dialogs.ts'
import { resuming } from './resuming.ts'

export const acting: Acting = {
  readDialog,
  tieDialog,
  readPrompt,
  pasteHazard,
  direct: hookRoutes,
  interruptKeys: ['C-c'],
  stopping: /^Stopping after current operation completes/,
  resuming,
}
