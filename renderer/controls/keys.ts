import { useEffect, useEffectEvent } from 'react'

export const onMac = navigator.userAgent.includes('Macintosh')

/** How a shortcut with Command (Control, off the Mac) is written. */
export function commandLabel(key: string): string {
  return onMac ? `⌘${key}` : `Ctrl+${key}`
}

export function withCommand(event: { metaKey: boolean; ctrlKey: boolean }): boolean {
  return onMac ? event.metaKey : event.ctrlKey
}

/** Command shortcuts for the whole window, by `KeyboardEvent.key`. They rest while a sheet or menu is open. */
export function useCommandKeys(actions: Record<string, (() => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key]
    if (!action || !withCommand(event) || event.defaultPrevented || document.querySelector('[role=dialog]')) return
    event.preventDefault()
    action()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
}
