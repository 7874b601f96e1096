import { expect, onTestFinished, test, vi } from 'vitest'
import { Loop } from '../../../electron/engine/loop.ts'
import { second } from '../../../shared/duration.ts'
import { World } from '../alerts/world.ts'

test('at a deadline, a loop at rest pings that machine alone, and the answer sends the alert', () => {
  const world = new World()
  const lab = world.add('lab')
  world.add('other')
  world.run(60 * second)
  lab.start('shop').ask()
  const { snapshot, alerts, config } = world.run(2 * second)
  vi.useFakeTimers({ now: world.time })
  onTestFinished(() => void vi.useRealTimers())
  const pinged: string[] = []
  const members = snapshot.machines.map((machine) => {
    const ping = () => {
      pinged.push(machine.name)
      machine.checkedAt = Date.now()
    }
    return { machine, obstacle: null, watch: { restless: false, lookAgain() {}, ping } }
  })
  const { tailscale, machines, agents, quotas } = snapshot
  const rows = () => ({ tailscale, machines, agents, quotas })
  const loop = new Loop({
    isConfigKnown: () => true,
    fleet: {
      work: { update() {}, linked: (same) => same, problems: [], abridged: [] },
      members,
      rows,
      heartbeats: () => [],
      askGitea() {},
      saveNews() {},
      touch() {},
    },
    alerts,
    sleepClock: { sleptSince: () => 0 },
    log: { write: (level, text) => expect(`${level}: ${text}`).not.toMatch(/^error/) },
    config: () => config,
    problems: () => [],
    indexProgress: () => null,
    chores: [],
    onSnapshot() {},
  })
  onTestFinished(() => loop.stop())
  for (const machine of machines) machine.checkedAt = Date.now()

  vi.advanceTimersByTime(42 * second)
  expect([pinged, world.banners]).toEqual([[], []])
  vi.advanceTimersByTime(second)
  expect(world.banners).toEqual(['shop on lab: Needs approval'])
  vi.advanceTimersByTime(60 * second)
  expect(pinged).toEqual(['lab'])
})
