import type { Storage } from '../../shared/storage.ts'

/** Storage without a disk. Values pass through JSON, as they do in the real store. */
export function memoryStorage(): Storage {
  const shelves = new Map<string, Map<string, string>>()
  return {
    shelf(name) {
      const rows = shelves.get(name) ?? new Map<string, string>()
      shelves.set(name, rows)
      return {
        get: (key) => JSON.parse(rows.get(key) ?? 'null'),
        set: (key, value) => void rows.set(key, JSON.stringify(value)),
        delete: (key) => void rows.delete(key),
        all: () => new Map([...rows].map(([key, text]) => [key, JSON.parse(text)])),
      }
    },
    atomically: (work) => work(),
    lead: () => true,
  }
}
