/** Serves the app's own pages and answers their requests. They can load nothing else and go nowhere else. */
import fs from 'node:fs/promises'
import path from 'node:path'
import { BrowserWindow, type BrowserWindowConstructorOptions, ipcMain, protocol, session } from 'electron'
import type { Handlers, RequestName } from '../../shared/ipc.ts'
import { requestChannel } from './channels.ts'
import { dispatch } from './dispatch.ts'

const scheme = 'vantage'
const origin = `${scheme}://app/`
const root = path.join(import.meta.dirname, '../renderer')

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const contentTypes: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
}

/** Must be called before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true, codeCache: true } }])
}

export function servePages(handlers: Handlers<RequestName>): void {
  protocol.handle(scheme, async ({ url }) => {
    // The URL parser has already resolved every `..`, and the path is not decoded, so it stays under the root.
    const file = path.join(root, new URL(url).pathname)
    const type = contentTypes[path.extname(file)]
    const body = await fs.readFile(file).catch(() => null)
    if (!type || !body) return new Response(null, { status: 404 })
    return new Response(body, { headers: { 'content-type': type, 'content-security-policy': policy } })
  })
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  session.defaultSession.setPermissionCheckHandler(() => false)
  // On Linux, Chromium otherwise downloads a dictionary.
  session.defaultSession.setSpellCheckerLanguages([])

  ipcMain.handle(requestChannel, (event, name: unknown, request: unknown) =>
    event.senderFrame?.url.startsWith(origin)
      ? dispatch(handlers, name, request)
      : { error: "Only Vantage's own pages may make requests." },
  )
}

/** A hidden, sandboxed window that is loading one of the pages. */
export function createWindow(page: 'popover' | 'window', options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    ...options,
    show: false,
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-navigate', (event) => {
    const reloading = event.url === window.webContents.getURL()
    if (!reloading) event.preventDefault()
  })
  // The next click makes a fresh window, where a crashed one would stay blank.
  window.webContents.on('render-process-gone', () => window.destroy())
  window.loadURL(`${origin}${page}.html`).catch(() => {
    if (!window.isDestroyed()) window.destroy()
  })
  return window
}
