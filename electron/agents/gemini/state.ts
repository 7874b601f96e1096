export interface State {
  /** The folder that a sub-agent's file lies in is named after its parent. */
  folderName: string
  startedAt: number | null
  /** The first prompt came with the start, so nobody typed it. */
  scripted: boolean
  turnOpen: boolean
  /** When the turn's final reply came, unless the session was resumed since. */
  repliedAt: number | null
  /** A hook refused to let the turn end. */
  blocked: boolean
  /** Compression writes the history that it keeps again, under new ids. */
  replaying: boolean
  model: string | null
  usedTokens: number
  /** The latest replies. Each is written again whenever one of its calls moves on. */
  replies: { id: string; calls: { id: string; over: boolean }[] }[]
}

export function startState(path: string): State {
  return {
    folderName: path.split('/').at(-2) ?? '',
    startedAt: null,
    scripted: false,
    turnOpen: false,
    repliedAt: null,
    blocked: false,
    replaying: false,
    model: null,
    usedTokens: 0,
    replies: [],
  }
}
