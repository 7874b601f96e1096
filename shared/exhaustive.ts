/** Ends a switch over a union, so that a new member is a compile error there. */
export function unreachable(value: never): never {
  throw new Error(`Unhandled case: ${JSON.stringify(value)}`)
}
