/** Lasting storage, as the stages before `store/` receive it. No call throws: a write that fails is kept and retried. */

/** JSON values by key. */
export interface Shelf<Value> {
  get(key: string): Value | null
  set(key: string, value: Value): void
  delete(key: string): void
  all(): Map<string, Value>
}

export interface Storage {
  shelf<Value>(name: string): Shelf<Value>
  /** The writes made in `work` reach the disk all together or not at all. */
  atomically(work: () => void): void
  /** True in one process at a time, from its first successful call until it ends or closes the store. */
  lead(role: string): boolean
}
