import fs from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fileSource } from '../../../electron/agents/file-source.ts'
import { agents } from '../../../electron/agents/registry.ts'
import { emptyLedger, type Ledger } from '../../../electron/audit/read/ledger.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { runs } from '../../support/property.ts'
import { copyOfHome, readOn } from '../../support/session-events.ts'
import { ledgersAt } from './session-files.ts'
import { ask, call, edit, eventsOf, fold, green, red, say, sh, shell, verdictOf, auditSession } from './story.ts'

const restarted = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value))
const audited = (root: Ledger) => auditSession({ kind: 'codex', root, children: [] })

const commands = [
  'cd api && FOO=$(cat a) uv run pytest -q 2>&1 | tail -5 || true',
  `docker exec box bash -c "sed -i 's/a/b/' x.py; make test" > out.log &`,
  "cat > a.py <<'EOF'\nprint(1)\nEOF\nif ! python a.py; then git commit -nm x && git push; fi",
]
const pieces = fc.constantFrom(
  ...'"\'`$(){}|&;<>\\\n#! '.split(''),
  '$(',
  '<<EOF',
  '\0',
  'sh -c ',
  '\ud800',
  'constructor',
)

test('no mutated command breaks the fold', async () => {
  const mutations = fc.array(fc.tuple(fc.nat(90), fc.nat(6), pieces), { maxLength: 8 })
  await fc.assert(
    fc.property(fc.constantFrom(...commands), mutations, fc.string(), (start, changes, output) => {
      const command = changes.reduce(
        (text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut),
        start,
      )
      expect(verdictOf(edit(), sh(command, output), say('Done.'))).not.toBe('no claim')
    }),
    runs(500),
  )
})

test.each(['(', '$(', 'sh -c ', 'sudo ', '{ ', 'a|', '<a_b>', '1 ', 'a.', ' ', '\n', 'test ', '```\n', 'import '])(
  'a flood of %j is survived',
  (piece) => {
    const flood = piece.repeat(50_000)
    const [events] = eventsOf(
      ask(flood),
      sh(flood, flood),
      sh(`python -c '${flood}' | tail`, flood),
      sh('npm test | tail', flood),
      say(flood),
    )
    expect(audited(fold(events!)).figures.shellCommands).toBe(3)
  },
)

test('a restart after any event gives the same audit', async () => {
  const step = fc.constantFrom(
    ask('Go.'),
    ask('That fails.'),
    edit(),
    green(),
    red(),
    say('Done.'),
    { type: 'text', text: 'The tests pass.' } as const,
    { type: 'compaction', trigger: 'auto', usedTokens: 9 } as const,
    call(shell('npm test'), { outcome: 'background' }, 'bg'),
    call(shell(''), { outcome: 'error' }, 'bg')[1]!,
    ...commands.map((command) => sh(command)),
  )
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (story) => {
      const [events] = eventsOf(story)
      let ledger = emptyLedger()
      for (const event of events!) {
        ledger = restarted(fold([event], ledger))
        audited(ledger)
      }
      expect(audited(ledger)).toEqual(audited(fold(events!)))
    }),
    runs(),
  )
})

test.each([
  'claude-code/git-commit',
  'claude-code/shell-edge-cases',
  'codex/git-commit',
  'amplifier/jan-tool-errors',
  'gemini/resume',
])('%s fed in any chunks, with restarts, gives the same audit as read whole', async (sample) => {
  const home = copyOfHome(sample)
  const { kind, root } = (await ledgersAt(home))[0]!
  const agent = agents.find((each) => each.kind === kind)!
  const file = path.resolve(root.source)
  const bytes = fs.readFileSync(file)
  const files = localFiles(home)
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 6 }), async (cuts) => {
      let ledger = emptyLedger()
      let cursor: unknown
      for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
        fs.writeFileSync(file, bytes.subarray(0, end))
        const reader = agent.open(cursor === undefined ? { from: 'start' } : { from: 'cursor', cursor })
        ledger = restarted(fold(await readOn(reader, fileSource((await files.stat(file))!)), ledger))
        cursor = restarted(reader.cursor())
      }
      expect(audited(ledger)).toEqual(audited(root))
    }),
    runs(15),
  )
})
