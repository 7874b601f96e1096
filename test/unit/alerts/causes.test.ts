import { describe, expect, test } from 'vitest'
import { isIgnored } from '../../../electron/status/ignore.ts'
import { summaryOf } from '../../../electron/status/review.ts'
import { day, hour, minute, second } from '../../../shared/duration.ts'
import { contradictedCount } from '../../../shared/wording.ts'
import { World } from './world.ts'

function foreman(world: World, id = 'one') {
  const batch = { id }
  let runs = 0
  return (outcome: string, verdict = null) => {
    const session = world.mac.start(`${id}${runs++}`)
    session.issue = { number: 16 + runs, certain: true, url: `https://git.test/${16 + runs}` }
    session.row = { project: 'shop', batch, outcome }
    if (outcome === 'failed') session.fail()
    else session.finish(verdict)
    if (outcome === 'blocked' || outcome === 'gave-up')
      session.row.attention = { cause: outcome, key: outcome, since: world.time, detail: '' }
    return session
  }
}

describe('a batch of headless runs', () => {
  test('announces each new failure on one banner, which names the issues and opens the batch', () => {
    const world = new World().run(minute)
    const run = foreman(world)
    for (const outcome of ['succeeded', 'failed', 'blocked']) run(outcome)
    world.run(2 * hour, 20 * second).restart()
    const last = run('gave-up')
    const [first] = world.run(minute).notices
    expect(world.notices).toMatchObject([
      { title: 'shop on mac: 3 runs, 1 failed, 1 blocked', body: '#18 out of quota, #19 ended blocked' },
      {
        id: first.id,
        announce: true,
        title: 'shop on mac: 4 runs, 1 failed, 1 blocked, 1 gave up',
        body: '#18 out of quota, #19 ended blocked, #20 gave up',
        subject: { type: 'batch', id: last.id },
      },
    ])
    foreman(world, 'two')('gave-up')
    expect(world.run(minute).notices[2].id).not.toBe(first.id)
  })

  test('rings once for a worker’s question, though the foreman then leaves', () => {
    const world = new World().run(minute)
    const run = foreman(world)
    run('succeeded')
    const worker = run('blocked')
    const attention = { cause: 'question', key: 'question:1', since: world.time, detail: 'Which rate?' }
    Object.assign(worker.row, { state: 'needs-you', attention })
    expect(world.run(3 * minute).notices).toHaveLength(1)
    Object.assign(worker.row, { state: 'ended', attention: { ...attention, cause: 'blocked' } })
    expect(world.run(3 * minute).notices).toHaveLength(1)
  })

  test('that fails every few seconds is announced a few failures at a time, down to the last', () => {
    const world = new World().run(minute)
    const run = foreman(world)
    world.mac.start('running').row = { project: 'shop', batch: { id: 'one' }, outcome: null }
    for (let count = 0; count < 12; count++) {
      run('failed')
      world.run(10 * second)
    }
    expect(world.run(minute).banners.length).toBeLessThanOrEqual(3)
    expect(world.notices.at(-1).body).toMatch(/^#24 .*, #28 out of quota and 7 earlier$/)
  })

  test('loses a retried failure from its banner without a sound, and the banner with the last one', () => {
    const world = new World().run(minute)
    const run = foreman(world)
    const runs = [run('failed'), run('gave-up')]
    world.run(minute)
    for (const { row } of runs) {
      row.attention = null
      world.run(minute)
    }
    const { id } = world.notices[0]
    expect(world.notices.slice(1)).toMatchObject([
      { id, state: 'firing', announce: false, body: expect.stringMatching(/^#18 gave up\n/) },
      { id, state: 'resolved', announce: false },
    ])
  })

  test('names a run with no issue by its title, but not where transcript text is kept out', () => {
    const world = new World().run(minute)
    const run = foreman(world)
    for (const session of [run('failed'), run('gave-up')]) session.issue = null
    expect(world.run(minute).notices).toMatchObject([
      { body: '“Go on” out of quota, “Go on” gave up', plainBody: 'run one0 out of quota, run one1 gave up' },
    ])
  })

  test.each([
    ['succeeded', 'unverified'],
    ['succeeded', 'contradicted'],
  ])('of ten in turn, all %s with a claim that is %s, gives one banner', (outcome, verdict) => {
    const world = new World().run(minute)
    const run = foreman(world)
    for (let count = 0; count < 10; count++) {
      run(outcome, verdict)
      world.run(2 * minute)
    }
    expect(world.run(10 * minute).banners).toHaveLength(1)
  })

  test('that failed before the start is no news, and one that failed during a short stop is', () => {
    const world = new World()
    foreman(world)('failed')
    world.time += minute
    expect(world.run(minute).banners).toEqual([])
    world.power = 'quit'
    foreman(world.run(minute), 'two')('failed')
    world.run(minute).power = 'awake'
    world.restart()
    expect(world.run(minute).banners).toEqual(['shop on mac: Out of quota'])
  })
})

test('a request that takes the place of another gets its own wait and its own alert', () => {
  const world = new World().run(minute)
  const session = world.mac.start('shop')
  session.ask()
  const attention = { cause: 'approval', since: world.time, detail: '' }
  const bannersAfter = (key: string, wait: number) => {
    session.row = { attention: { ...attention, key } }
    return world.run(wait).banners.length
  }
  expect([bannersAfter('first', minute), bannersAfter('second', 30 * second), bannersAfter('second', minute)]).toEqual([
    1, 1, 2,
  ])
})

test('a wait on another machine asks for that machine’s answer from its deadline until it has notified', () => {
  const world = new World()
  const lab = world.add('lab')
  world.run(minute)
  lab.start('shop').ask()
  const at = world.time + 45 * second
  world.run(40 * second)
  expect(world.alerts.overdue(world.time)).toEqual([])
  lab.cut = true
  expect(world.run(10 * second).alerts.overdue(world.time)).toEqual([{ at, machine: 'lab' }])
  lab.cut = false
  expect(world.run(5 * second).banners).toHaveLength(1)
  expect(world.alerts.overdue(world.time)).toEqual([])
})

test('a quota warns once in each window, for all machines that share it', () => {
  const world = new World()
  world.add('lab')
  const see = (usedShare: number, resetsAt: number, machines = ['mac']) => {
    const quota = { kind: 'codex', window: '5-hour', usedShare, resetsAt, seenAt: world.time }
    world.quotas = machines.map((machine) => ({ ...quota, id: machine, machine }))
    return world.run(minute).banners.length
  }
  const reset = world.time + 2 * hour
  expect([see(0.89, reset), see(0.97, reset), see(0.98, reset + 3 * second, ['mac', 'lab'])]).toEqual([0, 1, 1])
  expect([see(0.98, reset, []), see(0.99, reset)]).toEqual([1, 1])
  expect(world.notices[0]).toMatchObject({
    title: 'Codex has used 97% of its 5-hour quota',
    body: expect.stringContaining('It resets at 11:00.'),
  })
  world.quotas = []
  world.run(3 * hour, minute)
  expect(see(0.91, reset + 5 * hour)).toBe(2)
})

describe('an unproven claim', () => {
  test('stays to review, and marks the tray if contradicted, through later prompts', () => {
    const world = new World()
    const session = world.mac.start('shop')
    const after = (verdict) => {
      session.prompt()
      session.finish(verdict)
      const { snapshot } = world.run(minute)
      return [snapshot.agents[0].review.map(({ kind }) => kind).join(), contradictedCount(snapshot)]
    }
    expect(['contradicted', null, 'unclear', 'unverified', 'verified'].map(after)).toEqual([
      ['claim', 1],
      ['claim,finished', 1],
      ['claim,finished', 1],
      ['claim', 0],
      ['finished', 0],
    ])
  })

  test.each([
    [['unverified', 'unclear'], undefined, 1],
    [['unverified', 'verified'], undefined, undefined],
    [['contradicted'], 1, 1],
    [['contradicted'], 2, undefined],
  ])('of %j, with the work proven in turn %s, is that of turn %s', (verdicts, provenInTurn, turn) => {
    const claims = verdicts.map((verdict, index) => ({ verdict, turn: index + 1 }))
    expect(
      summaryOf({ claims, provenInTurn, cycles: [], commits: [], turns: [], figures: { turns: 3 } }).unproven?.turn,
    ).toBe(turn)
  })

  test('notifies once when its issue is closed, unless that was before the first start', () => {
    const world = new World()
    const issue = (number: number, state: string) => ({
      number,
      state,
      certain: true,
      url: `https://git.test/${number}`,
    })
    const [old, open] = [issue(1, 'closed'), issue(2, 'open')].map((link, index) => {
      const session = Object.assign(world.mac.start(`shop${index}`), { issue: link })
      session.finish('unverified')
      return session
    })
    world.time += day
    expect(world.run(minute).banners).toEqual([])
    open.issue = issue(2, 'closed')
    old.prompt()
    world.run(minute).restart()
    expect(world.run(minute).notices).toMatchObject([
      { title: 'shop1 on mac: Issue #2 was closed on unproven work', issueUrl: 'https://git.test/2' },
    ])
  })
})

test.each([
  ['~/scratch/**', '/home/dev/scratch', true],
  ['~/scratch/**', '/home/dev/scratch/.tmp/a', true],
  ['~/scratch/', '/home/dev/scratch/a', true],
  ['~/scratch', '/home/dev/scratchpad', false],
  ['~/scratch/**', '/home/devon/scratch', false],
  ['/home/*/old (2)', '/home/dev/old (2)/a', true],
  ['/tmp/**', '/srv/tmp/a', false],
  ['try-*', '/srv/.hidden/try-1/src', true],
  ['**/sandbox/**', '/srv/sandbox', true],
  ['~/scratch/**', '', false],
])('ignoring %s hides a session in %j: %s', (pattern, cwd, hidden) => {
  expect(isIgnored(cwd, [pattern], '/home/dev')).toBe(hidden)
})
