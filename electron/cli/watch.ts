/** `vantage watch` */
import { oneLine } from '../../shared/excerpt.ts'
import type { Notice } from '../../shared/notice.ts'
import type { MachineView, Snapshot } from '../../shared/snapshot.ts'
import { attentionWords, heartbeatWords, stateWords, visibilityWords } from '../../shared/wording.ts'
import { serveMetrics } from './metrics-server.ts'
import { startEngine } from '../engine/engine.ts'
import { loadConfig } from '../store/config-file.ts'
import { environmentSecrets } from '../store/config-secrets.ts'
import { vantagePaths } from '../store/paths.ts'
import { jsonText, styled, warn } from './output.ts'
import { publicAlert, publicStatus } from './public-status.ts'
import { thisCli } from './self.ts'
import { statusText } from './status-text.ts'
import { WatchOutput } from './watch-output.ts'
import { onRetryRequest, requestRetry } from './watch-retry.ts'

/** The first status waits this long for a slow machine, and then shows it as connecting. */
const firstLookFor = { remote: 1500, local: 10_000 }

interface WatchOptions {
  json?: boolean
  metrics?: string | true
  retry?: boolean
}

export async function watch({ json, metrics, retry }: WatchOptions): Promise<void> {
  if (retry) return requestRetry()
  // A service that starts with a bad config should fail at once. Later mistakes leave the last good one in use.
  loadConfig(vantagePaths().configFile)
  const output = new WatchOutput(process.stdout, () => start())
  const show = json ? jsonPrinter(output, new WatchOutput(process.stderr)) : textPrinter(output)
  let started = false
  const start = (): void => {
    started = true
    if (!output.paused) show(engine.snapshot())
  }
  let awaited = isConnecting
  const engine = startEngine({
    receiver: 'watch',
    environment: process.env,
    secrets: environmentSecrets(process.env, () => engine.config()),
    cli: thisCli(),
    onSnapshot(snapshot) {
      if (started || !awaited(snapshot)) start()
    },
    onNotice(notice) {
      if (output.paused) throw new Error('the output of `vantage watch` is paused. Press Ctrl-Q in its terminal.')
      // A line that was printed can't be corrected.
      if (notice.state === 'firing' && !notice.announce) return
      start()
      if (json) output.print(jsonText(publicAlert(notice)))
      else if (notice.state === 'firing' || notice.announce) output.print(noticeLine(notice))
    },
  })
  const stopListening = onRetryRequest(() => {
    for (const { name, visibility } of engine.snapshot().machines)
      if (visibility.state === 'not-visible') void engine.requests.retry({ machine: name })
  })
  const timers = [
    setTimeout(() => {
      awaited = ({ machines }) => machines.some((machine) => machine.local && isNotReached(machine))
      if (!awaited(engine.snapshot())) start()
    }, firstLookFor.remote),
    setTimeout(start, firstLookFor.local),
  ]
  try {
    const server =
      metrics === undefined ? null : await serveMetrics(metrics === true ? '9464' : metrics, () => engine.snapshot())
    if (server) warn(`Metrics are at ${server.url}`)
    await new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve)
      output.stream.on('error', resolve)
    })
    await server?.close()
  } finally {
    timers.forEach(clearTimeout)
    stopListening()
    await engine.stop()
  }
}

function isConnecting({ machines, tailscale }: Snapshot): boolean {
  return tailscale.state === 'starting' || machines.some(isNotReached)
}

function isNotReached({ visibility }: MachineView): boolean {
  return visibility.state === 'not-visible' && visibility.reason === 'connecting'
}

function jsonPrinter(output: WatchOutput, errors: WatchOutput): (snapshot: Snapshot) => void {
  let printed = ''
  let problems = new Set<string>()
  return (snapshot) => {
    for (const { text } of snapshot.problems)
      if (!problems.has(text)) errors.print(`vantage: ${text.split('\n').map(oneLine).join('\n')}`)
    problems = new Set(snapshot.problems.map(({ text }) => text))
    const line = jsonText({ type: 'status', status: publicStatus(snapshot) })
    if (line !== printed) output.print(line)
    printed = line
  }
}

/** The tables once, and then a line for each change, which suits a terminal and a service's log alike. */
function textPrinter(output: WatchOutput): (snapshot: Snapshot) => void {
  let printed: Map<string, string> | null = null
  return (snapshot) => {
    const lines = stateLines(snapshot)
    if (!printed) output.print(`${statusText(snapshot)}\n`)
    else
      for (const [key, line] of lines)
        if (printed.get(key) !== line) output.print(`${timeOf(snapshot.at)}  ${oneLine(line)}`)
    printed = lines
  }
}

function stateLines({ machines, agents, heartbeats, problems }: Snapshot): Map<string, string> {
  return new Map([
    ...machines.map(({ name, visibility }) => {
      const why = visibility.state === 'not-visible' && visibility.reason !== 'connecting' ? `. ${visibility.fix}` : ''
      const then =
        visibility.state === 'not-visible' && visibility.needsPerson ? ' Then run: vantage watch --retry' : ''
      return [`machine ${name}`, `${name}: ${visibilityWords(visibility)}${why}${then}`] as const
    }),
    ...agents.map(({ id, project, label, machine, state, attention, basis }) => {
      return [
        id,
        `${project} (${label} on ${machine}): ${attention ? attentionWords(attention, basis) : stateWords[state]}`,
      ] as const
    }),
    ...heartbeats.map(
      ({ name, machine, state }) => [`heartbeat ${name}`, `${name} on ${machine}: ${heartbeatWords[state]}`] as const,
    ),
    ...problems.map(({ text }) => [text, text] as const),
  ])
}

function timeOf(at: number): string {
  return styled('dim', new Date(at).toTimeString().slice(0, 8))
}

function noticeLine({ at, state, title, body }: Notice): string {
  return `${timeOf(at)}  ${state === 'firing' ? styled('yellow', 'ALERT') : styled('green', 'OVER')} ${styled('bold', oneLine(title))}  ${body.split('\n').map(oneLine).join(' · ')}`
}
