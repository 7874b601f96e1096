import { expect, test } from 'vitest'
import { hour, minute } from '../../../shared/duration.ts'
import { World } from './world.ts'

function redWork(world: World, digit: string, sessions = []) {
  const commit = digit.repeat(40)
  const ci = { commit, state: 'failed', failed: [{ name: 'test', url: null }], at: world.time }
  const git = { head: commit, commits: [{ sha: commit }] }
  return { id: `w${digit}`, repository: 'shop', machine: 'mac', branch: 'total', sessions, git, host: { ci } }
}

const rung = (world: World) => world.notices.filter(({ announce }) => announce)

test('red CI notifies once for a commit, through a restart and a second run, and lands on the work', () => {
  const world = new World().run(minute)
  const item = redWork(world, '1')
  world.work = [item]
  world.run(minute).restart()
  for (const work of [[], [item], [{ ...item, host: { ci: { ...item.host.ci, state: 'pending' } } }], [item]]) {
    world.work = work
    world.run(5 * minute)
  }
  expect(rung(world)).toMatchObject([
    {
      kind: 'ci-failed',
      subject: { type: 'work', id: 'w1' },
      title: 'shop on mac: CI failed for total',
      body: 'Commit 1111111: test failed.',
    },
  ])
  world.work = [{ ...redWork(world, '2'), id: 'w1' }]
  expect(rung(world.run(minute))).toHaveLength(2)
})

test.each(['claim', 'work'])('the claim that it contradicts adds no banner, if the %s shows it first', (first) => {
  const world = new World().run(minute)
  const session = world.mac.start('shop')
  const item = redWork(world, '1', [{ agentId: session.id }])
  world.work = [first === 'work' ? item : { ...item, host: null }]
  world.run(minute)
  session.finish('contradicted')
  session.audit.claim.check = { command: 'CI on 1111111', summary: 'test: failure', at: world.time }
  world.run(minute).work = [item]
  expect(rung(world.run(hour))).toMatchObject([{ kind: 'ci-failed', subject: { type: 'work', id: 'w1' } }])
})

test('failures from before the first start are silent, and several new ones share a banner', () => {
  const world = new World()
  world.work = [redWork(world, '1')]
  world.work[0].host.ci.at -= hour
  expect(rung(world.run(minute))).toEqual([])
  world.work.push(redWork(world, '2'), redWork(world, '3'))
  expect(rung(world.run(minute))).toMatchObject([
    { title: 'CI failed on 2 pieces of work', subject: { type: 'review' } },
  ])
})
