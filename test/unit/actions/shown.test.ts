import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import { describe, expect, test, vi } from 'vitest'
import { viewOf } from '../../../electron/actions/request-view.ts'
import { byLines } from '../../../electron/actions/verify/masked-output.ts'
import { toolOf } from '../../../electron/agents/claude-code/tools.ts'
import { commandOf } from '../../../electron/agents/codex/tools.ts'
import { wholeRequestOf } from '../../../electron/agents/whole-request.ts'
import { allowFor } from '../../../electron/desktop/banner-allow.ts'
import { evidenceComment } from '../../../electron/gitea/evidence-comment.ts'
import type { Claim } from '../../../shared/audit.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { Notice } from '../../../shared/notice.ts'
import type { AgentView } from '../../../shared/snapshot.ts'

const shown = (body: string, reveal = false, heading = 'Run a command in /shop') =>
  viewOf(
    { heading, body, format: 'command', reason: null, questions: [] },
    { id: 'a.b', answers: ['allow', 'deny'], hindrance: null },
    reveal,
  )

test.each([
  ['a secret', 'deploy --token abc123def456 && ls', 'deploy --token [masked] && ls'],
  ['a key that never ends', 'echo -----BEGIN PRIVATE KEY-----; git push --force', 'echo [masked]'],
  ['a command inside a secret', 'PASSWORD="x$(rm -r src)" ls', 'PASSWORD="[masked]" ls'],
])('a command with %s can be allowed only once it is revealed', (_, command, body) => {
  expect(shown(command)).toMatchObject({ id: 'a.b', body, answers: ['deny'], masked: true })
  expect(shown(command, true)).toMatchObject({
    id: expect.stringMatching(/^a\.b-\w+$/),
    body: command,
    answers: ['allow', 'deny'],
    masked: false,
  })
})

test('a masked folder withholds Allow too', () =>
  expect(shown('ls', false, 'Run a command in /srv/token=abc123def456').answers).toEqual(['deny']))

test('escapes are spelled out', () =>
  expect(shown('ls \u001b]0;; rm -r src \u202e')).toMatchObject({
    body: 'ls \\u{1b}]0;; rm -r src \\u{202e}',
    answers: ['allow', 'deny'],
  }))

test('what can’t be allowed anyway is never revealed', () => {
  const whole = { heading: '', body: 'token=abc123def456', format: 'screen' as const, reason: null, questions: [] }
  expect(viewOf(whole, { id: null, answers: [], hindrance: null }, true).body).toBe('token=[masked]')
})

test.each([
  [{}, 'Run a command in /shop'],
  [{ dir_path: '../data' }, 'Run a command in /data'],
  [{ dangerouslyDisableSandbox: true }, 'Run a command in /shop, outside the sandbox'],
  [
    { workdir: '/srv/other', sandbox_permissions: 'require_escalated' },
    'Run a command in /srv/other, outside the sandbox',
  ],
])('a command with %j is headed %j', (input, heading) =>
  expect(wholeRequestOf({ kind: 'shell', command: 'make', cwd: null }, input, '/shop').heading).toBe(heading),
)

test.each([
  [{ edit_mode: 'delete', cell_id: 'c3' }, '@@ delete cell c3'],
  [{ cell_id: 'c3' }, '@@ replace cell c3\n+plot()'],
  [{ edit_mode: 'insert', cell_id: 'c3' }, '@@ insert a cell after cell c3\n+plot()'],
  [{ edit_mode: 'insert' }, '@@ insert a cell at the top\n+plot()'],
])('a notebook’s edit with %j says what becomes of the cell', (cell, change) => {
  const input = { notebook_path: '/shop/a.ipynb', new_source: 'plot()', ...cell }
  expect(wholeRequestOf(toolOf('NotebookEdit', input, '/shop'), input).body).toBe(`*** /shop/a.ipynb\n${change}`)
})

test('only a real shell is left out of a command', () =>
  expect([commandOf(['/bin/zsh', '-lc', 'make']), commandOf(['./deploy.sh', '-c', 'prod'])]).toEqual([
    'make',
    './deploy.sh -c prod',
  ]))

test('a private key that a check prints line by line is masked whole', () => {
  const pieces: string[] = []
  const output = byLines((text) => pieces.push(text))
  for (const line of ['key:', '-----BEGIN PRIVATE KEY-----', 'c2VjcmV0', '-----END PRIVATE KEY-----', 'ok'])
    output.add(`${line}\n`)
  expect(pieces).toEqual(['key:\n', '[masked]\n', 'ok\n'])
})

describe('a banner', () => {
  async function offer(command: string, { privacy = false, actions = true, cwd = '/shop' } = {}) {
    const answer = vi.fn()
    const engine = {
      config: () => ({ app: { privacy } }),
      snapshot: () => ({
        agents: [{ id: 'a', machine: 'lab', cwd, attention: { cause: 'approval' } }],
        machines: [{ name: 'lab', actions }],
      }),
      requests: { request: () => shown(command), answer },
    }
    const notice = {
      state: 'firing',
      kind: 'needs-you',
      subject: { type: 'agent', id: 'a' },
      body: `${excerpt(command)}\nIt has waited.`,
    }
    await (
      await allowFor(engine as never, notice as Notice)
    )?.()
    return answer.mock.calls.flat()
  }

  test('allows the very request that it shows', async () => {
    expect(await offer('npm test')).toEqual([{ agentId: 'a', requestId: 'a.b', answer: { type: 'allow' } }])
  })

  test.each([
    ['echo one\ngit push --force', {}],
    [`echo ${'long '.repeat(20)}; git push`, {}],
    ['deploy --token abc123def456', {}],
    ['npm test', { cwd: '/elsewhere' }],
    ['npm test', { privacy: true }],
    ['npm test', { actions: false }],
  ])('does not offer to allow %j with %j', async (command, settings) => {
    expect(await offer(command, settings)).toEqual([])
  })
})

test('in a comment, transcript text is only ever code', () => {
  const text = '````\n# Title <img src=x> [link](http://a.example) @dev fixes #2 !3 password=hunter22\n```'
  const moment = { at: 0, by: null, position: { source: '', line: 1, offset: 0 } }
  const check = { ...moment, command: text, summary: text, strength: 'clean-checkout', result: 'failed' }
  const claim = {
    ...moment,
    verdict: 'contradicted',
    sentence: text,
    why: text,
    check,
    lastEdit: { ...moment, files: [text] },
    caveats: [{ why: text }],
    verifyNow: {
      result: 'failed',
      command: text,
      summary: text,
      covers: { changed: [], tree: 'abc', untracked: [text] },
    },
  }
  const comment = evidenceComment(
    { label: 'Codex', sessionId: text, branch: text, cwd: '/work' } as AgentView,
    claim as Claim,
  )
  const html = micromark(comment, { extensions: [gfm()], htmlExtensions: [gfmHtml()], allowDangerousHtml: true })
  expect(html.replace(/<pre>[^]*?<\/pre>/g, '')).not.toMatch(/Title|img|link|dev|fixes/)
  expect(comment).not.toMatch(/@dev|#2|!3|hunter22/)
  expect(comment).toContain('**Receipt** from a clean checkout: failed. The tree had changed since the claim.')
})
