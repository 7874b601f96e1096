import fs from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changeOf, makeEdit, readText } from '../../../electron/gate/install/edits.ts'
import { inserting, readManifest, removing } from '../../../electron/gate/install/manifest.ts'
import { hookInsertion, stopHooks } from '../../../electron/gate/install/stop-hook.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'

const groups = fc.array(
  fc.record({ hooks: fc.array(fc.record({ type: fc.constant('command'), command: fc.string() }), { maxLength: 2 }) }),
  { maxLength: 2 },
)
const optional = { requiredKeys: [] }
const settings = fc.record(
  {
    hooks: fc.record({ SubagentStop: groups, PreToolUse: groups, Stop: groups }, optional),
    env: fc.constant({ A: 'private' }),
  },
  optional,
)
const texts = fc
  .tuple(settings, fc.constantFrom(0, 2, '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n'))
  .map(([value, indent, newline, end]) => (JSON.stringify(value, null, indent) + end).replaceAll('\n', newline))

test('any settings stay JSON, get the hook once, show nothing else, and come back exactly', async () => {
  const folder = scratchFolder()
  const file = path.join(folder, 'settings.json')
  const insertion = hookInsertion(file, stopHooks({ events: ['Stop', 'SubagentStop'] }, 'codex', "/dev's data/vantage"))
  await fc.assert(
    fc.property(fc.option(texts), (text) => {
      fs.rmSync(file, { force: true })
      if (text !== null) fs.writeFileSync(file, text)
      const manifest = readManifest(folder)
      const edits = inserting(insertion, manifest)
      expect(changeOf(edits[0]).diff).not.toContain('private')
      edits.forEach(makeEdit)
      const installed = readText(file)!
      const { Stop, SubagentStop } = JSON.parse(installed).hooks
      expect(Stop.slice(0, -1)).toEqual(JSON.parse(text ?? '{}').hooks?.Stop ?? [])
      expect(SubagentStop.at(-1)).toEqual(Stop.at(-1))
      expect(inserting(insertion, manifest)).toEqual([])
      expect(JSON.stringify(JSON.parse(insertion.remove(installed)))).not.toContain('vantage')
      removing(insertion, manifest).forEach(makeEdit)
      expect(readText(file)).toBe(text)
    }),
    runs(),
  )
})
