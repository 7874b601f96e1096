import { expect, test } from 'vitest'
import { attentionWords, formatTokens, scopeLine, trayState } from '../../../shared/wording.ts'
import {
  agentView,
  heartbeatView,
  lostMachine,
  machineView,
  snapshotOf,
  tailnetMachine,
  waiting,
} from '../../support/views.ts'

test('the scope line counts watched machines, is as old as the oldest check, and names the rest apart', () => {
  const machines = [
    machineView('here', { checkedAt: 9000, unseenAgents: 1 }),
    machineView('slow', { checkedAt: 8000 }),
    { ...lostMachine('lost', 'no-answer'), checkedAt: 1 },
    tailnetMachine('spare'),
    { ...tailnetMachine('phone'), watchable: false },
  ]
  expect(scopeLine(snapshotOf({ machines }), 10_000)).toBe(
    'Visible from this Mac: 2 of 3 machines, checked 2 s ago · 1 agent can’t be read · 1 more not watched',
  )
})

test('the tray puts needing you above blindness, and blindness above work', () => {
  const machines = [lostMachine('lost', 'offline')]
  const agents = [agentView('shop')]
  expect(trayState(snapshotOf({}))).toBe('quiet')
  expect(trayState(snapshotOf({ agents }))).toBe('working')
  expect(trayState(snapshotOf({ agents, machines }))).toBe('partly-blind')
  expect(trayState(snapshotOf({ machines, heartbeats: [heartbeatView('foreman', 'stale')] }))).toBe('needs-you')
  expect(trayState(snapshotOf({ agents: [agentView('shop', { ...waiting('ls', 1), dismissed: true })] }))).toBe('quiet')
})

test('an inferred wait is worded as one', () => {
  expect(attentionWords(waiting('ls', 1).attention!, 'inferred')).toBe('Probably needs approval')
})

test('tokens are rounded without a carry showing', () => {
  expect([999, 1000, 8249, 9960, 167_000, 999_600, 1_050_000].map(formatTokens)).toEqual([
    '999',
    '1k',
    '8.2k',
    '10k',
    '167k',
    '1M',
    '1.05M',
  ])
})
