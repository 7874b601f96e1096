/** `npm run mac-report`: tries everything that a first run on a Mac can show, and writes one masked file. */
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Command, Option } from 'commander'
import { ask } from './questions.ts'
import { runStep } from './step.ts'
import { type Entry, lineOf, reportText } from './text.ts'

const parts = ['versions', 'smoke', 'unit', 'processes', 'verify', 'logins', 'questions'] as const
type Part = (typeof parts)[number]
type Step = [part: Part, name: string, seconds: number, command: string[]]

const options = new Command('npm run mac-report --')
  .option('--app <path>', 'a packaged app to try, in place of building one')
  .option('--out <file>', 'where the report goes', 'dist/mac-report.md')
  .addOption(new Option('--skip <parts...>', 'the parts to leave out').choices(parts))
  .parse()
  .opts<{ app?: string; out: string; skip?: Part[] }>()

const isMac = process.platform === 'darwin'
const arch = process.arch === 'x64' ? '' : `-${process.arch}`
const built = isMac ? `${process.env.MAC_BUILDS}/package/mac${arch}/Vantage.app` : `dist/linux${arch}-unpacked`
const display = isMac || process.env.DISPLAY ? [] : ['xvfb-run', '--auto-servernum']
const smokeSteps = [...(isMac ? ['signature'] : []), 'keychain', 'command', 'agent', 'second-launch', 'quit']
const smoke = [...display, 'bash', 'build/smoke.sh', options.app ?? built]
// With `--dir` first, package.sh would replace the app that `npm start` may be running.
const packaging: Step = [
  'smoke',
  'Build the app',
  900,
  ['bash', 'build/package.sh', isMac ? '--mac' : '--linux', '--dir'],
]
const unit = ['bash', 'build/test.sh', 'unit']
const fleet = [
  'sh',
  '-ec',
  'vite build --config build/mac-report/vite.config.ts --logLevel error; exec node --no-warnings out/mac-report/fleet.cjs "$0"',
]

const steps: Step[] = [
  ['versions', 'Versions', 120, ['bash', 'build/mac-report/versions.sh']],
  ['versions', 'Login shell', 60, ['sh', 'build/mac-report/login-shell.sh']],
  ['processes', 'Processes that look like agents', 180, [...fleet, 'processes']],
  ['logins', 'A login to each machine with actions on', 180, [...fleet, 'logins']],
  ['verify', 'A verify that opens sockets', 180, ['bash', 'build/mac-report/verify.sh']],
  ...(options.app ? [] : [packaging]),
  ...smokeSteps.map((name): Step => ['smoke', `Smoke test: ${name}`, 300, [...smoke, name]]),
  ['unit', 'Unit tests of the probe', 900, [...unit, 'test/unit/probe/']],
  ['unit', 'Unit tests of actions', 600, [...unit, 'test/unit/actions/']],
]

const entries: Entry[] = []
const stop = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())

/** The file is whole after every step, so that a run which is cut short still leaves a report. */
function record(entry: Entry): void {
  entries.push(entry)
  fs.writeFileSync(options.out, reportText(entries, os.homedir()), { mode: 0o600 })
  console.log(lineOf(entry, os.homedir()))
}

function skipped(part: Part, name: string): Entry | null {
  if (options.skip?.includes(part)) return { name, result: 'skipped', note: `--skip ${part}` }
  return stop.signal.aborted ? { name, result: 'skipped', note: 'the report was interrupted' } : null
}

fs.mkdirSync(path.dirname(options.out), { recursive: true })
console.log('This takes some minutes. It goes on after a step that fails, and Ctrl-C keeps what it has found.')
for (const [part, name, seconds, command] of steps)
  record(skipped(part, name) ?? { name, ...(await runStep(command, seconds, stop.signal)) })
const unasked = skipped('questions', 'Questions')
const wasInterrupted = stop.signal.aborted
for await (const entry of unasked ? [unasked] : ask(stop)) record(entry)

console.log(`\nThe report is in ${path.resolve(options.out)}. Read it before you share it.`)
if (wasInterrupted || entries.some(({ result }) => result === 'FAILED')) process.exitCode = 1
