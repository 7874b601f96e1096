/** From launch to exit: one instance for each data folder, no Dock icon, and a clean stop. */
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import v8 from 'node:v8'
import { app, dialog, session } from 'electron'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import { logUncaught } from '../store/log.ts'
import { makePrivateFolder, vantagePaths } from '../store/paths.ts'
import { keepBannersOnQuit } from './banners.ts'
import { usersEnvironment } from './environment.ts'
import { declarePageScheme } from './pages.ts'

export interface RunningApp {
  /** On the very first run, a new icon alone would be easy to miss. */
  introduce(): void
  /** The user opened the app again. Its icon may be hidden behind the notch. */
  reveal(): void
  stop(): Promise<void>
}

type Start = (environment: NodeJS.ProcessEnv) => Promise<RunningApp>

async function run(start: Start): Promise<void> {
  const { dataFolder, logFile } = vantagePaths()
  makePrivateFolder(dataFolder)
  const profile = path.join(dataFolder, 'chromium')
  const firstRun = !fs.existsSync(profile)
  // The single-instance lock lives in this folder.
  app.setPath('userData', profile)
  if (!app.requestSingleInstanceLock()) return app.quit()

  // Electron's own answer to an uncaught error is a dialog that stops all watching until it is closed.
  logUncaught(logFile)

  // A burst of work would otherwise grow the young generation by tens of MB, which V8 is slow to give back.
  v8.setFlagsFromString('--semi-space-growth-factor=1')
  declarePageScheme()
  if (process.platform === 'darwin') app.setActivationPolicy('accessory')
  // With no listener, Electron quits when the last window is released.
  app.on('window-all-closed', () => {})

  const started = Promise.all([usersEnvironment(process.env), app.whenReady()]).then(([found]) => start(found))
  app.on('second-instance', () => void started.then((running) => running.reveal()))
  const running = await started
  if (firstRun) running.introduce()
  app.on('activate', () => running.reveal())
  keepBannersOnQuit()
  app.once('before-quit', (event) => {
    event.preventDefault()
    // Drafts in Settings would otherwise be saved only in the teardown, which may be skipped.
    session.defaultSession.flushStorageData()
    void Promise.race([running.stop(), sleep(5 * second)]).finally(() => setImmediate(() => app.quit()))
  })
}

export function giveUp(title: string, error: unknown): void {
  console.error(error)
  dialog.showErrorBox(title, messageOf(error))
  app.exit(1)
}

export function launch(start: Start): void {
  run(start).catch((error: unknown) => giveUp('Vantage can’t start', error))
}
