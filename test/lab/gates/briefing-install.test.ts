import { expect, test } from 'vitest'
import { contentsOf, ownData, workbench } from './workbench.ts'

function withCodex() {
  const bench = workbench()
  bench.write({ '../.codex/config.toml': '', '../.claude/settings.json': '{}' })
  const hooks = (file = '.codex/hooks.json') => JSON.parse(bench.read(`../${file}`)).hooks
  const install = (flags = '') => bench.must(`vantage gate install --yes --no-repository ${flags}`)
  return { ...bench, hooks, install, status: () => JSON.parse(bench.must('vantage gate status --json')) }
}

test('each hook is named, can be left out for good, and is undone to the byte', () => {
  const { home, write, must, install, status } = withCodex()
  const before = contentsOf(home, ownData)
  expect(install('--no-recall')).toMatch(
    /verdict: Claude Code, Codex .*\n.*compaction: left out for Claude Code, Codex/,
  )
  install('--agent claude-code --recall --no-verdicts')
  expect(install()).toContain('installed already')
  expect(status().agents).toMatchObject([
    { verdicts: false, recall: true },
    { verdicts: true, recall: false },
  ])
  write({ '../data/gate/returned-codex/parent.jsonl@child.jsonl': 'child.jsonl' })
  must('vantage gate uninstall --yes')
  expect(contentsOf(home, ownData)).toEqual(before)
})

test('says when Codex will skip a new hook, or one of the user’s that moves', () => {
  const { home, write, hooks, install, status } = withCodex()
  install()
  const trusted = ['stop', 'subagent_stop', 'post_tool_use', 'user_prompt_submit']
  const mine = { hooks: [{ type: 'command', command: 'say hello' }] }
  write({
    '../.codex/config.toml': trusted
      .map((event) => `[hooks.state."${home}/.codex/hooks.json:${event}:0:0"]\n`)
      .join(''),
    '../.codex/hooks.json': JSON.stringify({ hooks: { ...hooks(), SessionStart: [...hooks().SessionStart, mine] } }),
  })
  expect(status().warnings).toMatchObject([{ text: 'Codex skips Vantage’s hooks for SessionStart.' }])
  expect(install('--no-recall')).toContain('move up a place')
  expect(hooks().SessionStart).toEqual([mine])
})

test('a plain prompt starts no Vantage, and a hook that fails exits 0 and shows in the status', () => {
  const { write, sh, hooks, install, status } = withCodex()
  install()
  const quiet = { status: 0, stdout: '' }
  expect(sh(hooks().SessionStart[0].hooks[0].command, '{"transcript_path":"gone.jsonl"}')).toMatchObject(quiet)
  expect(status().warnings).toMatchObject([{ text: expect.stringMatching(/recall hook failed.*gone\.jsonl/) }])

  write({ '../data/gate/vantage': '#!/bin/sh\necho started >&2; exit 2' })
  const [inCodex, inClaude] = [hooks(), hooks('.claude/settings.json')].map(
    ({ UserPromptSubmit }) => UserPromptSubmit[0].hooks[0].command,
  )
  for (const command of [inCodex, inClaude]) expect(sh(command, '{"prompt":"Go"}')).toEqual({ ...quiet, stderr: '' })
  expect(sh(inClaude, '{"prompt":"<task-notification>"}')).toEqual({ ...quiet, stderr: 'started\n' })
  write({ '../data/gate/returned-codex/parent.jsonl@child.jsonl.new': 'child.jsonl' })
  const started = (name: string) => sh(inCodex, `{"transcript_path":"/${name}.jsonl"}`).stderr !== ''
  expect(['other', 'parent', 'parent'].map(started)).toEqual([false, true, false])
})
