import { expect, test } from 'vitest'
import { offered, unwatchEdits, userEdits, watchAllEdits } from '../../../renderer/machines/watch-list.ts'
import { machineView, tailnetMachine } from '../../support/views.ts'

const watch = (...value: string[]) => ({ path: ['tailscale', 'watch'], value })

test('"all mine" offers own machines and tagged servers, and writes `mine` only if all of them are chosen', () => {
  const [desk, mini, server] = [
    tailnetMachine('desk'),
    tailnetMachine('mini'),
    tailnetMachine('ci', { mine: false, tags: ['tag:ci'] }),
  ]
  const leftOut = [
    { ...tailnetMachine('phone'), watchable: false },
    tailnetMachine('theirs', { mine: false }),
    tailnetMachine('watched', {}, true),
  ]
  const offer = offered([desk, mini, server, ...leftOut])
  expect(offer).toEqual([desk, mini, server])
  expect(watchAllEdits({ tailscale: { watch: ['old'] } }, offer, offer)).toEqual([watch('old', 'mine', 'ci')])
  expect(watchAllEdits({}, offer, [mini])).toEqual([watch('mini')])
})

test('to stop watching one machine leaves the others that its tag covered', () => {
  const [one, two] = [
    tailnetMachine('one', { tags: ['tag:ci'] }, true),
    tailnetMachine('two', { tags: ['tag:ci'] }, true),
  ]
  const written = {
    tailscale: { watch: ['tag:ci', 'One.example.ts.net.', 'mini'] },
    machines: [{ name: 'one', ssh: 'ci@one' }],
  }
  expect(unwatchEdits(written, one, [one, two])).toEqual([watch('two', 'mini'), { path: ['machines', 0] }])
})

test.each([
  ['lab', 'ci@lab'],
  ['dev@lab', 'ci@lab'],
  ['ssh://dev@lab:2222', 'ssh://ci@lab:2222'],
])('another user on %s is %s', (ssh, value) => {
  expect(userEdits({}, machineView('lab', { ssh }), 'ci')).toEqual([
    { path: ['machines', 0], value: { name: 'lab', ssh: value } },
  ])
  expect(userEdits({ machines: [{ name: 'lab', ssh }] }, machineView('lab', { ssh }), 'ci')).toEqual([
    { path: ['machines', 0, 'ssh'], value },
  ])
})
