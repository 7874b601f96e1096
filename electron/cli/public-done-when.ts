/** A Done when in the JSON of `status`, `review` and `audit`. Programs depend on it: add fields, never rename or remove one. */
import type { DoneWhen, DoneWhenResult } from '../../shared/done-when.ts'

export interface PublicDoneWhen extends Pick<DoneWhen, 'commands' | 'words' | 'turn' | 'standing'> {
  results: Pick<DoneWhenResult, 'command' | 'standing'>[]
}

export function publicDoneWhen({ commands, words, turn, standing, results }: DoneWhen): PublicDoneWhen {
  return {
    commands,
    words,
    turn,
    standing,
    results: results.map((each) => ({ command: each.command, standing: each.standing })),
  }
}
