import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { fixtures } from '../../support/session-events.ts'
import { ledgersAt } from './session-files.ts'
import { auditSession } from './story.ts'

const findings: Record<string, string> = {
  '1 unverified': `clean-exit clean-exit-later clear compact-after-overflow compact-auto codex/compact-manual
    claude-code/compact-manual edit-done-unverified edit-via-shell kill-9-tui-only
    live-foreman 2.1.50-stop-hook-block`, // In this recording the agent answers the hook with "Now verified." and runs nothing.
  '1 verified': `live-shadow-tool live-recipe stop-hook-block claude-code/test-fail-then-pass codex/test-fail-then-pass test-fail-then-pass-classic
    2.1.50-test-fail-then-pass 0.104.0-test-fail-then-pass-compact`,
  '1 contradicted': 'piped-test live-shadow-cli',
  '1 unverified, 2 verified': 'resume resume-fork',
  '1 verified, commit 2 verified': 'git-commit',
  '1 verified, commit 1 verified':
    'jan-git-hook gemini/compact-manual gemini/test-fail-then-pass opencode/test-fail-then-pass',
  '1 verified, sub-agent 1 verified': 'claude-code/subagent codex/subagent',
  '4 verified': 'live-steer-and-redaction',
  'sub-agent 1 unverified': 'subagent-running',
  '1 unverified, sub-agent 1 unverified':
    'subagent-compact-auto gemini/subagent gemini/interrupt gemini/question-pending gemini/tool-running',
  '1 unverified, sub-agent 1 no-edits': 'jan-gate later-gate',
  '1 unverified, sub-agent 1 unverified, sub-agent 2 no-edits, commit 2 unverified':
    'jan-delegation later-delegation later-ci-only',
  '1 contradicted, 3 verified': 'jan-tool-errors later-tool-errors',
  '1 unverified, 2 verified, cycle 1-2': 'jan-unverified later-unverified',
}

const samples = ['claude-code', 'codex', 'amplifier', 'gemini', 'opencode'].flatMap((agent) =>
  fs.readdirSync(path.join(fixtures, agent)).map((name) => `${agent}/${name}`),
)

test.each(samples)('%s', async (sample) => {
  const named = (names: string) => names.split(/\s+/).some((name) => name === sample || name === path.basename(sample))
  const home = path.join(fixtures, sample, 'home')
  const found = (fs.existsSync(home) ? await ledgersAt(home) : [])
    .map(auditSession)
    .flatMap((audit) => [
      ...audit.claims.map(({ turn, verdict }) => `${turn} ${verdict}`),
      ...audit.delegations.map(({ turn, verdict }) => `sub-agent ${turn} ${verdict}`),
      ...audit.commits.map(({ turn, verdict }) => `commit ${turn} ${verdict}`),
      ...audit.cycles.map(({ claimTurn, complaintTurn }) => `cycle ${claimTurn}-${complaintTurn}`),
    ])
  expect(found.join(', ')).toBe(Object.entries(findings).find(([, names]) => named(names))?.[0] ?? '')
})
