/** Sets each process that looks like an agent beside the role that Vantage gave it. */
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { agents } from '../../electron/agents/registry.ts'
import type { FleetMember } from '../../electron/fleet/fleet-member.ts'
import type { ProcessInfo } from '../../shared/observation.ts'

const programs = agents.flatMap((agent) => agent.programs).join('|')
const agentLike = new RegExp(programs, 'i')
const knownProgram = new RegExp(
  `^((${programs})(-code|-cli|\\.m?js|\\.exe)?|cli\\.m?js|node|bun|python[\\d.]*|(ba|z)?sh)$`,
  'i',
)
const knownWord =
  /^(-[cpr]|--(print|prompt|resume|continue|bg|managed-daemon|type)|exec|run|resume|serve|daemon|attach|mcp|(app|mcp)-server)$/

/** A command line can hold a prompt, so only the words that tell a role are kept. */
export function outlineOf(args: string): string {
  const words = args.split(/\s+/).map((word) => {
    const [name, option = ''] = [path.basename(word), word.split('=')[0]]
    return knownProgram.test(name) ? name : knownWord.test(option) ? option : '…'
  })
  return words.filter((word, index) => word !== '…' || words[index - 1] !== '…').join(' ')
}

function roleOf(process: ProcessInfo, member: FleetMember): string {
  const roles = (member.watch?.found ?? []).flatMap(({ agent, presence, sessionId }) => {
    const row = member.agents.find((each) => each.sessionId === sessionId)
    const session = `a ${agent.label} session (${row ? `${row.state}, ${row.basis}` : 'not listed'})`
    if (presence?.owner?.process.pid === process.pid) return `runs ${session}`
    if (presence?.terminal?.pid === process.pid) return `is the terminal of ${session}`
    return presence?.keeper?.pid === process.pid ? `keeps ${session} loaded` : []
  })
  if (roles.length > 0) return roles.join(', ')
  const agent = agents.find((each) => each.isAgent(process))
  if (!agent) return 'a helper or a namesake, and no agent'
  return `${agent.label}, ${process.reach === 'own' ? 'tied to no session' : `out of reach (${process.reach})`}`
}

function column(name: string): Map<number, string> {
  const text = execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', `${name}=`], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  return new Map(Array.from(text.matchAll(/^ *(\d+) +(.*)$/gm), ([, pid, value = '']) => [Number(pid), value]))
}

/** The system's own list is read too, so that a process which the probe missed shows up. */
export function processLines(member: FleetMember): string[] {
  const seen = member.watch?.seen
  if (!seen) throw new Error(`The probe could not read this machine: ${member.obstacle?.detail}`)
  const reported = seen.processes.filter(({ name, args }) => agentLike.test(`${name} ${args}`))
  const names = column('comm')
  const missed = [...column('args')].filter(
    ([pid, args]) => agentLike.test(args) && !reported.some((process) => process.pid === pid),
  )
  return [
    ...reported.map((process) => {
      const { pid, parentPid, name, args, tty, cwd, pane } = process
      const known = Object.entries({ terminal: tty, folder: cwd, pane }).map(
        ([what, it]) => `${it ? '' : 'no '}${what}`,
      )
      return `${pid} ${name} [${outlineOf(args)}], child of ${parentPid}, ${known.join(', ')}: ${roleOf(process, member)}`
    }),
    ...missed.map(
      ([pid, args]) => `${pid} ${path.basename(names.get(pid) ?? '')} [${outlineOf(args)}]: not reported by the probe`,
    ),
    ...seen.gaps.map(({ reason }) => `The probe has a gap: ${reason}`),
  ]
}
