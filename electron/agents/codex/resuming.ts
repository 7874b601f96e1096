/** Codex records its sandbox with each turn. With no terminal it asks nothing, so what needed approval is refused. */
import { type JsonObject, listOf, objectOf } from '../../../shared/json.ts'
import { afterDashes, level, type Resuming } from '../resuming.ts'

const set = (key: string, value: unknown): string[] => ['-c', `${key}=${JSON.stringify(value)}`]
const sandbox = (name: string): string[] => ['--sandbox', name]

export const resuming: Resuming = {
  kept: { one: /^(-[pm]|--(profile|model))$/ },
  permissions(seen, recorded) {
    if (recorded) return { flags: [...recorded, ...(seen?.certain ? seen.flags : [])] }
    const edit = level('edit', ...sandbox('workspace-write'))
    return {
      choices: [
        level('read', ...sandbox('read-only')),
        { ...edit, detail: 'It may edit files in its folder, and run commands in its sandbox.' },
        level('run', ...sandbox('danger-full-access')),
      ],
    }
  },
  headless: (sessionId, flags) => [
    'codex',
    'exec',
    '--skip-git-repo-check',
    ...flags,
    ...set('approvals_reviewer', 'user'),
    'resume',
    sessionId,
    '-',
  ],
  inTerminal: (sessionId, flags, message) => ['codex', 'resume', sessionId, ...flags, ...afterDashes(message)],
  home: { variable: 'CODEX_HOME', usual: '/.codex', below: /\/sessions\/\d{4}\/\d\d\/\d\d\/[^/]+$/ },
}

/** Null where flags can't give a run just those rights, such as one that asked before each command or had files hidden from it. */
export function recordedPermissions(turn: JsonObject): string[] | null {
  const policy = objectOf(turn.sandbox_policy)
  const entries = listOf(objectOf(objectOf(turn.permission_profile).file_system).entries).map(objectOf)
  const readsAll = entries.some(({ path }) => objectOf(objectOf(path).value).kind === 'root')
  const hides =
    entries.length > 0 && (!readsAll || entries.some(({ access }) => access !== 'read' && access !== 'write'))
  if (hides || !['never', 'on-request', 'on-failure'].some((each) => each === turn.approval_policy)) return null
  const type = policy.type ?? policy.mode
  if (type === 'read-only' || type === 'danger-full-access') return sandbox(type)
  if (type !== 'workspace-write') return null
  return [
    ...sandbox(type),
    ...set('sandbox_workspace_write.writable_roots', listOf(policy.writable_roots)),
    ...['network_access', 'exclude_tmpdir_env_var', 'exclude_slash_tmp'].flatMap((key) =>
      set(`sandbox_workspace_write.${key}`, policy[key] === true),
    ),
  ]
}
