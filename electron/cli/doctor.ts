/** `vantage doctor` */
import type { Config } from '../../shared/config.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import { oneLine } from '../../shared/excerpt.ts'
import { diagnose, diagnosticsReport } from '../engine/doctor.ts'
import { withOnePass } from '../engine/one-pass.ts'
import { openLog } from '../store/log.ts'
import { vantagePaths } from '../store/paths.ts'
import { lineWidth, wordLines } from './columns.ts'
import { commandActor } from './command-actor.ts'
import { jsonText, print, type Style, styled } from './output.ts'
import { thisCli } from './self.ts'

const styles: Record<Diagnosis['result'], Style> = { ok: 'green', warning: 'yellow', failed: 'red', skipped: 'dim' }

export function doctor(options: { json?: boolean; export?: boolean; check?: boolean }): Promise<void> {
  const environment = process.env
  return withOnePass(environment, async ({ fleet, snapshot, config, store }) => {
    const actor = commandActor(config, store)
    const checks = [...(await diagnose({ fleet, snapshot, actor, cli: thisCli() })), ...desktopNotes(config)]
    if (options.export) print(diagnosticsReport(snapshot, checks, openLog(vantagePaths().logFile).read(), environment))
    else print(options.json ? jsonText({ checks: checks.map(publicCheck) }, 2) : checks.map(checkText).join('\n'))
    if (options.check && checks.some(({ result }) => result === 'failed')) process.exitCode = 1
  })
}

/** The keychain and the system's notifications answer only to the app. */
function desktopNotes({ alerts }: Config): Diagnosis[] {
  const targets = alerts.deliver.map(({ type, url }) => `${type} at ${new URL(url).host}`)
  return [
    {
      subject: 'Keychain',
      result: 'skipped',
      detail: 'The CLI takes tokens from VANTAGE_GITEA_TOKEN and VANTAGE_TAILSCALE_KEY.',
      fix: 'Open Doctor in the app to check the keychain.',
    },
    {
      subject: 'Notifications',
      result: 'skipped',
      detail:
        targets.length > 0
          ? `Alerts go to ${targets.join(' and ')}.`
          : 'The CLI prints alerts, and "alerts.deliver" names nowhere else.',
      fix: 'Open Doctor in the app to check the system’s notifications.',
    },
  ]
}

/** Programs depend on it: add fields, never rename or remove one. */
function publicCheck({ subject, result, detail, fix }: Diagnosis): Diagnosis {
  return { subject, result, detail, fix }
}

function checkText({ subject, result, detail, fix }: Diagnosis): string {
  const indent = ' '.repeat(9)
  // In a pipe each finding stays on one line, where grep can find it whole.
  const fitted = (text: string): string[] =>
    process.stdout.isTTY ? wordLines(text, lineWidth() - indent.length) : [text]
  const lines = [
    ...fitted(`${styled('bold', oneLine(subject))}: ${oneLine(detail)}`),
    ...(fix === null || result === 'ok' ? [] : fitted(styled('dim', oneLine(fix)))),
  ]
  return styled(styles[result], result.padEnd(indent.length)) + lines.join(`\n${indent}`)
}
