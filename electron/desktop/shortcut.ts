import { globalShortcut } from 'electron'

/** Replaces the global shortcut; an empty one switches it off. Returns what went wrong, if anything did. */
export function setShortcut(keys: string, onPress: () => void): string | null {
  globalShortcut.unregisterAll()
  if (keys.trim() === '') return null
  try {
    return globalShortcut.register(keys, onPress)
      ? null
      : `Another app has the shortcut ${keys}. Choose another in Settings.`
  } catch {
    return `“${keys}” is not a shortcut. Write one like Control+Alt+V.`
  }
}
