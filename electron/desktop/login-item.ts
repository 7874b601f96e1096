import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { app } from 'electron'
import { messageOf } from '../../shared/errors.ts'

/** Starts Vantage at login, or no longer. Returns what stands in the way, if anything does. */
export function setStartAtLogin(wanted: boolean): string | null {
  // From a checkout, this would register the bare Electron binary.
  if (!app.isPackaged) return wanted ? 'Start at login needs the installed app. Build it with `npm run package`.' : null
  try {
    return process.platform === 'darwin' ? setLoginItem(wanted) : setAutostartEntry(wanted)
  } catch (error) {
    return `Start at login can’t be set: ${messageOf(error)}`
  }
}

function setLoginItem(wanted: boolean): string | null {
  if (app.getLoginItemSettings().openAtLogin !== wanted) app.setLoginItemSettings({ openAtLogin: wanted })
  // Registering fails silently, so the outcome is read back.
  if (!wanted || app.getLoginItemSettings().status === 'enabled') return null
  return 'macOS has not accepted Vantage as a login item. Add or allow it in System Settings > General > Login Items.'
}

function setAutostartEntry(wanted: boolean): null {
  const folder = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'autostart')
  const file = path.join(folder, 'vantage.desktop')
  // A desktop entry is unescaped twice: once as a value, and once as a command line.
  const program = process.execPath
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')
  if (wanted) {
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(file, `[Desktop Entry]\nType=Application\nName=Vantage\nExec="${program}"\n`)
  } else {
    fs.rmSync(file, { force: true })
  }
  return null
}
