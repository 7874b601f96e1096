/** Joins this machine, the configured ones and the tailnet into one list. */
import type { Config } from '../../shared/config.ts'
import type { Machine, Obstacle, TailnetInfo } from '../../shared/machine.ts'
import { destinationFor, hostOf, namesOf, targetFor, type Routing } from './ssh-route.ts'
import type { Condition, TailnetNode } from './tailscale-status.ts'

export interface Tailnet {
  /** Null until Tailscale has been asked. */
  condition: Condition | null
  self: TailnetNode | null
  nodes: TailnetNode[]
}

const withoutShell = /^(ios|tvos|android|windows|js|plan9)$/i

const explanations = {
  offline: ['Tailscale says that it is offline.', 'Wake it, and check that Tailscale is running on it.'],
  'key-expired': ['Its Tailscale key has expired.', 'Log in to Tailscale on it again.'],
  'not-authorized': ['It has not been approved for the tailnet.', 'Approve it in the Tailscale admin console.'],
  'hidden-by-policy': [
    'Tailscale does not show it to this machine.',
    'Check that it is still in the tailnet, and that the access policy lets this machine reach its ssh port.',
  ],
  'unknown-host': ['The tailnet shows no machine of this name.', 'Correct or remove it in tailscale.watch.'],
  connecting: ['Tailscale has not answered yet.', 'Wait a moment.'],
} as const

export function isChosen(node: TailnetNode, watch: string[]): boolean {
  return watch.some((entry) => {
    const wanted = entry.toLowerCase().replace(/\.$/, '')
    if (wanted === 'mine') return node.mine
    if (wanted.startsWith('tag:')) return node.tags.some((tag) => tag.toLowerCase() === wanted)
    return namesOf(node).includes(wanted)
  })
}

export function listMachines(config: Config, hostName: string, tailnet: Tailnet, routing: Routing): Machine[] {
  const taken = new Set(config.machines.map(({ name }) => name.toLowerCase()))
  const claim = (...choices: string[]): string => {
    let name = choices.find((choice) => choice !== '' && !taken.has(choice.toLowerCase()))
    for (let copy = 2; name === undefined || taken.has(name.toLowerCase()); copy++) name = `${choices[0]}-${copy}`
    taken.add(name.toLowerCase())
    return name
  }
  const usual = { local: false, watched: true, watchable: true, ssh: null, tailnet: null, obstacle: null }
  const self = tailnet.self && infoOf(tailnet.self)
  const machines: Machine[] = [{ ...usual, name: claim(hostName, `${hostName}-local`), local: true, tailnet: self }]

  const listed = new Set<TailnetNode>()
  for (const { name, ssh } of config.machines) {
    const hostName = routing.habits.hostNameOf(hostOf(ssh))
    // A loopback address is the near end of a tunnel, and says nothing of the machine behind it.
    const reached = tailnet.nodes.find((node) => !hostName.startsWith('127.') && namesOf(node).includes(hostName))
    // A machine that has a tailnet machine's name and another address is the same one, reached another way.
    const node = reached ?? tailnet.nodes.find(({ label, foreign }) => !foreign && label === name.toLowerCase())
    if (node) listed.add(node)
    machines.push({
      ...usual,
      name,
      ssh: reached ? targetFor(ssh, reached, routing) : { destination: ssh, options: [], hostKeys: [] },
      tailnet: node ? infoOf(node) : null,
      obstacle: reached ? obstacleOf(reached, tailnet.condition) : null,
    })
  }

  const watch = config.tailscale.enabled ? config.tailscale.watch : []
  const ordered = tailnet.nodes.toSorted(
    (a, b) => Number(a.foreign) - Number(b.foreign) || a.label.localeCompare(b.label) || a.id.localeCompare(b.id),
  )
  for (const node of ordered.filter((candidate) => !listed.has(candidate))) {
    const name = claim(node.label, node.dnsName)
    const watchable = !withoutShell.test(node.os)
    const watched = watchable && (isChosen(node, watch) || watch.includes(name))
    const destination = destinationFor(node, routing)
    // Searching hashed known hosts is slow, so it is left until a machine is watched.
    const ssh = watched ? targetFor(destination, node, routing) : { destination, options: [], hostKeys: node.hostKeys }
    const obstacle = obstacleOf(node, tailnet.condition)
    machines.push({
      name,
      local: false,
      watched,
      watchable,
      ssh: watchable ? ssh : null,
      tailnet: infoOf(node),
      obstacle,
    })
  }

  // A machine that is watched by name stays in sight even when Tailscale can't say anything about it.
  const everyNode = [...tailnet.nodes, ...(tailnet.self ? [tailnet.self] : [])]
  for (const entry of watch.filter((wanted) => !/^(mine$|tag:)/i.test(wanted))) {
    const name = entry.toLowerCase().replace(/^([a-z][\w-]*)\..*/, '$1')
    if (taken.has(name) || everyNode.some((node) => isChosen(node, [entry]))) continue
    const { condition } = tailnet
    const running = condition?.state === 'running'
    const obstacle = condition && !running ? down(condition) : explained(running ? 'unknown-host' : 'connecting')
    machines.push({ ...usual, name: claim(name), obstacle })
  }
  return machines
}

function obstacleOf(node: TailnetNode, condition: Condition | null): Obstacle | null {
  // A command that fails says nothing about the network, so ssh may go on trying.
  if (condition && condition.state !== 'running' && condition.state !== 'failed') return down(condition)
  if (node.barred) return explained(node.barred)
  return node.online || condition?.state === 'failed' ? null : explained('offline')
}

function explained(reason: keyof typeof explanations): Obstacle {
  const [detail, fix] = explanations[reason]
  return { reason, detail, fix, needsPerson: reason !== 'offline' && reason !== 'connecting' }
}

function down({ detail, fix }: Condition): Obstacle {
  return { reason: 'tailscale-down', detail, fix: fix ?? 'Wait for it to connect.', needsPerson: false }
}

function infoOf({ id, dnsName, addresses, os, tags, owner, mine, online, lastSeen }: TailnetNode): TailnetInfo {
  return { id, dnsName, addresses, os, tags, owner, mine, online, lastSeen }
}
