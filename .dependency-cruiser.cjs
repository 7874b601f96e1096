// Data flows down this list: a stage imports only shared/ and the stages before it.
const stages = [
  'discovery',
  'probe',
  'agents',
  'audit',
  'report',
  'status',
  'gitea',
  'sessions',
  'work',
  'alerts',
  'store',
  'fleet',
  'gate',
  'actions',
  'engine',
  'cli',
  'desktop',
]

const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    ...stages
      .slice(0, -1)
      .map((stage, index) =>
        forbid(
          `${stage}-imports-a-later-stage`,
          { path: `^electron/${stage}/` },
          { path: `^electron/(${stages.slice(index + 1).join('|')})/` },
        ),
      ),
    forbid('reading-imports-rules', { path: '^electron/audit/read/' }, { path: '^electron/audit/rules/' }),
    forbid(
      'judging-outside-open',
      { pathNot: '^electron/(audit/rules/|sessions/open\\.ts$)' },
      { path: '^electron/audit/rules/(judge|bookmark|review|verdict)\\.ts$' },
    ),
    forbid('main-imports-renderer', { path: '^electron/' }, { path: '^renderer/' }),
    forbid('renderer-imports-main', { path: '^renderer/' }, { path: '^electron/' }),
    forbid('shared-imports-a-side', { path: '^shared/' }, { path: '^(electron|renderer)/' }),
    forbid('node-outside-main', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid('electron-outside-desktop', { pathNot: '^electron/desktop/' }, { path: 'node_modules/electron/' }),
    forbid(
      'agent-outside-registry',
      { pathNot: '^electron/agents/([^/]+/|registry\\.ts$)' },
      { path: '^electron/agents/[^/]+/' },
    ),
    forbid('cycle', {}, { circular: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
}
