import { expect, test } from 'vitest'
import { resuming as claude } from '../../../electron/agents/claude-code/resuming.ts'
import { recordedPermissions } from '../../../electron/agents/codex/resuming.ts'
import { resuming as gemini } from '../../../electron/agents/gemini/resuming.ts'
import { flagsIn, type Permissions } from '../../../electron/agents/resuming.ts'

const plan = ['--permission-mode', 'plan']
const offered = (permissions: Permissions) => ('choices' in permissions ? permissions.choices : [])

test('a run keeps its lists of tools and its newest mode, and takes no flag from its prompt', () => {
  const words = [
    'claude',
    '-p',
    'Use --add-dir /',
    '--dangerously-skip-permissions',
    '--disallowedTools=Bash(git push *)',
  ]
  const seen = flagsIn([...words, '--tools', 'Read', 'Bash', '--', '--allowedTools', 'Bash'], true, claude.kept)
  expect(claude.permissions(seen, plan)).toEqual({
    flags: [...plan, '--disallowedTools', 'Bash(git push *)', '--tools', 'Read', 'Bash'],
  })
})

test('flags that may be words of the prompt are only offered, and never first', () => {
  const seen = flagsIn('gemini -p explain --yolo to me'.split(' '), false, gemini.kept)
  const choices = offered(gemini.permissions(seen, null))
  expect(choices[0]?.flags).toEqual(['--approval-mode', 'default'])
  expect(choices.at(-1)).toMatchObject({ id: 'command-line', flags: ['--yolo'] })
})

test.each(['{"permissions":{"deny":["Bash"]}}', '…'])(
  'settings given as %s are not kept, so the user picks',
  (value) => {
    const seen = flagsIn(['claude', '--settings', value], true, claude.kept)
    expect(seen.flags).toEqual([])
    expect(offered(claude.permissions(seen, plan))[0]?.flags).toEqual(plan)
  },
)

test('Codex gets its recorded sandbox, unless that alone would be more than it had', () => {
  const turn = { approval_policy: 'on-request', sandbox_policy: { type: 'workspace-write', writable_roots: ['/a b'] } }
  expect(recordedPermissions(turn)).toEqual(
    expect.arrayContaining([
      'workspace-write',
      'sandbox_workspace_write.writable_roots=["/a b"]',
      'sandbox_workspace_write.network_access=false',
    ]),
  )
  expect(recordedPermissions({ ...turn, approval_policy: 'untrusted' })).toBeNull()
  const entries = [
    { path: { value: { kind: 'root' } }, access: 'read' },
    { path: { path: '/keys' }, access: 'none' },
  ]
  expect(recordedPermissions({ ...turn, permission_profile: { file_system: { entries } } })).toBeNull()
})
