import fs from 'node:fs'
import type { Plugin, PluginPlace } from '../plugin.ts'
// oxlint-disable-next-line import/default -- `?raw` gives the file's text.
import source from './gate-plugin.ts?raw'

/** OpenCode runs TypeScript as it is. */
export function plugin({ home, launcher, environment }: PluginPlace): Plugin {
  const folder = `${environment.XDG_CONFIG_HOME || `${home}/.config`}/opencode`
  // At each start OpenCode writes this `.gitignore` and fetches a package. With any plugin it waits for that package.
  const isOffline = (): boolean => fs.existsSync(`${folder}/.gitignore`) && !fs.existsSync(`${folder}/node_modules`)
  const text =
    'OpenCode has never been able to fetch its plugin package from npm. With any plugin, each start waits for that.'
  return {
    files: () => ({ [`${folder}/plugins/vantage.ts`]: source.replace("'LAUNCHER'", () => JSON.stringify(launcher)) }),
    drawback: () => (isOffline() ? text : null),
    gaps: () =>
      isOffline() ? [{ text, fix: 'Start it once online, or run `vantage gate uninstall --agent opencode`.' }] : [],
  }
}
