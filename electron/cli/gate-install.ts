/** `vantage gate install` and `vantage gate uninstall` */
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { oneLine, plainText } from '../../shared/excerpt.ts'
import { type GateChange, type GateRequest, outcomeText, type SelfTest } from '../../shared/gate.ts'
import type { AgentKind } from '../../shared/vocabulary.ts'
import { agents } from '../agents/registry.ts'
import { type Gates, gatesHere } from '../gate/install/change.ts'
import { thisMachine } from '../gate/install/machine.ts'
import { findRepository, type Repository } from '../gate/repository.ts'
import { confirmed } from './gate-confirm.ts'
import { print, styled, warn } from './output.ts'
import { thisCli } from './self.ts'

export interface InstallOptions {
  agent?: string[]
  repository?: string | false
  answers?: boolean
  verdicts?: boolean
  recall?: boolean
  machine?: string
  yes?: boolean
  dryRun?: boolean
}

export async function changeGates(action: GateRequest['action'], options: InstallOptions): Promise<void> {
  const { agent, repository, answers, verdicts, recall, machine } = options
  const named = typeof repository === 'string' ? repository : undefined
  const request = { action, kinds: agent?.map(kindOf), answers, verdicts, recall, repository: named }
  if (machine !== undefined)
    return (await import('./gate-machine.ts')).withGatesOn(machine, (gates) => change(gates, request, options))
  if (named === '') throw new Error('--repository needs a folder.')
  const gates = gatesHere(thisMachine(process.env), thisCli(), repository === undefined ? currentRepository() : null)
  return change(gates, { ...request, repository: named && path.resolve(named) }, options)
}

async function change(gates: Gates, request: GateRequest, { yes, dryRun }: InstallOptions): Promise<void> {
  const { id, changes, briefings = [] } = await gates.plan(request)
  if (changes.length > 0) {
    print(`${changesText(changes)}\n`)
    if (briefings.length > 0) print(`${briefings.map(oneLine).join('\n')}\n`)
    if (!dryRun && !yes && !process.stdin.isTTY)
      throw new Error('Nothing was changed, as there is no terminal to ask in. Add --yes to go ahead.')
    if (dryRun || !(yes || (await confirmed('Make these changes?')))) return print('Nothing was changed.')
  } else if (dryRun) return print(outcomeText(request.action, { files: 0 }))
  const outcome = await gates.apply(request, id)
  const { selfTests, notes } = outcome
  print([outcomeText(request.action, outcome), ...selfTests.map(selfTestText), ...notes.map(oneLine)].join('\n'))
  if (selfTests.some(({ failure }) => failure !== null)) process.exitCode = 1
}

function selfTestText({ subject, failure }: SelfTest): string {
  return failure === null
    ? `Self-test ${styled('green', 'passed')}: ${oneLine(subject)} blocks.`
    : `Self-test ${styled('red', 'FAILED')}: ${oneLine(subject)} does not block. ${oneLine(failure)}`
}

/** The agents' gates need no git, so its absence or its distrust of this folder must not stand in their way. */
function currentRepository(): Repository | null {
  try {
    return findRepository(process.cwd(), process.env)
  } catch (error) {
    warn(`This folder is left out: ${messageOf(error)}`)
    return null
  }
}

function kindOf(name: string): AgentKind {
  const agent = agents.find(({ kind }) => kind === name)
  if (!agent) throw new Error(`"${name}" is not one of ${agents.map(({ kind }) => kind).join(', ')}.`)
  return agent.kind
}

/** Every agent gets the same skill, which is shown once. */
function changesText(changes: GateChange[]): string {
  return changes
    .map(({ action, path: file, diff }, index) => {
      const first = changes.findIndex((other) => other.diff === diff)
      const lines =
        first < index ? [`The same as in ${oneLine(changes[first]?.path ?? '')}`] : plainText(diff).split('\n')
      const body = lines.map(
        (line) => `  ${styled(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line)}`,
      )
      return [styled('bold', `${action} ${oneLine(file)}`), ...body].join('\n')
    })
    .join('\n\n')
}
