import fs from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { proofsIn, ProofStore } from '../../../electron/fleet/proof-store.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { auditOf, loadSessions } from '../../../electron/sessions/open.ts'
import { openDatabase } from '../../../electron/store/database.ts'
import { openStore } from '../../../electron/store/store.ts'
import type { Proof } from '../../../shared/proof.ts'
import { branchingSession } from '../../support/branching-session.ts'
import { scratchFolder } from '../../support/scratch.ts'

const id = 'lab/claude-code/a1'
const proof = (by: Proof['by'], editsUpTo: number, result: Proof['result'], at = editsUpTo): Proof => ({
  proves: ['tests'],
  by,
  covers: { editsUpTo },
  command: 'npm test',
  result,
  summary: result,
  at,
})

function proofStore() {
  const store = openStore(scratchFolder())
  onTestFinished(() => store.close())
  return new ProofStore(store)
}

test('CI replaces its own word on the same work, and never pushes out Verify now', () => {
  const proofs = proofStore()
  proofs.add(id, proof('verify', 1, 'failed'))
  proofs.add(id, proof('ci', 1, 'failed'))
  proofs.add(id, proof('ci', 1, 'passed', 2))
  const before = proofs.factsOf(id)
  proofs.add(id, proof('ci', 1, 'passed', 2))
  expect(proofs.factsOf(id)).toBe(before)
  expect(before).toEqual([proof('ci', 1, 'passed', 2), proof('verify', 1, 'failed')])
  for (let commit = 2; commit < 60; commit++) proofs.add(id, proof('ci', commit, 'passed'))
  expect([proofs.of(id).length, proofs.of(id).at(-1)?.by]).toEqual([51, 'verify'])
})

test('a session that is handed over keeps its proofs', async () => {
  const [home, proofs] = [scratchFolder(), proofStore()]
  const session = branchingSession(home)
  session.turn('stay', 'Fix the cart', ['edit', 'pass'], 'Done, all tests pass.')
  proofs.add(`lab/claude-code/${session.id()}`, proof('verify', session.now(), 'failed', Date.now()))
  session.turn('handOver', 'Thanks', [], 'You are welcome.')
  const loaded = await loadSessions([home], { files: localFiles(home), checks: [], proofs: proofs.all })
  expect(loaded.map(auditOf)).toMatchObject([{ sessionId: session.id(), claims: [{ verdict: 'contradicted' }] }])
})

test('reading proofs makes no database, and warns of one that it can’t use', () => {
  const [folder, warnings] = [scratchFolder(), [] as string[]]
  const read = () => proofsIn(folder, (text) => warnings.push(text)).size
  expect([read(), fs.readdirSync(folder), warnings]).toEqual([0, [], []])
  openDatabase(
    `${folder}/vantage.db`,
    Array.from({ length: 99 }, () => ''),
  ).close()
  expect([read(), warnings]).toEqual([0, [expect.stringMatching(/may be missing.*newer Vantage/)]])
})

test('one session’s proofs are read from every machine, without those of other sessions', () => {
  const store = openStore(scratchFolder())
  onTestFinished(() => store.close())
  const ids = [id, 'mini/claude-code/a1', 'lab/claude-code/ba1']
  for (const [at, each] of ids.entries()) new ProofStore(store).add(each, proof('ci', at, 'passed'))
  const { all } = new ProofStore(store.ofSession('a1'))
  expect([...all].map(([key, proofs]) => [key, proofs.length])).toEqual([['claude-code/a1', 2]])
})
