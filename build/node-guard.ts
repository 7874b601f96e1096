import { nodeRunsGates, oldestNode } from '../shared/node-version.ts'

/** The SQLite of Node 23 has no FTS5, which the index needs. */
const nodeIsSuitable = /^(22\.(19|[2-9][0-9])\.|(2[4-9]|[3-9][0-9])\.)/

/** The first lines of the CLI, in a syntax that an old Node can read. Agents take a hook's exit status 2 as a block. */
export const nodeGuard = `if (!(/^(gate|verify|--version)$/.test(process.argv[2]) ? ${nodeRunsGates} : ${nodeIsSuitable}).test(process.versions.node)) {
  const isHook = process.argv[2] === 'gate' && /^(stop|verdict|recall)$/.test(process.argv[3])
  const lacks = /^23/.test(process.versions.node) ? ' The SQLite of Node 23 has no full-text search.' : ''
  console.error('vantage: Node ${oldestNode} or later is needed, and ' + process.execPath + ' is ' + process.versions.node + '.' + lacks + ' Install a newer one, and run this with it.')
  process.exit(isHook ? 0 : 2)
}`
