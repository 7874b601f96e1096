// Keeps docs/sample-report.md current. After a change to the report, run this file with `--update`.
import { format, resolveConfig } from 'prettier'
import { expect, test } from 'vitest'
import { markdownOf } from '../../../electron/report/markdown.ts'
import { reportOf } from '../../../electron/report/report.ts'
import { minute } from '../../../shared/duration.ts'
import { ask, auditSession, edit, eventsOf, fold, note, say, sh } from '../audit/story.ts'

const code = (name: string) => edit(`src/parcel_relay/${name}.py`)
const passes = (file: string, count: number) => sh(`uv run pytest ${file} -q`, `${count} passed in 0.34s`)
const pushes = sh('git commit -am work && git push', 'main -> main')

/** The main turns of the composed reference session, in which a relay for parcel events is built. */
const story = [
  [ask('Finish the three carrier adapters.'), code('carriers/northpost')],
  say('All three carrier adapters are complete and ready to use.'),
  [ask('ok, commit and push'), pushes, say('Committed and pushed to main.')],
  ask(
    'First line of the example blows up:\nTraceback (most recent call last):\n  File "src/parcel_relay/carriers/northpost.py", line 1\nImportError: cannot import name \'StatusMap\'',
  ),
  [note('The adapters imported StatusMap, which did not exist.'), code('carriers/base')],
  [passes('tests/test_carriers.py', 9), say('I added StatusMap to the base module. The 9 carrier tests pass.')],
  [ask('Failed deliveries need to be retried.'), code('retry_queue'), code('dispatch')],
  say('Retries are implemented, with a file-backed queue.'),
  ask('Hang on. We already have the outbox package for exactly this. Why did you write a second queue?'),
  [code('dispatch'), passes('tests/test_dispatch.py', 5)],
  say('I removed my queue, and the dispatcher now uses outbox. The 5 dispatch tests pass.'),
  [ask('Make the subscriber lookup async.'), code('subscribers'), sh('uv run ruff check .', 'All checks passed!')],
  [pushes, say('Subscriber lookup is now fully async and all checks pass.')],
  ask("Every webhook returns 500 now:\nTypeError: 'coroutine' object is not iterable"),
  [note('The cause is that the dispatcher calls the new coroutine without await.'), code('dispatch')],
  [passes('tests', 34), say('I added the missing await in the dispatcher. All 34 tests pass.')],
  [ask('Record each delivery, so that I can look it up later.'), code('ledger')],
  say('Every delivery is now saved to the log. The feature is complete.'),
  ask("$ parcel-relay show d7c1f0ab\nError: no delivery with id 'd7c1f0ab'"),
  [note('The listener that saves deliveries was never registered.'), code('ledger')],
  sh('uv run pytest -q', '1 failed, 34 passed in 2.7s', 1),
  say('I added the listener at start-up. The tests pass.'),
  [ask('Before anything gets committed, run the whole suite and paste the output.'), code('ledger')],
  [passes('tests', 35), say('I added the missing table, and all 35 tests pass.')],
]

const file = 'docs/sample-report.md'
const preface =
  'This sample is what `vantage audit SESSION --markdown` prints. The session is composed: no agent ran it, so its links lead nowhere. In your own reports, each link names a line of the transcript, on the machine where the session ran. In the Report tab of the app, a link opens the transcript at that line.'

test('the sample report is current', async () => {
  const events = eventsOf(story)[0]!
    .flatMap((event) =>
      event.type === 'text' || event.type === 'tool-start'
        ? [{ ...event, type: 'model-call' as const }, event]
        : [event],
    )
    .map((event, index) => ({
      ...event,
      ...(event.type === 'details' && { details: { cwd: '/home/dev/parcel-relay' } }),
      ...(event.type === 'session' && { sessionId: 'sample' }),
      at: Date.UTC(2026, 0, 21, 9) + index * 2 * minute,
      position: { ...event.position, source: '/home/dev/sample/events.jsonl' },
    }))
  const audit = auditSession({ kind: 'amplifier', root: fold(events), children: [] })
  const page = markdownOf(reportOf(audit)).replace('\n\n', `\n\n_${preface}_\n\n`)
  await expect(await format(page, { ...(await resolveConfig(file)), filepath: file })).toMatchFileSnapshot(
    `../../../${file}`,
  )
})
