/** Bad usage or input: its message goes to stderr, and the command exits with 2. */
export class UsageError extends Error {}
