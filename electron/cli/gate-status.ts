/** `vantage gate status` */
import { oneLine } from '../../shared/excerpt.ts'
import type { GateStatus, LetThrough } from '../../shared/gate.ts'
import { agentWords, ago } from '../../shared/wording.ts'
import { thisMachine } from '../gate/install/machine.ts'
import { gateStatus } from '../gate/install/status.ts'
import { type Cell, jsonText, print, styled, table } from './output.ts'
import { thisCli } from './self.ts'

const mostShown = 10

export interface StatusOptions {
  json?: boolean
  machine?: string
}

export async function showGates({ json, machine }: StatusOptions): Promise<void> {
  const show = (status: GateStatus): void => print(json ? jsonText(status, 2) : statusText(status, Date.now()))
  if (machine === undefined) return show(await gateStatus(thisMachine(process.env), thisCli().file))
  return (await import('./gate-machine.ts')).withGatesOn(machine, async (gates) => show(await gates.status()))
}

function presence(isThere: boolean | null | undefined): string {
  return isThere ? 'installed' : isThere === false ? 'absent' : ''
}

function statusText(status: GateStatus, now: number): string {
  const { agents, repositories, ungated, stopped, letThrough, version, outdated, warnings } = status
  const who = ({ gate, kind }: LetThrough): string =>
    gate === 'commit' ? 'git commit' : kind === null ? 'An agent' : agentWords[kind]
  const agentRows = agents.map(({ label, stopGate, lastRanAt, skill, answers, verdicts, recall, note }): Cell[] => [
    label,
    [stopGate, stopGate === 'failing' ? 'red' : null],
    lastRanAt === null ? '' : ago(lastRanAt, now),
    skill ? 'installed' : 'absent',
    answers ? 'installed' : '',
    presence(verdicts),
    presence(recall),
    note ?? '',
  ])
  const stoppedRows = stopped.slice(0, mostShown).map((run) => [ago(run.at, now), who(run), run.cwd, run.reason])
  const letThroughRows = letThrough.slice(0, mostShown).map((run) => [ago(run.at, now), who(run), run.reason])
  return [
    agents.length === 0
      ? 'No agent has been run on this machine.'
      : table(
          ['AGENT', 'STOP GATE', 'LAST RAN', 'SKILL', 'ANSWER HOOK', 'VERDICTS', 'RECALL', 'NOTE'],
          agentRows,
          'whole',
        ),
    agents
      .flatMap(({ label, stopGate, uncovered }) =>
        stopGate === 'installed' && uncovered ? oneLine(`Not gated in ${label}: ${uncovered}`) : [],
      )
      .join('\n'),
    [
      `Commit gate: ${repositories.map(oneLine).join(', ') || 'in no repository'}`,
      ...ungated.map(({ root, reason }) => `${styled('red', 'Not in force')} in ${oneLine(`${root}: ${reason}`)}`),
    ].join('\n'),
    stopped.length === 0 ? 'Nothing has been stopped.' : table(['STOPPED', 'WHO', 'WHERE', 'WHY'], stoppedRows),
    letThrough.length > 0 && table(['LET THROUGH', 'WHO', 'ERROR'], letThroughRows),
    ...warnings.map(({ text, fix }) => styled('yellow', oneLine(`${text} ${fix}`))),
    version !== null &&
      `The hooks run Vantage ${oneLine(version)}.${outdated ? ' Install again to upgrade the gates.' : ''}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
