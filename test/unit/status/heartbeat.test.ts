import { expect, test } from 'vitest'
import { heartbeatTarget, heartbeatView } from '../../../electron/status/heartbeat.ts'
import { heartbeatProblems, heartbeatRows } from '../../../electron/status/heartbeat-rows.ts'
import { day, hour, minute, second } from '../../../shared/duration.ts'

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
const probed = (result: string, checkedAt = now) => ({ result, detail: result, checkedAt, command: 'ps' })

test.each([
  [0, 'fresh'],
  [62, 'fresh'],
  [75, 'late'],
  [90, 'stale'],
  [-500, 'fresh'],
])('a file %i s old is %s in one pass, whatever the skew', (age, state) => {
  for (const clockOffset of [0, 5 * hour, -5 * hour])
    expect(
      view({ clockOffset, reading: { ...file(now + clockOffset - age * second), checkedAt: now + clockOffset } }).state,
    ).toBe(state)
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
  `${old / 1000} ok`,
  '[2030-01-07T11:00:00Z] synced 14 files',
  `{\n "pid": 7,\n "updatedAt": "2030-01-07T11:00:00.000Z"\n}`,
  `{"ts": ${old / 1000}, "status": "ok"}`,
  `{"ts": ${old / 1000}, "ok": true,}`,
  `{'ok': True, 'time': '2030-01-07T11:00:00Z'}`,
  `{ts: 2030-01-07T11:00:00Z}`,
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
  'synced 1500000000',
  '1500000000 bytes copied',
  'rows: 1500000000',
  'replayed up to 2030-01-07T11:00:00Z',
  '{"state":"running","result":"done"}',
  '{"result":"done"}',
  '{"status":"done","running":true}',
  'status=done next_run=12:05',
  'status=done state=sleeping',
  '12:00:00 failed: 0',
  '2030-01-07T12:00:00Z error: none',
  '2030-01-07T12:00:00Z down to 3 jobs',
  '2030-01-07T12:00:00Z INFO: retried after error: timeout',
  '2030-01-07 04:00:00',
  `{"started_at": ${old}}`,
  '{"error": null}',
  '{"status": "o',
  '{"ok": true, "checks": {"cache": {"ok": false}},}',
  '{"ok": true, "note": "was {ok: false}",}',
  '{"ok": true /* "ok": false */}',
  '{"ok": false}\n{"ok": true}',
  '{"ok": false}\nrecovered',
  '{"status": "done", "runn',
  'ok=0 failed=0',
  '2030-01-07T12:00:00Z retrying after {"ok": false}',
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
  '{"ok": false,}',
  '{\n  // by cron\n  "db": {"ok": true},\n  "ok": false,\n}',
  '// by cron\n{\n  "ok": false\n}',
  "{'ok': False, 'error': None}",
  '{ok: false}',
  '```json\n{"ok": false}\n```',
  '{"status": "Failed."}',
  'ok\u00A0: false',
  '{“ok”: false}',
  '{\\"ok\\": false}',
  '{"jobs": , "ok": false}',
  '{"jobs": 3 "ok": false}',
  '{"url": http://localhost/x, "ok": false}',
  '{"ok": false, "error": "no "space" left"}',
  '{"error": "first line\nsecond line", "ok": false}',
  '{"ok": false, "error": "disk fu',
  '[{"ok": false}]',
  '{"ok": 0}',
  '"ok": false',
  '{"ok": true}\n{"ok": false}\n',
  '2030-01-07T12:00:00Z {"ok": false}',
  '---\n# by cron\n\nok: false\n',
  'status=ok\nstatus=failed',
  'state: unhealthy',
  `${now} FAIL`,
  '2030-01-07T12:00:00.000Z ERROR: disk full',
  '[2030-01-07 12:00:00] [error] disk full',
  '2030-01-07 12:00:00,123 - CRITICAL - out of memory',
  'Mon Jan  7 12:00:00 CET 2030 FATAL: no space',
  'Jan  7 12:00:00 failed: rsync: code 23',
  `${now / 1000} ERROR disk full`,
])('%j reports a failure', (content) => {
  expect(view({ reading: file(now, content) }).state).toBe('failed')
})

