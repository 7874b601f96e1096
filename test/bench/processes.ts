// What running processes cost, from /proc.
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

const ticksPerSecond = 100

function procFile(pid: number | string, name: string) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    // It has just ended.
    return ''
  }
}

/** A process and its descendants. Their CPU time includes that of children that have ended. */
export function treeOf(root: number) {
  const all = fs.readdirSync('/proc').flatMap((pid) => {
    const [, name, rest] = (/^\d+$/.test(pid) && /\((.*)\) (.*)/s.exec(procFile(pid, 'stat'))) || []
    const fields = rest?.split(' ').map(Number)
    if (!fields) return []
    const cpu = fields.slice(11, 15).reduce((sum, ticks) => sum + ticks) / ticksPerSecond
    return { pid: Number(pid), parent: fields[1], name, cpu }
  })
  const tree = all.filter(({ pid }) => pid === root)
  for (const above of tree) tree.push(...all.filter(({ parent }) => parent === above.pid))
  return tree
}

/** The percentage of one core that the tree uses over the next so many seconds. */
export async function loadOf(root: number, seconds: number) {
  const used = () => treeOf(root).reduce((sum, { cpu }) => sum + cpu, 0)
  const before = used()
  await sleep(seconds * 1000)
  return (100 * (used() - before)) / seconds
}

/** In MB, of the ssh clients and of all the rest. `Pss_Anon` leaves out mapped files, which other programs may share. */
export function memoryOf(root: number, measure: 'Pss' | 'Pss_Anon' = 'Pss') {
  const memory = { own: 0, ssh: 0 }
  const line = new RegExp(`^${measure}: +(\\d+)`, 'm')
  for (const { pid, name } of treeOf(root))
    memory[name === 'ssh' ? 'ssh' : 'own'] += Number(line.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1000
  return memory
}
