import { expect, test, vi } from 'vitest'
import { retryFailed } from '../../../electron/actions/round.ts'
import { agentView } from '../../support/views.ts'

vi.mock('../../../electron/actions/resume.ts', () => ({ resume: async () => ({ note: 'Resumed.' }) }))

test('a run that can’t be seen, or has been mended since it was shown, does not hold back the others', async () => {
  const targetOf = (agentId: string) => ({
    agentId,
    member: {
      machine: { name: 'anvil' },
      obstacle: agentId === 'unseen' && { detail: 'No answer.' },
      watch: {},
      sessionOf: () => ({}),
      viewOf: () =>
        agentView(agentId, { batch: { id: 'night' }, outcome: agentId === 'mended' ? 'succeeded' : 'failed' }),
    },
  })
  const { runs } = await retryFailed({}, ['unseen', 'mended', 'failed'], targetOf, undefined)
  expect(Object.fromEntries(runs.map(({ agentId, note }) => [agentId, note]))).toEqual({
    unseen: 'anvil can’t be seen. No answer.',
    mended: 'It is no longer a failed run.',
    failed: 'Resumed.',
  })
})
