/**
 * The hook module and the bundle that lists it. Amplifier won't start if a module's source folder is missing, and only
 * warns if a bundle is. So the source is the bundle's own folder, which lies apart from the app and its data.
 */
import type { Plugin, PluginPlace } from '../../plugin.ts'
import init from './amplifier_module_hooks_vantage/__init__.py?raw'
import answers from './amplifier_module_hooks_vantage/answers.py?raw'
import childGuidance from './amplifier_module_hooks_vantage/guidance.py?raw'
import recall from './amplifier_module_hooks_vantage/recall.py?raw'
import session from './amplifier_module_hooks_vantage/session.py?raw'
import stop from './amplifier_module_hooks_vantage/stop.py?raw'
import terminal from './amplifier_module_hooks_vantage/terminal.py?raw'
import verdicts from './amplifier_module_hooks_vantage/verdicts.py?raw'
import { gapsIn } from './gaps.ts'
import { appBundleEntry } from './settings.ts'

export function plugin({ home, launcher, guidance }: PluginPlace): Plugin {
  // Amplifier reads its settings here whatever AMPLIFIER_HOME says.
  const folder = `${home}/.amplifier`
  const ownFolder = `${folder}/vantage`
  const bundle = `${ownFolder}/bundle.yaml`
  const source = (name: string): string => `${ownFolder}/amplifier_module_hooks_vantage/${name}.py`
  return {
    ownFolder,
    entry: appBundleEntry(`${folder}/settings.yaml`, `file://${bundle}`),
    answerFile: source('answers'),
    briefingFiles: { verdicts: source('verdicts'), recall: source('recall') },
    gaps: () => gapsIn(folder, ownFolder, `file://${bundle}`),
    files(choices) {
      // Null for a job that the user left out.
      const jobs: Record<string, string | null> = {
        stop,
        guidance: childGuidance,
        verdicts: choices.verdicts ? verdicts : null,
        recall: choices.recall ? recall : null,
        answers: choices.answers ? answers : null,
      }
      const sources = Object.entries({ session, terminal: choices.answers ? terminal : null, ...jobs, __init__: init })
      const config = { launcher, jobs: Object.keys(jobs).filter((job) => jobs[job] !== null) }
      return {
        ...Object.fromEntries(sources.map(([name, text]) => [source(name), text])),
        [`${ownFolder}/guidance.md`]: guidance,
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
context:
  include:
    - vantage:guidance.md
hooks:
  - module: hooks-vantage
    source: ./
    config: ${JSON.stringify(config)}
`
}
