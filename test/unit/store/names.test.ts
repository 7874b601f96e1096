import fs from 'node:fs'
import { expect, test } from 'vitest'
import { SavedState } from '../../../electron/fleet/saved-state.ts'
import { SessionIndex } from '../../../electron/store/index/session-index.ts'
import { relabelKey } from '../../../electron/store/names/relabel.ts'
import { recognize } from '../../../electron/store/names/roster.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { scratchFolder } from '../../support/scratch.ts'

const config = configSchema.parse({ history: '36500d' })

/** Each is `name`, for this machine, or `name=destination#node`. */
const machines = (list: string) =>
  list.split(' ').map((entry) => {
    const [name, destination, id] = entry.split(/[=#]/)
    const ssh = destination ? { destination } : null
    return { name, local: destination === undefined, watched: true, ssh, tailnet: id ? { id } : null }
  })

test.each([
  ['this machine', ['mac', 'dhcp-7'], { mac: 'dhcp-7' }],
  ['a configured one', ['mac lab=a', 'mac anvil=a'], { lab: 'anvil' }],
  ['a new address', ['mac lab=a', 'mac lab=b'], {}],
  ['a new address, then a new name', ['lab=a', 'lab=b', 'anvil=b'], { lab: 'anvil' }],
  ['a swap', ['one=a two=b', 'one=b two=a'], { one: 'two', two: 'one' }],
  ['a name that another machine takes', ['mac', 'mac-local mac=a'], { mac: 'mac-local' }],
  ['the name of one that left', ['one=a two=b', 'one=b'], { two: 'one', one: 'one-2' }],
  ['one that comes back', ['mac lab=a', 'mac', 'mac anvil=a'], { lab: 'anvil' }],
  ['a second entry for one address', ['lab=a', 'extra=a lab=a'], {}],
  ['a tailnet machine, after a start without Tailscale', ['gpu=gpu.net#1', 'gpu=', 'rig=rig.net#1'], { gpu: 'rig' }],
  ['another user of a tailnet machine', ['gpu=gpu.net#1', 'ci=ci@gpu.net#1'], {}],
])('a rename is told from a new machine: %s', (_, lists, renames) => {
  const last = lists.reduce(({ roster }, list) => recognize(roster, machines(list)), recognize([], []))
  expect(Object.fromEntries(last.renames)).toEqual(renames)
})

test.each([
  ['failed:api:api/codex/1', 'failed:api:new/codex/1'],
  ['batch:ends:api:api/codex/1', 'batch:ends:new:new/codex/1'],
  ['machine-not-visible:api', 'machine-not-visible:new'],
  ['machine:api-2', 'machine:api-2'],
  ['agent:my-api/codex/1', 'agent:my-api/codex/1'],
  ['heartbeat-stale:api', 'heartbeat-stale:api'],
])('only the machine changes in the alert key %s', (key, renamed) => {
  expect(relabelKey('alerts/app/episodes', key, new Map([['api', 'new']]))).toBe(renamed)
})

function fromFormat1() {
  const folder = scratchFolder()
  fs.cpSync('test/fixtures/format-1', folder, { recursive: true })
  const store = openStore(folder)
  const cartOn = (machine: string) => `${machine}/claude-code/11111111-1111-4111-8111-111111111111`
  return { folder, store, saved: new SavedState(store), index: new SessionIndex(folder, store), cartOn }
}

test.each([true, false])('what format version 1 stored follows two renames and a swap (indexed: %s)', (isIndexed) => {
  const { folder, store, saved, index, cartOn } = fromFormat1()
  saved.followNames(machines('mac studio=a lab=b'))
  if (isIndexed) index.search({}, config)
  saved.correct(cartOn('lab'), 7)
  store.shelf('alerts/snoozes').set('machine:studio', { subject: { type: 'machine', id: 'studio' }, until: 1 })
  saved.followNames(machines('mac studio=b lab=a'))
  new SavedState(openStore(folder)).followNames(machines('mac studio=b lab=a'))
  saved.followNames(machines('mac studio=b 東京/1=a'))

  const cart = cartOn('東京/1')
  expect([saved.dismissed(cart), saved.correction(cart)]).toEqual([['claim:2'], 42])
  expect([saved.dismissed(cartOn('studio')), saved.correction(cartOn('studio'))]).toEqual([undefined, 7])
  expect(saved.lastKnown('東京/1').agents).toContainEqual(expect.objectContaining({ id: cart, machine: '東京/1' }))
  expect(store.shelf('alerts/snoozes').get('machine:東京/1').subject.id).toBe('東京/1')
  expect(index.search({ text: '東京', issue: 42 }, config).sessions).toMatchObject([{ id: cart, machine: '東京/1' }])
  expect(index.choices(undefined, config).machines).toEqual(['東京/1'])
})

test('a record under a name that no machine has counts for its session, and can be undone', () => {
  const { store, saved, cartOn } = fromFormat1()
  const cart = cartOn('dhcp-7')
  store.dismissed.set(cart, ['push:1'])
  saved.followNames(machines('dhcp-7'))
  expect([saved.dismissed(cart), saved.correction(cart)]).toEqual([['push:1', 'claim:2'], 42])
  saved.undismiss(cart, 'claim:2')
  saved.correct(cart, 'auto')
  expect([saved.dismissed(cart), saved.correction(cart)]).toEqual([['push:1'], null])
})
