import fs from 'node:fs'
import { expect, test } from 'vitest'
import { claudeCode } from '../../../../electron/agents/claude-code/claude-code.ts'
import { fileSource } from '../../../../electron/agents/file-source.ts'
import { readToEnd } from '../../../../electron/agents/identify.ts'
import { localFiles } from '../../../../electron/probe/local-files.ts'
import { branchingSession } from '../../../support/branching-session.ts'
import { scratchFolder } from '../../../support/scratch.ts'

const files = localFiles('/')

async function placesIn(path: string, open: typeof claudeCode.open) {
  const places: object[] = []
  await readToEnd(open({ from: 'start' }), files, fileSource((await files.stat(path))!), {
    restart() {},
    event(event) {
      if (event.type === 'prompt') places.push({ ...event, text: '' })
      // A hand-over's row has no time of its own.
      if (event.type === 'session' || event.type === 'continued') places.push({ ...event, at: 0 })
    },
  })
  return places
}

test('an outline has every prompt, also one that quotes a transcript', async () => {
  const session = branchingSession(scratchFolder())
  session.turn('stay', 'Fix the cart', ['edit', 'delegate'], 'Done.')
  session.turn('stay', 'What is {"role":"assistant","type":"tool_result"}?', ['pass'], 'A row.')
  const paths = [session.file(), ...fs.globSync('test/fixtures/claude-code/*/**/.claude/projects/*/*.jsonl')]
  session.turn('handOver', 'Thanks', [], 'You are welcome.')
  expect(await placesIn(paths[0]!, claudeCode.openOutline!)).toMatchObject(
    ['session', 'prompt', 'prompt', 'continued'].map((type) => ({ type })),
  )
  expect(paths.length).toBeGreaterThan(5)
  for (const path of paths)
    expect(await placesIn(path, claudeCode.openOutline!)).toEqual(
      await placesIn(path, (start) => claudeCode.open(start)),
    )
})
