import { expect, test } from 'vitest'
import { heartbeatTarget, heartbeatView } from '../../../electron/status/heartbeat.ts'
import { hour, minute, second } from '../../../shared/duration.ts'

const now = Date.parse('2030-01-07T12:00:00Z')
const old = now - hour
const period = { name: 'foreman', every: minute, grace: 30 * second }
const view = (input) =>
  heartbeatView({
    entry: { ...period, file: '~/beat' },
    machine: 'lab',
    clockOffset: 0,
    visible: true,
    previous: null,
    finishedAt: null,
    slept: null,
    now,
    ...input,
  })
const file = (modifiedAt: number, content = '') => ({
  result: 'file',
  modifiedAt,
  content,
  checkedAt: now,
  command: 'stat',
})
const probed = (result: string) => ({ result, detail: result, checkedAt: now, command: 'ps' })

test.each([
  [0, 'fresh'],
  [62, 'fresh'],
  [75, 'late'],
  [90, 'stale'],
  [-500, 'fresh'],
])('a file %i s old is %s in one pass, whatever the skew', (age, state) => {
  for (const clockOffset of [0, 5 * hour, -5 * hour])
    expect(view({ clockOffset, reading: file(now + clockOffset - age * second) }).state).toBe(state)
})

test.each([
  `${old / 1000}\n`,
  `${old}`,
  `${old / 1000}.123456`,
  `${old}000000`,
  '\uFEFF2030-01-07T11:00:00Z\r\n',
  '2030-01-07T12:00:00+01:00',
  '2030-01-07 11:00:00,123+00:00',
  'Mon Jan  7 11:00:00 UTC 2030',
  'Mon, 07 Jan 2030 11:00:00 +0000',
  '2030-01-07T11:00:00Z ok',
  `alive ${old / 1000}`,
  `{\n "pid": 7,\n "updatedAt": "2030-01-07T11:00:00.000Z"\n}`,
  `{"ts": ${old / 1000}, "status": "ok"}`,
  `status=ok\nlast_beat=${old / 1000}\n`,
])('a file rewritten with the old time %j is stale', (content) => {
  expect(view({ reading: file(now, content) }).state).toBe('stale')
})

test.each([
  '',
  '48213',
  'ok',
  '0 failed',
  'errors=0',
  'done 3 of 9',
  '2030-01-07 04:00:00',
  `{"started_at": ${old}}`,
  '{"error": null}',
  '{"status": "o',
  '2030-01-07T11:00:00Z\n2030-01-07T11:01:00Z\n',
  `ts=${old} status=failed\nts=${now} status=ok`,
  `{"ts":${old}}\n{"ts":${now}}`,
])('a new file holding %j is fresh', (content) => {
  expect(view({ reading: file(now, content) })).toMatchObject({ state: 'fresh', finished: false })
})

test.each([
  'failed',
  'ERROR\r\n',
  'error: disk full',
  '{"status":"Failed"}',
  '{"ok":false}',
  'state: unhealthy',
  `${now} FAIL`,
])('%j reports a failure', (content) => {
  expect(view({ reading: file(now, content) }).state).toBe('failed')
})

test('a file can say that its job has finished, and its secrets are masked', () => {
  const finished = view({ reading: file(old, 'status=done token=abc123def456') })
  expect(finished.finished).toBe(true)
  expect(JSON.stringify(finished)).not.toContain('abc123def456')
})

test('a missing file was never seen, unless it had beaten', () => {
  const previous = view({ reading: file(now) })
  expect(view({ reading: probed('down') }).state).toBe('never')
  expect(view({ reading: probed('down'), previous, now: now + second }).state).toBe('fresh')
  expect(view({ reading: probed('down'), previous, now: now + 2 * minute }).state).toBe('stale')
  expect(view({ entry: { ...period, file: '~/other' }, reading: probed('down'), previous }).state).toBe('never')
})

test('an unseen machine leaves it unknown, with its last beat', () => {
  const previous = view({ reading: file(now) })
  expect(view({ reading: file(now), visible: false, previous, now: now + hour })).toMatchObject({
    state: 'unknown',
    lastBeatAt: now,
  })
})

test('a service gets its period and grace from when it is first seen down', () => {
  const entry = { ...period, process: 'foreman' }
  const up = view({ entry, reading: probed('up') })
  const down = view({ entry, reading: probed('down'), previous: up, now: now + hour })
  const later = view({ entry, reading: probed('down'), previous: down, now: now + hour + 90 * second })
  expect([up.state, down.state, later.state]).toEqual(['fresh', 'late', 'stale'])
  expect(view({ entry, reading: probed('down') }).state).toBe('stale')
  expect(heartbeatTarget(entry)).toEqual({ type: 'process', pattern: 'foreman' })
})
