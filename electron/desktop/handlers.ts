/** The requests of the windows that need the desktop. */
import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { app, clipboard, dialog, shell } from 'electron'
import type { Diagnosis } from '../../shared/evidence.ts'
import type { desktopRequests, Handlers, View } from '../../shared/ipc.ts'
import { markdownOf } from '../report/markdown.ts'
import type { Engine } from '../engine/contract.ts'
import { ensureConfigFile } from '../store/config-file.ts'
import { privateFileMode } from '../store/paths.ts'
import type { Banners } from './banners.ts'
import { installCommand } from './command.ts'
import type { Keychain } from './keychain.ts'
import { openLink } from './links.ts'
import type { MainWindow } from './main-window.ts'
import type { Popover } from './popover.ts'
import { jump } from './terminal.ts'

interface Parts {
  engine: Engine
  view: () => View
  popover: Popover
  mainWindow: MainWindow
  banners: Banners
  keychain: Keychain
  environment: NodeJS.ProcessEnv
  launcher: string
}

async function saveAs(name: string, text: string): Promise<string | null> {
  const defaultPath = path.join(app.getPath('downloads'), name.replace(/[^\w.-]+/g, '-'))
  const { canceled, filePath } = await dialog.showSaveDialog({ defaultPath })
  if (canceled) return null
  await fs.writeFile(filePath, text, { mode: privateFileMode })
  return filePath
}

async function choosePath(kind: 'file' | 'folder'): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog({
    defaultPath: os.homedir(),
    properties: [kind === 'file' ? 'openFile' : 'openDirectory', 'showHiddenFiles'],
  })
  const [chosen = null] = filePaths
  return chosen?.startsWith(`${os.homedir()}/`) ? `~${chosen.slice(os.homedir().length)}` : chosen
}

export function desktopHandlers(parts: Parts): Handlers<keyof typeof desktopRequests> {
  const { engine, view, popover, mainWindow, banners, keychain, environment, launcher } = parts
  const doctor = async (): Promise<Diagnosis[]> => {
    const tokens = await keychain.check()
    engine.secretsChanged()
    return [...(await engine.diagnose()), tokens]
  }
  return {
    view,
    show: (page) => {
      popover.hide()
      return mainWindow.show(page)
    },
    hidePopover: () => popover.hide(),
    fitPopover: ({ height }) => popover.fit(height),
    openLink: async ({ url }) => {
      await openLink(url)
      popover.hide()
    },
    copy: ({ text }) => clipboard.writeText(text),
    jump: async ({ agentId, text }) => {
      const whereabouts = await engine.whereabouts(agentId, text?.trim() || undefined)
      await jump(whereabouts, engine.config().app.terminal, {
        platform: process.platform,
        environment,
        dataFolder: engine.paths.dataFolder,
      })
      popover.hide()
    },
    exportReport: async ({ agentId }) => {
      const report = await engine.requests.report({ agentId })
      return saveAs(`session-${path.posix.basename(agentId).slice(0, 8)}.md`, markdownOf(report))
    },
    exportInsights: async (query) => saveAs('insights.md', await engine.requests.insightsMarkdown(query)),
    setSecret: async ({ name, value }) => {
      await keychain.set(name, value)
      engine.secretsChanged()
    },
    hasSecret: async ({ name }) => (await keychain.get(name)) !== null,
    moveSecret: async ({ from, to }) => {
      const token = await keychain.get(from)
      if (token === null || from === to) return
      await keychain.set(to, token)
      await keychain.set(from, null)
      engine.secretsChanged()
    },
    choosePath,
    testNotification: () => banners.test(),
    openConfigFile: async () => {
      const { configFile } = engine.paths
      ensureConfigFile(configFile)
      // A Mac with no code editor has no app for .jsonc files.
      if ((await shell.openPath(configFile)) !== '') shell.showItemInFolder(configFile)
    },
    doctor,
    exportDiagnostics: async () => saveAs('vantage-diagnostics.txt', await engine.diagnostics(await doctor())),
    installCommand: () => installCommand(launcher, os.homedir(), environment.PATH ?? ''),
    quit: () => app.quit(),
  }
}
