/** The ways in which an action falls short. Each message is meant for the user. */

export { Refused } from '../../shared/actions.ts'

/** It may have taken effect, so it must not simply be tried again. */
export class Unconfirmed extends Error {}

/** It was tried, and did not work. */
export class Failed extends Error {}

export class Cancelled extends Error {}
