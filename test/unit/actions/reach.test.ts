import { expect, test } from 'vitest'
import { isPaneInDoubt, type SeenSession } from '../../../electron/actions/reach.ts'
import { opencode } from '../../../electron/agents/opencode/opencode.ts'
import { processOf } from '../../support/session-events.ts'

test.each([
  ['OC | Fix the cart', false],
  ['OC | Write the notes', true],
  ['', false],
  [null, true],
])('with the title %o, a pane of OpenCode may show another session: %o', (title, doubted) => {
  const process = processOf('opencode', { pane: { id: '%1', session: 'work', socket: null, title } })
  const seen = {
    session: { agent: opencode, presence: { owner: { process, fact: { basis: 'inferred' } } } },
    view: { title: 'Fix the cart' },
    watch: { seen: { processes: [process] } },
  }
  expect(isPaneInDoubt(seen as unknown as SeenSession)).toBe(doubted)
})
