// The command that writes format version 1.
import { commandOf, lacksCommit } from './earlier-command.ts'

const commit = '8e9d13e'

export const lacksFormat1 = lacksCommit(commit)

export const format1Command = () => commandOf(commit)
