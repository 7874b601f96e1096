import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { claudeCode } from '../../../electron/agents/claude-code/claude-code.ts'
import { fileSource } from '../../../electron/agents/file-source.ts'
import { mostTurns } from '../../../electron/agents/limits.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { SavedFold } from '../../../electron/sessions/fold.ts'
import { FollowedSource } from '../../../electron/sessions/followed-source.ts'
import { auditOf, loadSessions } from '../../../electron/sessions/open.ts'
import * as packing from '../../../electron/sessions/packed-turns.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

function setUp() {
  const home = scratchFolder()
  const disk = localFiles(home)
  const fetched = { bytes: 0 }
  const read: typeof disk.read = async (...request) => {
    const chunk = await disk.read(...request)
    fetched.bytes += chunk.bytes.length
    return chunk
  }
  const saved = new Map<string, SavedFold>()
  const shelf = {
    get: (key: string) => structuredClone(saved.get(key)) ?? null,
    set: (key: string, fold: SavedFold) => void saved.set(key, structuredClone(fold)),
  }
  const options = { files: { ...disk, read }, checks: [], proofs: new Map(), shelf }
  const session = claudeSession(home).prompt('Fix it').edit().say('Done, it works.')
  const load = async () => auditOf((await loadSessions([session.file], options))[0])
  const source = async () => fileSource((await disk.stat(session.file))!)
  return { session, options, fetched, saved, load, source }
}

test('a file past the limit on bytes has a status from its ends, no verdicts, and is never caught up with', async () => {
  const { session, options, fetched, load, source } = setUp()
  const followed = new FollowedSource(claudeCode, await source(), options)
  await followed.follow(options.files, 64_000)
  fs.truncateSync(session.file, 20e9)
  fs.appendFileSync(session.file, '\n')
  session.prompt('Go on').say('All done.')
  followed.source = await source()
  await followed.follow(options.files, 64_000)
  const refusal = 'Too large to audit: a transcript has 20.1 GB, and the limit is 16 GB'
  expect(followed.state).toMatchObject({ refusal, behind: false, problem: null })
  expect(followed.situation.last?.position.offset).toBeGreaterThan(20e9)
  expect(followed.whole).toBeNull()
  expect(await load()).toMatchObject({ problem: refusal, claims: [] })
  expect(fetched.bytes).toBeLessThan(2e6)
})

test('a session is refused at the limit on turns, at once from then on, and no longer once its file is replaced', async () => {
  const { session, saved, load } = setUp()
  const short = fs.readFileSync(session.file)
  await load()
  saved.get(session.file)!.ledger.prompts = mostTurns
  session.prompt('One more').edit().say('Done, it works.')
  const refusal = 'Too large to audit: a transcript has more than 200,000 turns, which is the limit'
  expect(await load()).toMatchObject({ problem: refusal, claims: [] })
  expect(saved.get(session.file)?.ledger.turns).toEqual([])
  expect(await load()).toMatchObject({ problem: refusal })
  fs.writeFileSync(session.file, short)
  expect(await load()).toMatchObject({ problem: null, claims: [{ turn: 1 }] })
})

test('packing the old turns of a long session changes nothing in its audit', async () => {
  const { session, options } = setUp()
  for (let turn = 0; turn < packing.longSession + 10; turn++) {
    session.prompt(turn % 7 === 0 ? 'It is still broken' : `Fix part ${turn}`)
    if (turn % 10 === 0) session.edit().say('Done, it works.')
  }
  const load = async () => (await loadSessions([session.file], { ...options, shelf: undefined }))[0]
  const packed = await load()
  expect(Object.getOwnPropertyDescriptor(packed.root.ledger.turns[0], 'steps')).toHaveProperty('get')
  vi.spyOn(packing, 'packFinished').mockReturnValue()
  const plain = await load()
  expect(auditOf(packed)).toEqual(auditOf(plain))
  expect(JSON.parse(JSON.stringify(packed.root.saved()))).toEqual(JSON.parse(JSON.stringify(plain.root.saved())))
})
