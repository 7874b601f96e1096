import { Menu, type MenuItemConstructorOptions } from 'electron'
import type { Page } from '../../shared/ipc.ts'

/** The tray's menu, which is also the app's own. */
export function pageItems(show: (page: Page) => void): MenuItemConstructorOptions[] {
  return [
    { label: 'Review', click: () => show({ type: 'review' }) },
    { label: 'Machines', click: () => show({ type: 'fleet' }) },
    { label: 'History', click: () => show({ type: 'history' }) },
    { label: 'Insights', click: () => show({ type: 'insights' }) },
    { label: 'Gates', click: () => show({ type: 'gates' }) },
    { label: 'Doctor', click: () => show({ type: 'doctor' }) },
    { type: 'separator' },
    { label: 'Settings…', accelerator: 'CommandOrControl+,', click: () => show({ type: 'settings' }) },
    { type: 'separator' },
    { label: 'Quit Vantage', role: 'quit' },
  ]
}

/** An app with no Dock icon shows no menu bar, but copy, paste and close get their keys from it all the same. */
export function setAppMenu(items: MenuItemConstructorOptions[]): void {
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { label: 'Vantage', submenu: items },
      { role: 'editMenu' },
      { label: 'View', submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }] },
      { label: 'Window', submenu: [{ role: 'minimize' }, { role: 'close' }] },
    ]),
  )
}
