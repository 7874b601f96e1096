/**
 * The hook module and the bundle that lists it. Amplifier won't start if a bundle's module is missing, and only warns
 * if the bundle is, so both lie in one folder, apart from the app and its data, and the bundle is written last.
 */
import type { Plugin, PluginPlace } from '../../plugin.ts'
import init from './amplifier_module_hooks_vantage/__init__.py?raw'
import answers from './amplifier_module_hooks_vantage/answers.py?raw'
import session from './amplifier_module_hooks_vantage/session.py?raw'
import stop from './amplifier_module_hooks_vantage/stop.py?raw'
import terminal from './amplifier_module_hooks_vantage/terminal.py?raw'
import { appBundleEntry } from './settings.ts'

export function plugin({ home, launcher }: PluginPlace): Plugin {
  // Amplifier reads its settings here whatever AMPLIFIER_HOME says.
  const folder = `${home}/.amplifier`
  const ownFolder = `${folder}/vantage`
  const bundle = `${ownFolder}/bundle.yaml`
  const source = (name: string): string => `${ownFolder}/hook/amplifier_module_hooks_vantage/${name}.py`
  return {
    ownFolder,
    entry: appBundleEntry(`${folder}/settings.yaml`, `file://${bundle}`),
    answerFile: source('answers'),
    files(choices) {
      // Null for a job that the user left out.
      const jobs: Record<string, string | null> = { stop, answers: choices.answers ? answers : null }
      const sources = Object.entries({ session, terminal: choices.answers ? terminal : null, ...jobs, __init__: init })
      const config = { launcher, jobs: Object.keys(jobs).filter((job) => jobs[job] !== null) }
      return {
        ...Object.fromEntries(sources.map(([name, text]) => [source(name), text])),
        [bundle]: bundleText(config),
      }
    },
  }
}

function bundleText(config: object): string {
  return `# Vantage's gates. \`vantage gate uninstall\` removes this folder.
bundle:
  name: vantage
  version: 1.0.0
hooks:
  - module: hooks-vantage
    source: ./hook
    config: ${JSON.stringify(config)}
`
}