test('a long log reports what its last record does', () => {
  const state = (tail: string) => view({ reading: { ...file(now, ''), tail } }).state
  expect([state('{"ok": true}\n{"ok": false}\n'), state('{"ok": false}\n{"ok": true}\n')]).toEqual(['failed', 'fresh'])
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
  expect(view({ reading: probed('down', now + 2 * minute), previous, now: now + 2 * minute }).state).toBe('stale')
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
  const later = view({ entry, reading: probed('down', now + 2 * hour), previous: down, now: now + 2 * hour })
  expect([up.state, down.state, later.state]).toEqual(['fresh', 'late', 'stale'])
  expect(view({ entry, reading: probed('down') }).state).toBe('stale')
  expect(heartbeatTarget(entry)).toEqual({ type: 'process', pattern: 'foreman' })
})

test('a reading from before the deadline, however old, never makes it stale', () => {
  const previous = view({ reading: file(now) })
  expect(view({ reading: file(now), previous, now: now + hour }).state).toBe('late')
  const beforeAStep = { ...file(now), clockOffset: 0 }
  expect(view({ reading: beforeAStep, previous, clockOffset: -day, now: now + hour }).state).toBe('late')
})

test('its last content and its end outlast the file', () => {
  const previous = view({ reading: file(now, 'status=done\nrows=7') })
  const gone = view({ reading: probed('down', now + hour), previous, now: now + hour })
  expect(gone).toMatchObject({ finished: true, content: 'status=done\nrows=7' })
})

test('an unknown machine is a problem at once, and a file that never appears after three periods', () => {
  expect(heartbeatProblems([view({ visible: false, unwatched: true })])[0].text).toContain(
    'no watched machine is named',
  )
  const unseen = view({ visible: false, previous: view({ reading: probed('down') }), now: now + minute })
  const after = (time: number) =>
    heartbeatProblems([view({ reading: probed('down'), previous: unseen, now: now + time })])
  expect([after(2 * minute).length, after(3 * minute).length]).toEqual([0, 1])
  expect(heartbeatProblems([view({ reading: file(now), previous: unseen, now: now + hour })])).toEqual([])
})

test('a pattern has a row for each match, and a deleted file stays until it is finished or a day old', () => {
  let previous = new Map()
  const look = (at: number, files: Record<string, string>, finished = '') => {
    const reading = { checkedAt: at, command: 'stat' }
    const matches = Object.entries(files).map(([label, content]) => ({
      label,
      path: `/w/${label}`,
      reading: { ...file(at, content), ...reading },
    }))
    const rows = heartbeatRows({
      entry: { ...period, name: 'w', file: '/w/*' },
      machine: 'lab',
      clockOffset: 0,
      visible: true,
      reading: { ...reading, result: 'matches', matches, leftOut: 0 },
      previous,
      finishedAt: (name) => (name === finished ? at : null),
      now: at,
    })
    previous = new Map(rows.map((row) => [row.name, row]))
    return rows.map((row) => `${row.name} ${row.finished ? 'finished' : row.state}`)
  }
  expect(look(now, {})).toEqual(['w never'])
  expect(look(now, { a: '', b: '', c: 'done', d: '' })).toEqual(['w/a fresh', 'w/b fresh', 'w/c finished', 'w/d fresh'])
  expect(look(now + hour, { a: '' })).toEqual(['w/a fresh', 'w/b stale', 'w/d stale'])
  expect(look(now + hour, { a: '' }, 'w/b')).toEqual(['w/a fresh', 'w/d stale'])
  expect(look(now + 2 * day, { a: 'done' })).toEqual(['w/a finished'])
  expect(look(now + 3 * day, {})).toEqual(['w/a finished'])
})
