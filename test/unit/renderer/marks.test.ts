import { expect, test } from 'vitest'
import { agents } from '../../../electron/agents/registry.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { auditOf, loadSessions, timelineOf } from '../../../electron/sessions/open.ts'
import { pageFrom } from '../../../electron/sessions/transcript.ts'
import { itemsOf } from '../../../renderer/reader/items.ts'
import { findingsByItem, marksOf } from '../../../renderer/reader/marks.ts'
import { copyOfHome } from '../../support/session-events.ts'
import { agentView, evidenceOf } from '../../support/views.ts'

test.each(['claude-code', 'codex', 'gemini', 'opencode'])(
  '%s: each check is marked on its own command',
  async (kind) => {
    const home = copyOfHome(`${kind}/test-fail-then-pass`)
    const files = localFiles(home)
    const folder = agents.find((agent) => agent.kind === kind).folder(home, {})
    const [session] = await loadSessions([folder], { files, checks: [], proofs: new Map() })
    const { agent, source } = session
    const evidence = { ...evidenceOf(agentView('shop')), audit: auditOf(session), timeline: timelineOf(session) }
    const { entries } = await pageFrom({ agent, files, source }, { source: source.key, offset: 0, line: 1 })
    const marked = [...findingsByItem(marksOf(evidence, source.key), itemsOf(entries))].flatMap(
      ([{ entry }, findings]) =>
        findings.flatMap((finding) => (finding.kind === 'check' ? [[entry.text, finding.result]] : [])),
    )
    const checks = evidence.timeline.filter((item) => item.kind === 'check')
    expect(marked).toEqual(checks.map(({ label, outcome }) => [label, outcome]))
    expect([marked[0][1], marked.at(-1)[1]]).toEqual(['failed', 'passed'])
  },
)

test('of several calls in one row, only the check is marked', () => {
  const position = { source: 'log', offset: 40, line: 2 }
  const items = itemsOf(
    ['git diff', 'npm test -- cart', 'npm  test'].map((text) => ({
      at: 0,
      position,
      role: 'tool',
      label: 'Command',
      text,
    })),
  )
  const evidence = evidenceOf(agentView('shop'))
  evidence.timeline.push({ at: 0, position, by: null, kind: 'check', turn: 1, label: 'npm test', outcome: 'failed' })
  expect([...findingsByItem(marksOf(evidence, 'log'), items).keys()]).toEqual([items[2]])
})
