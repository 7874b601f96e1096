import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { claudeSession } from '../../support/claude-session.ts'
import { workbench } from './workbench.ts'

const hook = 'vantage gate stop --agent claude-code'

test.each([
  ['no agent', 'vantage gate stop', /--agent/],
  ['an unknown flag', `${hook} --quick`, /unknown option/],
  ['an unknown agent', 'vantage gate stop --agent nobody', /must be claude-code or codex/],
  ['no input', `${hook} </dev/null`, /not the JSON object/],
  ['input that is not JSON', `echo '{"transcript' | ${hook}`, /not the JSON object/],
  ['a missing transcript', `echo '{"transcript_path": "/nowhere.jsonl"}' | ${hook}`, /nowhere.jsonl is not a file/],
  ['a bad config', `echo '{"recnt": 1}' > ../data/config.jsonc; ${hook}`, /config.jsonc, line 1/],
  ['a newer database', `mv ../newer.db ../data/vantage.db; ${hook}`, /newer Vantage/],
])('with %s it exits 0, blocks nothing and logs why', (_, script, cause) => {
  const { home, root, read, sh } = workbench()
  fs.mkdirSync(path.join(home, 'data'))
  const newer = new DatabaseSync(path.join(home, 'newer.db'))
  newer.exec('PRAGMA user_version = 999')
  newer.close()
  const { file } = claudeSession(home, { cwd: root }).prompt('Fix the cart').edit().say('Fixed.')
  expect(sh(script, JSON.stringify({ transcript_path: file }))).toMatchObject({ status: 0, stdout: '' })
  expect(read('../data/vantage.log')).toMatch(cause)
})

test('with a database that can’t be written it blocks once, and then lets the agent through and logs why', () => {
  const { home, root, read, sh } = workbench()
  fs.mkdirSync(path.join(home, 'data/vantage.db'), { recursive: true })
  const { file } = claudeSession(home, { cwd: root }).prompt('Fix the cart').edit().say('Fixed.')
  const stop = (again: boolean) => sh(hook, JSON.stringify({ transcript_path: file, stop_hook_active: again }))
  expect(stop(false).stdout).toContain('"block"')
  expect(stop(true)).toMatchObject({ status: 0, stdout: '' })
  expect(read('../data/vantage.log')).toMatch(/Can't save/)
})

test('follows each change to the config', () => {
  const { home, root, write, sh } = workbench()
  const { file } = claudeSession(home, { cwd: root })
    .prompt('Fix the cart')
    .edit()
    .shell('smoke all', 'fine')
    .say('Fixed.')
  const stop = () => sh(hook, JSON.stringify({ transcript_path: file }))
  expect(stop().stdout).toContain('"block"')
  write({ '../data/config.jsonc': '{"audit": {"checks": ["smoke"]}}' })
  expect(stop()).toEqual({ status: 0, stdout: '', stderr: '' })
  write({ '../data/config.jsonc': '{"audit": {"checks": ["other"]}}' })
  expect(stop().stdout).toContain('"block"')
})
