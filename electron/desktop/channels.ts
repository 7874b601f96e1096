/** How the messages of `shared/ipc.ts` travel. The preload script imports this, so it stays free of dependencies. */

export const requestChannel = 'vantage:request'
export const pushChannel = 'vantage:push'

/** Electron rewrites the message of an error thrown across IPC, so a failure travels as a value. */
export type Answer<Value> = { value: Value } | { error: string }
