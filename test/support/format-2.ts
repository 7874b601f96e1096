// The command that writes format version 2, which adds the index, the results of Verify now and the action log.
import { commandOf, lacksCommit } from './earlier-command.ts'

const commit = '3f18bef'

export const lacksFormat2 = lacksCommit(commit)

export const format2Command = () => commandOf(commit)
