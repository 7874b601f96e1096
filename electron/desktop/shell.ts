/** Wires the engine to the tray, the windows and the system. */
import path from 'node:path'
import type { Page, View } from '../../shared/ipc.ts'
import type { Engine, EngineOptions } from '../engine/contract.ts'
import { refreshGates } from '../gate/install/installed-command.ts'
import { environmentSecrets } from '../store/config-secrets.ts'
import { allowFor } from './banner-allow.ts'
import { Banners } from './banners.ts'
import { bundledCli } from './command.ts'
import { desktopHandlers } from './handlers.ts'
import { Keychain } from './keychain.ts'
import type { RunningApp } from './lifecycle.ts'
import { openLink } from './links.ts'
import { MainWindow } from './main-window.ts'
import { pageItems, setAppMenu } from './menus.ts'
import { servePages } from './pages.ts'
import { Popover } from './popover.ts'
import { relayPower } from './power.ts'
import type { Viewing } from './surface.ts'
import { settingsKeeper } from './system-settings.ts'
import { TrayIcon } from './tray.ts'

/** `startEngine` calls nothing back until it has resolved. */
export async function startShell(
  startEngine: (options: EngineOptions) => Promise<Engine>,
  environment: NodeJS.ProcessEnv,
): Promise<RunningApp> {
  const show = (page?: Page): void => void mainWindow.show(page)
  const banners = new Banners({
    open: show,
    openIssue: (url) => void openLink(url),
    onFault: (text) => engine.setProblem('notifications', text),
  })
  const keychain = new Keychain((text) => engine.setProblem('keychain', text))
  const variables = environmentSecrets(environment, () => engine.config())
  const { launcher, file } = bundledCli(path.join(import.meta.dirname, '../cli/vantage.mjs'), environment)

  const engine: Engine = await startEngine({
    receiver: 'app',
    environment,
    secrets: { get: async (name) => (await variables.get(name)) ?? keychain.get(name) },
    cli: { command: [launcher], file },
    onSnapshot: redraw,
    onConfig: redraw,
    onNotice: (notice) => banners.deliver(notice, engine.config().app.privacy, allowFor(engine, notice)),
  })
  const view = (): View => ({ snapshot: engine.snapshot(), settings: engine.config().app })
  const viewing: Viewing = { view, onPresence: () => engine.setAttended(popover.inSight || mainWindow.inSight) }
  const mainWindow = new MainWindow(viewing)
  const popover: Popover = new Popover(viewing, () => tray.bounds())
  const tray = new TrayIcon(() => popover.toggle(), pageItems(show))
  const applySettings = settingsKeeper(engine, banners, () => popover.toggle())
  function redraw(): void {
    tray.draw(engine.snapshot())
    popover.refresh()
    mainWindow.refresh()
    applySettings()
  }

  const parts = { engine, view, popover, mainWindow, banners, keychain, environment, launcher }
  servePages({ ...engine.requests, ...desktopHandlers(parts) })
  setAppMenu(pageItems(show))
  relayPower(engine)
  // If this fails, the Gates page calls the gates outdated, and `vantage verify` says why.
  void refreshGates(environment, { command: [launcher], file })
  redraw()
  return { introduce: () => void popover.show(), reveal: show, stop: () => engine.stop() }
}
