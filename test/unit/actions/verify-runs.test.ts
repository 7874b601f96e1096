import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { VerifyRuns } from '../../../electron/actions/verify/runs.ts'
import type { Verifier } from '../../../electron/actions/verify/verify.ts'

test('a machine runs one verification at a time, and one that is cancelled while it waits never starts', async () => {
  const fail = new Map<string, (error: Error) => void>()
  const runs = new VerifyRuns(({ agentId }) => new Promise((_, reject) => fail.set(agentId, reject)))
  const [here, there] = [{}, {}]
  const members = { first: here, cancelled: here, last: here, far: there }
  const start = (agentId: string) => void runs.start({ agentId, member: members[agentId] } as Verifier, 'plan')
  const states = async () => {
    await setImmediate()
    return Object.keys(members).map((agentId) => runs.progress(agentId)?.state)
  }
  Object.keys(members).forEach(start)
  expect(await states()).toEqual(['running', 'queued', 'queued', 'running'])
  expect(() => start('last')).toThrow('being verified already')

  runs.cancel('cancelled')
  fail.get('first')!(new Error('The link was cut.'))
  expect(await states()).toEqual(['fell-short', 'cancelled', 'running', 'running'])
  expect([...fail.keys()]).toEqual(['first', 'far', 'last'])
})
